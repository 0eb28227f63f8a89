"""Settings, all of which come from the environment."""

import os
import re
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from suchlike.errors import UsageError


def store_url() -> str:
    """SUCHLIKE_STORE, or a SQLite file in the user's data folder."""
    if url := os.environ.get("SUCHLIKE_STORE", "").strip():
        return url
    return f"sqlite:///{data_folder() / 'store.db'}"


def data_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("suchlike", appauthor=False)


def downloads_of(run_id: str) -> Path:
    """Where a run keeps the files that it cannot read as a stream, until it has finished."""
    return data_folder() / "downloads" / run_id


def broker_url() -> str | None:
    """SUCHLIKE_BROKER. When it is set, work goes to the cluster."""
    if not (url := os.environ.get("SUCHLIKE_BROKER", "").strip()):
        return None
    if not re.fullmatch(r"rediss?://([^/?#@]*@)?(\[[\da-f:]+\]|[\w.-]+)(:\d{1,5})?(/\d*)?(\?[^#@]*)?", url):
        raise UsageError(
            "SUCHLIKE_BROKER is not a usable Redis URL. Write redis://:PASSWORD@HOST:PORT/NUMBER, "
            "with any of :/?#@% in the password percent-encoded."
        )
    return url


def redacted(url: str) -> str:
    """A server's URL as it may be shown: without its login, or options that may hold secrets."""
    return url if url.startswith("sqlite:") else re.sub(r"(?<=://).*@", "", url).partition("?")[0]


def is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return address == "localhost" or ip_address(address).is_loopback
    return False


def lease_seconds() -> float:
    """SUCHLIKE_LEASE: how long a silent process keeps its work."""
    given = os.environ.get("SUCHLIKE_LEASE", "").strip() or "15"
    with suppress(ValueError):
        if 1 <= float(given) <= 600:
            return float(given)
    raise UsageError(f"SUCHLIKE_LEASE must be from 1 to 600 seconds, not {given!r}.")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def host_delay() -> float:
    """Seconds between requests to one host, as the crawler reads them from SUCHLIKE_HOST_DELAY.

    It also checks SUCHLIKE_PATIENCE, so that neither fails a crawl that has begun.
    """
    from crawler.settings import HOST_DELAY, HOST_MAX_WAIT, PATIENCE, seconds_of

    try:
        seconds_of("SUCHLIKE_PATIENCE", PATIENCE)
    except ValueError as error:
        raise UsageError(f"{error}.") from None
    with suppress(ValueError):
        if 0 <= float(HOST_DELAY) <= HOST_MAX_WAIT:
            return float(HOST_DELAY)
    raise UsageError(f"SUCHLIKE_HOST_DELAY must be from 0 to {HOST_MAX_WAIT} seconds, not {HOST_DELAY!r}.")

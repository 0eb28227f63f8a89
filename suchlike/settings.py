"""Settings, all of which come from the environment."""

import os
from contextlib import suppress

from suchlike.errors import UsageError


def store_url() -> str:
    """SUCHLIKE_STORE, or a SQLite file in the user's data folder."""
    if url := os.environ.get("SUCHLIKE_STORE", "").strip():
        return url
    import platformdirs

    return f"sqlite:///{platformdirs.user_data_path('suchlike', appauthor=False) / 'store.db'}"


def host_delay() -> float:
    """Seconds between requests to one host, as the crawler reads them from SUCHLIKE_HOST_DELAY."""
    from crawler.settings import HOST_DELAY, HOST_MAX_WAIT

    with suppress(ValueError):
        if 0 <= float(HOST_DELAY) <= HOST_MAX_WAIT:
            return float(HOST_DELAY)
    raise UsageError(f"SUCHLIKE_HOST_DELAY must be from 0 to {HOST_MAX_WAIT} seconds, not {HOST_DELAY!r}.")

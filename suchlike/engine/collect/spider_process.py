"""Run the search spider for a run, in a child process. Its items reach the store through `StorePipeline`."""

import logging
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

from crawler.items import Search
from suchlike.engine.children import Child, reply
from suchlike.engine.sources import Sources
from suchlike.errors import LeaseLost, SuchlikeError
from suchlike.store import Store
from suchlike.store.fencing import LEASE_SECONDS, repeating
from suchlike.store.runs import Run

WATCH_SECONDS = 0.1
_LAPSED = "lapsed"

logger = logging.getLogger(__name__)


class SpiderDied(SuchlikeError):
    """The search process was killed or crashed."""


def run_spider(store: Store, run: Run, searches: Sequence[Search]) -> None:
    """Return when the spider has finished. It runs only for as long as this process tells it that the leases
    hold, so it also stops if this process stalls.
    """
    settings = {
        "SUCHLIKE_STORE": store.url,
        "LOG_LEVEL": "WARNING",
        "SUCHLIKE_RUN": run.id,
        "ALLOW_PRIVATE": Sources.of(run).allow_private,
    }
    leases = list(store.fence.leases)

    def safe_until() -> float:
        return min(
            (0.0 if lease.is_lost else lease.safe_until for lease in leases),
            default=time.time() + LEASE_SECONDS,
        )

    with tempfile.TemporaryFile() as log:
        child = Child(_crawl, log)
        try:
            child.send({"settings": settings, "searches": searches, "until": safe_until()})
            with repeating(lambda: child.send(safe_until() if store.runs.is_running(run.id) else 0.0)):
                finished = child.receive()
            was_stopped = not finished and child.wait()
        finally:
            child.close()
        log.seek(0)
        if said := log.read().decode(errors="replace").strip():
            logger.log(logging.WARNING if run.cluster else logging.INFO, "%s", said, extra={"run": run.id})
        if finished == _LAPSED or was_stopped:
            raise LeaseLost("The search was stopped or cancelled, or could not renew its leases.")
        if not finished and store.runs.is_running(run.id):
            last_words = said.rpartition("\n")[2]
            raise SpiderDied(f"The search process ended early: {last_words[:300] or 'it was killed'}")


def _stop_when_leases_lapse(until: float, renewals: Iterator[float]) -> None:
    def listen() -> None:
        nonlocal until
        for until in renewals:  # noqa: B007
            pass

    threading.Thread(target=listen, daemon=True).start()
    while time.time() < until:
        time.sleep(WATCH_SECONDS)
    reply(_LAPSED)
    os._exit(0)


def _crawl(inbox: Iterator[Any]) -> None:
    signal.signal(
        signal.SIGTERM, signal.SIG_DFL
    )  # it holds nothing, and the reactor would swallow an exception
    order = next(inbox)
    watcher = threading.Thread(target=_stop_when_leases_lapse, args=(order["until"], inbox), daemon=True)
    watcher.start()
    from crawler.launch import crawl
    from suchlike.engine.collect.scrapy_settings import ITEM_PIPELINES

    settings = order["settings"] | {"ITEM_PIPELINES": ITEM_PIPELINES}
    crawl("search", settings, searches=[Search(**search) for search in order["searches"]])
    reply(True)
    watcher.join()  # the parent ends this process

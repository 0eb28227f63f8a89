"""The cluster's clock. Schedules live in the store, so they change without a restart and outlive Redis."""

import logging
import signal
import threading
from collections.abc import Callable, Iterable

from suchlike.engine.logs import start_logging
from suchlike.engine.runners.cluster import presence
from suchlike.engine.runners.cluster.dispatch import sweep
from suchlike.store import Store
from suchlike.store.runs import Run

logger = logging.getLogger("suchlike")


def keep_time(store: Store, start_due: Callable[[Store], Iterable[Run]]) -> None:
    start_logging()
    stopped = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped.set())

    def tick() -> None:
        sweep(store)
        for run in start_due(store):
            logger.info("%s: %s", run.concept, run.error or "started", extra={"run": run.id})

    logger.info("Watching the concepts' schedules")
    presence.serve(store, ["beat"], tick, stopped)

"""The cluster's clock. Schedules live in the store, so they change without a restart and outlive Redis."""

import logging
import signal
import threading

from suchlike.concepts.schedule import start_due
from suchlike.runners.cluster import presence
from suchlike.runners.cluster.dispatch import sweep
from suchlike.store import Store

logger = logging.getLogger("suchlike")


def keep_time(store: Store) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    stopped = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped.set())

    def tick() -> None:
        sweep(store)
        for run in start_due(store):
            logger.info("%s, run %s: %s", run.concept, run.id, run.error or "started")

    logger.info("Watching the concepts' schedules")
    presence.serve(store, ["beat"], tick, stopped)

"""A worker's crawl service. It takes no place in the pool."""

import logging
import queue
import threading
import time
from collections import Counter, defaultdict

from suchlike.engine.crawling.supervisor import Supervisor, in_words
from suchlike.engine.runners.cluster import broker
from suchlike.engine.runners.cluster.dispatch import move_on
from suchlike.errors import SuchlikeError
from suchlike.store import Store

POLL_SECONDS = 0.2
RETRY_SECONDS = 2.0
REPORT_SECONDS = 5.0

logger = logging.getLogger("suchlike")


def crawl_until(store: Store, stopped: threading.Event) -> None:
    news: queue.SimpleQueue[tuple[str, Counter[str]]] = queue.SimpleQueue()
    supervisors = [
        Supervisor(store, None, lambda *told: news.put(told), private=private) for private in (False, True)
    ]
    unreported: defaultdict[str, Counter[str]] = defaultdict(Counter)
    reported = 0.0
    while not stopped.wait(POLL_SECONDS):
        try:
            run_ids, moved = store.runs.on_cluster(), set()
            for supervisor in supervisors:
                supervisor.tend(run_ids)
            while not news.empty():
                run_id, counts = news.get()
                moved.add(run_id)
                unreported[run_id] += counts
            for run_id in moved:
                move_on(store, run_id)
            if time.monotonic() - reported > REPORT_SECONDS:
                reported = time.monotonic()
                _report(store, unreported)
        except Exception as error:
            logger.warning("%s", error, exc_info=not isinstance(error, SuchlikeError))
            stopped.wait(RETRY_SECONDS)
    for supervisor in supervisors:
        supervisor.stop()


def _report(store: Store, unreported: dict[str, Counter[str]]) -> None:
    while unreported:
        run_id, counts = unreported.popitem()
        if counts and (run := store.runs.find(run_id)):
            broker.report_crawling(run, in_words(counts))

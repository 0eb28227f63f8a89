"""`/metrics`, for Prometheus. All is read from the store, so any one server speaks for the cluster."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import get_args

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from suchlike import settings
from suchlike.engine import presence
from suchlike.engine.vitals import page_counts, skipped_count, vitals_of
from suchlike.errors import StoreError, SuchlikeError
from suchlike.store import Store, vitals
from suchlike.store.database import OneOf
from suchlike.store.runs import GOING, Run, State
from suchlike.store.tasks import QUEUE_OF, QUEUES

MAX_RUNS = 50
OVERDUE_SECONDS = 60
# A broker that hangs must not outlast the 10 seconds that Prometheus gives a scrape.
BROKER_SECONDS = 3
# A count of pages that took this long is kept for REST times as long as it took.
SLOW_SECONDS, REST = 0.05, 100

_GAUGES = {
    "store_up": ("Whether the store answers.",),
    "broker_up": ("Whether the broker answers, if one is set.",),
    "runs": ("Runs in the store.", "state"),
    "workers": ("Live workers that serve the queue.", "queue"),
    "beats": ("Live beat processes.",),
    "concepts_overdue": ("Concepts that should have started over a minute ago.",),
    "queue_depth": ("Tasks, and slots to crawl, that no process has taken up.", "queue"),
    "tasks_in_hand": ("Tasks, and slots to crawl, that a process is doing.", "queue"),
    "oldest_task_age_seconds": ("Time since the oldest waiting task was sent.", "queue"),
    "run_info": ("An unfinished run.", "run", "kind", "concept"),
    "run_pages": ("The run's pages.", "run", "state"),
    "run_pages_per_second": ("Over the last minute.", "run", "step"),
    "run_time_left_seconds": ("For the pages known so far.", "run"),
    "run_failed_pages": ("The run's failed pages, less those skipped.", "run", "host", "cause"),
    "run_waiting": ("Why the run waits, if it does.", "run", "reason"),
}
# A gauge's name, its value, and its labels' values.
Sample = tuple[str, float, *tuple[str, ...]]


class Metrics(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._counted: dict[str, tuple[float, tuple[dict[str, int], int]]] = {}
        self._asker = ThreadPoolExecutor(1)
        self._asked: Future[bool] | None = None

    def collect(self) -> list[Metric]:
        gauges = {
            name: GaugeMetricFamily(f"suchlike_{name}", text, labels=labels)
            for name, (text, *labels) in _GAUGES.items()
        }
        samples: list[Sample]
        try:
            with self._lock:
                samples = [("store_up", 1), *self._of_store()]
        except StoreError:
            samples = [("store_up", 0)]
        if settings.broker_url():
            samples.append(("broker_up", self._is_broker_up()))
        for name, value, *labels in samples:
            gauges[name].add_metric(labels, float(value))
        return list(gauges.values())

    def _is_broker_up(self) -> bool:
        if not (asked := self._asked) or asked.done():
            asked = self._asked = self._asker.submit(_broker_answers)
        return bool(wait([asked], BROKER_SECONDS).done) and asked.result()

    def _of_store(self) -> Iterator[Sample]:
        store, now = self._store, time.time()
        for state in get_args(State):
            yield "runs", vitals.runs_in(store.database, state), state
        yield "beats", presence.live(store, "beat")
        yield "concepts_overdue", vitals.concepts_due_before(store.database, now - OVERDUE_SECONDS)
        runs = store.runs.newest(state=OneOf(GOING))
        tasks = [task for run in runs for task in vitals.tasks_of(store.database, run.id)]
        backlogs = [store.slots.backlog(run.id) for run in runs]
        for queue in QUEUES:
            slots = backlogs if queue == QUEUE_OF["crawl"] else []
            own = [task for task in tasks if QUEUE_OF[task["stage"]] == queue]
            sent = [task["sent"] for task in own if task["until"] < now]
            yield "workers", presence.live(store, queue), queue
            yield "queue_depth", len(sent) + sum(free for free, _ in slots), queue
            yield "tasks_in_hand", len(own) - len(sent) + sum(held for _, held in slots), queue
            yield "oldest_task_age_seconds", max(0, now - min(filter(None, sent), default=now)), queue
        self._counted = {run_id: kept for run_id, kept in self._counted.items() if kept[0] > now}
        for run in runs[:MAX_RUNS]:
            yield from self._of_run(run)

    def _of_run(self, run: Run) -> Iterator[Sample]:
        pages, skipped = self._counts(run.id)
        now = vitals_of(self._store, run, pages)
        yield "run_info", 1, run.id, run.job, run.concept or ""
        for state, count in pages.items():
            yield "run_pages", count, run.id, state
        yield "run_pages_per_second", now.collected_per_second, run.id, "collected"
        yield "run_pages_per_second", now.mined_per_second, run.id, "mined"
        if now.seconds_left is not None:
            yield "run_time_left_seconds", now.seconds_left, run.id
        for failed in now.failures:
            yield "run_failed_pages", failed.pages, run.id, failed.host, failed.cause
        # Only the commonest of the latest are named, and an alert needs the sum to be whole.
        if (others := pages["failed"] - skipped - sum(failed.pages for failed in now.failures)) > 0:
            yield "run_failed_pages", others, run.id, "", "other"
        if now.waiting:
            yield "run_waiting", 1, run.id, now.waiting.reason

    def _counts(self, run_id: str) -> tuple[dict[str, int], int]:
        """The run's pages by state, and how many of the failed ones were only skipped."""
        if run_id in self._counted:
            return self._counted[run_id][1]
        start = time.monotonic()
        counts = page_counts(self._store, run_id), skipped_count(self._store, run_id)
        if (took := time.monotonic() - start) >= SLOW_SECONDS:
            self._counted[run_id] = time.time() + REST * took, counts
        return counts


def _broker_answers() -> bool:
    from suchlike.engine.runners.cluster import broker

    try:
        broker.oldest_waiting()
    except SuchlikeError:
        return False
    return True

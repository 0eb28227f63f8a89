"""Keeping the queues in step with the store."""

import time

from suchlike.engine.planner import MAX_MINING_TASKS, advance, prepare
from suchlike.engine.runners.cluster import broker
from suchlike.engine.sources import Sources
from suchlike.store import Store
from suchlike.store.database import Between
from suchlike.store.fencing import LEASE_SECONDS
from suchlike.store.tasks import QUEUE_OF

MAX_CRAWL_TASKS = 64
SWEEP_SECONDS = 3.0
# The time that a message may take from the head of its queue to a worker's claim.
DELIVERY_SECONDS = 10.0


def move_on(store: Store, run_id: str) -> None:
    """If the run's tasks are all done, make and send the next ones."""
    if advance(store, run_id, MAX_CRAWL_TASKS):
        broker.send(store, store.runs.get(run_id), store.tasks.free(run_id, MAX_MINING_TASKS, sent=0.0))


def sweep(store: Store) -> None:
    """Take up whatever a dead process or an emptied Redis dropped. Any number of processes may call this.

    Queues are first in, first out. So if nobody holds a task that was sent before the message at the head
    of its queue, its message is gone. A backlog, however long, is never sent twice.
    """
    with store.leases.hold(["sweep"], rest=SWEEP_SECONDS) as held:
        if not held:
            return
        now, heads = time.time(), broker.oldest_waiting()
        for run in store.runs.newest(
            state="preparing", cluster=1, created=Between(below=now - LEASE_SECONDS)
        ):
            if not Sources.of(run).pages:
                prepare(store, run)
        for run in store.runs.newest(state="running", cluster=1):
            move_on(store, run.id)
            if task := store.tasks.first(run.id):
                lost = Between(below=min(now - DELIVERY_SECONDS, heads.get(QUEUE_OF[task.stage], now)))
                broker.send(store, run, store.tasks.free(run.id, MAX_MINING_TASKS, sent=lost))
        store.leases.forget_lapsed()

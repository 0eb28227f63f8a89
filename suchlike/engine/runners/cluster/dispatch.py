"""Keeping the queues in step with the store."""

import time

from suchlike.engine.planner import PLANNER_SECONDS, advance, most_waiting, prepare
from suchlike.engine.runners.cluster import broker
from suchlike.engine.sources import Sources
from suchlike.store import Store
from suchlike.store.database import Between
from suchlike.store.fencing import LEASE_SECONDS
from suchlike.store.tasks import QUEUE_OF

SWEEP_SECONDS = LEASE_SECONDS / 5
# The time that a message may take from the head of its queue to a worker's claim.
DELIVERY_SECONDS = LEASE_SECONDS * 2 / 3
MAX_SENT_AGAIN = 2000
# Enough to call for more crawl workers than anyone runs.
MAX_SLOTS_SHOWN = 10_000


def move_on(store: Store, run_id: str) -> None:
    """Make the run's next tasks, and send a few, so that runs take turns in the queues."""
    advance(store, run_id)
    if not store.tasks.free(run_id, 1, sent=0.0):
        return
    with store.leases.wait_for(f"send/{run_id}", PLANNER_SECONDS) as held:
        most = most_waiting(store.tasks.held(run_id))
        room = most - len(store.tasks.free(run_id, most, sent=Between(above=0.0)))
        if held and room and (run := store.runs.find(run_id)):
            broker.send(store, run, store.tasks.free(run_id, room, sent=0.0))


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
                lost = Between(0.0, min(now - DELIVERY_SECONDS, heads.get(QUEUE_OF[task.stage], now)))
                broker.send(store, run, store.tasks.free(run.id, MAX_SENT_AGAIN, sent=lost))
        broker.show_slots(store.slots.on_cluster(MAX_SLOTS_SHOWN))
        store.leases.forget_lapsed()

"""Waiting for the cluster to finish a run."""

import time
from contextlib import suppress

from suchlike.engine import presence
from suchlike.engine.runners.cluster.dispatch import sweep
from suchlike.engine.waiting import queues_needed
from suchlike.errors import BrokerError, StoreError, SuchlikeError
from suchlike.store import Store

# The pause between two looks is this share of the time waited, within these bounds.
POLL_SHARE, POLL_SECONDS = 0.02, (0.1, 1.0)
# How long to wait for a first worker, for one to come back, and for the store to come back.
FIRST_WORKER_SECONDS = 10.0
OUTAGE_SECONDS = 120.0


def wait(store: Store, run_id: str) -> None:
    """Return when the run stops running. Raise if nothing can make it go on; it stays queued then."""
    began = last_good = time.monotonic()
    served: set[str] = set()
    while True:
        try:
            if not store.runs.is_running(run_id):
                return
            needed = queues_needed(store, run_id) or ["rank"]
            missing = [queue for queue in needed if not presence.live(store, queue)]
            served.update(set(needed) - set(missing))
            if not missing:
                last_good = time.monotonic()
            else:
                with suppress(BrokerError):
                    sweep(store)
            if time.monotonic() - last_good > (
                OUTAGE_SECONDS if served >= set(missing) else FIRST_WORKER_SECONDS
            ):
                raise SuchlikeError(no_worker_message(missing, run_id))
        except StoreError:
            if time.monotonic() - last_good > OUTAGE_SECONDS:
                raise
        time.sleep(min(max(POLL_SECONDS[0], POLL_SHARE * (time.monotonic() - began)), POLL_SECONDS[1]))


def no_worker_message(queues: list[str], run_id: str) -> str:
    return (
        f"No live worker serves the {' or '.join(queues)} queue. Run {run_id} waits for one: "
        "start `suchlike worker` with the same SUCHLIKE_STORE and SUCHLIKE_BROKER."
    )

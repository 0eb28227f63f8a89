"""Why a run is not getting on."""

import math
import time
from dataclasses import dataclass, field

from crawler.pace import Pace
from suchlike.errors import StoreError
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.slots import Slot
from suchlike.store.tasks import QUEUE_OF

# A run with more hosts than this left to crawl is not held up by any one of them.
FEW_SLOTS = 20


@dataclass(frozen=True)
class Wait:
    """`reason` is one of a few fixed words, and `phrase` a sentence in which `values` fill the braces."""

    reason: str
    phrase: str
    values: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.phrase.format(**self.values)


def driver_lease(run_id: str) -> str:
    """How the name begins of the lease that a process holds while it sees a run through by itself."""
    return f"drive/{run_id}/"


def is_driven(store: Store, run_id: str) -> bool:
    return bool(store.leases.resting(driver_lease(run_id), 0))


def queues_needed(store: Store, run_id: str) -> list[str]:
    task = store.tasks.first(run_id)
    return sorted(
        {*["crawl"] * len(store.slots.of_run(run_id, 1)), *([QUEUE_OF[task.stage]] if task else [])}
    )


def is_unattended(store: Store, run: Run) -> bool:
    """Whether no process is working on the run. On a cluster, one between two tasks is attended to."""
    is_in_hand = store.tasks.held(run.id) or store.slots.in_hand(run.id) or is_driven(store, run.id)
    return not is_in_hand and (not run.cluster or bool(queues_needed(store, run.id)))


def why_waiting(store: Store, run: Run) -> Wait | None:
    try:
        return _why(store, run) if run.state == "running" else None
    except StoreError as error:
        return _for_store(str(error))


def _why(store: Store, run: Run) -> Wait | None:
    if run.cluster and not is_driven(store, run.id):
        for queue in queues_needed(store, run.id):
            if not store.leases.resting(f"live/{queue}/", 0):
                return Wait(
                    "worker",
                    "No live worker serves the {queue} queue. Start `suchlike worker`.",
                    {"queue": queue},
                )
    for slot in store.slots.held(run.id, 1):
        if slot.trouble:
            return _for_store(slot.trouble)
    if is_unattended(store, run):
        if not run.cluster:
            return Wait("stopped", "No process is working on it. Resume it to go on.")
        has_company = len(store.runs.on_cluster()) > 1
        return Wait("turn", "It waits for its turn among other runs.") if has_company else None
    slots = store.slots.of_run(run.id, FEW_SLOTS + 1)
    if not 0 < len(slots) <= FEW_SLOTS:
        return None
    states = store.hosts.states([slot.host for slot in slots])
    waits = [_for_host(slot, *states[slot.host]) if slot.host in states else None for slot in slots]
    return waits[0] if all(waits) else None


def _for_store(error: str) -> Wait:
    return Wait("store", "Fetching is paused until the store works again. {error}", {"error": error})


def _for_host(slot: Slot, holder: str | None, pace: Pace) -> Wait | None:
    host = {"host": slot.host}
    if (seconds := pace.held_until - time.time()) > 0:
        left = {"seconds": str(math.ceil(seconds))}
        return Wait("retry-after", "{host} asked to be left alone for another {seconds} s.", host | left)
    if pace.gap:
        return Wait(
            "crawl-delay",
            "{host} asks for {seconds} s between requests.",
            host | {"seconds": f"{pace.gap:g}"},
        )
    if holder and slot.holder and holder != slot.holder:
        return Wait("host", "It takes turns on {host} with other runs.", host)
    return None

"""Starting concepts' runs, never two of one concept at a time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from suchlike.engine import runners
from suchlike.errors import RefusedWrite, UsageError
from suchlike.jobs.concepts.definition import Definition
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.deliveries import Delivery
from suchlike.store.runs import Run


def add(store: Store, definition: Definition) -> Concept:
    """Enter the concept, or change it. If its schedule is as it was, a run that is owed stays owed."""
    values, known = definition.model_dump(), store.concepts.find(definition.name)
    on_time = known and all(known.definition[key] == values[key] for key in ("schedule", "timezone"))
    store.concepts.save(
        definition.name, values, known.due if known and on_time else definition.next_due(time.time())
    )
    concept = store.concepts.get(definition.name)
    if not known:
        store.concepts.adopt_runs(concept)
    return concept


@contextmanager
def turn(store: Store, name: str, *, only_if_due: bool = False) -> Iterator[Run | None]:
    """Hold the concept and yield the run to see through, or None if it is busy or not due.

    That is a new run, unless an embedded one was left unfinished by a process that died.
    """
    with store.leases.hold([f"concept/{store.concepts.get(name).id}"]) as held:
        concept = store.concepts.get(name)
        if not held or (only_if_due and not (concept.due and concept.due <= time.time())):
            yield None
        elif unfinished := store.runs.unfinished(concept.name):
            yield None if unfinished.cluster else unfinished
        else:
            yield _new_run(store, concept)


def start_due(store: Store) -> Iterator[Run]:
    """Hand each concept that is due to the cluster."""
    for concept in store.concepts.due(time.time()):
        if (unfinished := store.runs.unfinished(concept.name)) and unfinished.cluster:
            continue
        with turn(store, concept.name, only_if_due=True) as run:
            if run and not run.cluster and not run.error:
                # Its process is dead, or it would hold the concept. The next tick starts a new run.
                store.runs.stop(run.id, "failed", "Its process was stopped.")
            elif run:
                runners.launch(store, run)
                yield run


def _new_run(store: Store, concept: Concept) -> Run | None:
    definition = Definition.model_validate(concept.definition)
    try:
        run = job_named(definition.job).start(store, definition.request(), concept.name)
    except (UsageError, RefusedWrite) as error:
        # As with a key that this machine lacks. A failed run shows in every list; a log line may go unread.
        run = store.runs.add(definition.job, {}, concept=concept.name)
        store.runs.move(run.id, ["preparing"], "failed", f"It could not start: {error}")
    if definition.outlets:
        store.deliveries.save(Delivery(run.id))
    if store.concepts.begin(concept, run.id, definition.next_due(time.time())):
        return store.runs.get(run.id)
    store.runs.delete(run.id)
    return None

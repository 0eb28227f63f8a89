"""Starting concepts' runs, never two of one concept at a time."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from extractor.messages import _
from suchlike.engine import presence, runners
from suchlike.engine.waiting import is_driven
from suchlike.errors import RefusedWrite, SuchlikeError, UsageError
from suchlike.jobs.concepts.definition import Definition
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.deliveries import Delivery
from suchlike.store.runs import Run

logger = logging.getLogger("suchlike")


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
            yield None if unfinished.cluster or is_driven(store, unfinished.id) else unfinished
        else:
            yield _new_run(store, concept)


def start_due(
    store: Store, start: Callable[[Run], object], has_room: Callable[[], bool] = lambda: True
) -> Iterator[tuple[str, SuchlikeError]]:
    """The scheduler: `start` a run of each concept that is due. Yields those that fail, with the error."""
    for concept in store.concepts.due(time.time()):
        if not has_room() or ((unfinished := store.runs.unfinished(concept.name)) and unfinished.cluster):
            continue
        try:
            with turn(store, concept.name, only_if_due=True) as run:
                if run:
                    start(run)
        except SuchlikeError as error:
            yield concept.name, error


def keep_time(
    store: Store,
    role: str,
    start: Callable[[Run], object],
    stopped: threading.Event,
    has_room: Callable[[], bool] = lambda: True,
) -> None:
    """Run the scheduler until `stopped` is set.

    Schedules live in the store, so they change without a restart.
    """

    def tick() -> None:
        for name, error in start_due(store, start, has_room):
            logger.warning("%s: %s", name, error)

    presence.serve(store, [role], tick, stopped)


def start_on_cluster(store: Store, run: Run) -> None:
    if not run.cluster and not run.error:
        # Its process is dead, or it would have the concept's turn. The next tick starts a new run.
        store.runs.stop(run.id, "failed", _("Its process was stopped."))
    else:
        runners.launch(store, run)
        logger.info("%s: %s", run.concept, run.error or "started", extra={"run": run.id})


def _new_run(store: Store, concept: Concept) -> Run | None:
    definition = Definition.model_validate(concept.definition)
    try:
        run = job_named(definition.job).start(store, definition.request(), concept.name)
    except (UsageError, RefusedWrite) as error:
        # As with a key that this machine lacks. A failed run shows in every list; a log line may go unread.
        run = store.runs.add(definition.job, {}, concept=concept.name)
        store.runs.move(run.id, ["preparing"], "failed", _("It could not start: {why}", why=error))
    if definition.outlets:
        store.deliveries.save(Delivery(run.id))
    if store.concepts.begin(concept, run.id, definition.next_due(time.time())):
        return store.runs.get(run.id)
    store.runs.delete(run.id)
    return None

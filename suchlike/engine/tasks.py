"""Doing one task under its lease, wherever that is. Each is idempotent, so recovery is doing it again."""

import logging
from collections.abc import Callable
from contextlib import suppress

from suchlike.engine.collect.search import search
from suchlike.engine.jobs import Stages
from suchlike.engine.logs import about_run
from suchlike.engine.mining import mine
from suchlike.engine.steps import take_step
from suchlike.errors import LeaseLost, RefusedWrite, StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.tasks import Task, public_name

# The stages of which a run has many tasks at once.
PARALLEL = ("mine", "gather")

logger = logging.getLogger(__name__)


def perform(store: Store, task_id: str, holder: str, stages_of: Callable[[str], Stages]) -> Task | None:
    """Do the task and return it, unless it is done or in other hands. `stages_of` takes a job's name.

    An error fails the run, which can then be resumed. If the store is out of reach, the task stays.
    """
    run = done = None
    with suppress(LeaseLost), store.tasks.claim(task_id, holder) as task:
        if task and (run := store.runs.find(task.run)) and run.state == "running":
            with about_run(run.id):
                _do_or_fail(store, run, task, stages_of(run.job))
            done = task
    if run and not store.runs.find(run.id):
        store.runs.delete(run.id)  # deleted meanwhile, so what this task wrote must go too
    return done


def _do_or_fail(store: Store, run: Run, task: Task, stages: Stages) -> None:
    try:
        _do(store, run, task, stages)
    except SuchlikeError as error:
        if isinstance(error, LeaseLost | StoreError) and not isinstance(error, RefusedWrite):
            raise
        store.runs.stop(run.id, "failed", str(error))
    except Exception as error:
        logger.exception("The %s stage of run %s failed", task.stage, run.id)
        store.runs.stop(run.id, "failed", f"The {public_name(task.stage)} stage failed: {error!r}")


def _do(store: Store, run: Run, task: Task, stages: Stages) -> None:
    if task.stage == "search":
        search(store, run)
    elif task.stage == "mine":
        mine(store, run, task, reader=stages.reader)
    elif task.attempts >= MAX_ATTEMPTS:
        raise SuchlikeError(
            f"The {public_name(task.stage)} stage killed its process {MAX_ATTEMPTS} times. "
            "It probably needs more memory."
        )
    elif task.stage == "gather" and stages.gather:
        stages.gather(store, run, task.part)
    # Otherwise an earlier attempt began a round or gave out parts, and died before it could say so.
    elif task.part == run.round and all(other.stage == "step" for other in store.tasks.of_run(run.id)):
        take_step(store, run, stages)

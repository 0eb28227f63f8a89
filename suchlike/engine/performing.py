"""Doing one task under its lease, wherever that is."""

import logging
from collections.abc import Callable
from contextlib import suppress

from suchlike.engine.logs import about_run
from suchlike.errors import LeaseLost, RefusedWrite, StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.tasks import Task

Work = Callable[[Store, Run, Task], None]

logger = logging.getLogger(__name__)


def perform(store: Store, task_id: str, holder: str, work: Work) -> Task | None:
    """Do the task and return it, unless it is done or in other hands.

    An error fails the run, which can then be resumed. If the store is out of reach, the task stays.
    """
    run = done = None
    with suppress(LeaseLost), store.tasks.claim(task_id, holder) as task:
        if task and (run := store.runs.find(task.run)) and run.state == "running":
            with about_run(run.id):
                _do_or_fail(store, run, task, work)
            done = task
    if run and not store.runs.find(run.id):
        store.runs.delete(run.id)  # deleted meanwhile, so what this task wrote must go too
    return done


def _do_or_fail(store: Store, run: Run, task: Task, work: Work) -> None:
    try:
        work(store, run, task)
    except SuchlikeError as error:
        if isinstance(error, LeaseLost | StoreError) and not isinstance(error, RefusedWrite):
            raise
        store.runs.stop(run.id, "failed", str(error))
    except Exception as error:
        logger.exception("The %s stage of run %s failed", task.stage, run.id)
        store.runs.stop(run.id, "failed", f"The {task.stage} stage failed: {error!r}")

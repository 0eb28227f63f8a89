"""Doing one task, wherever that is."""

import logging
from contextlib import suppress

from suchlike.collect.crawl import crawl
from suchlike.collect.search import search
from suchlike.errors import LeaseLost, RefusedWrite, StoreError, SuchlikeError
from suchlike.pipeline.jobs import job_of
from suchlike.pipeline.reports import why_no_pages
from suchlike.store import Store
from suchlike.store.items import MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.tasks import Task

logger = logging.getLogger(__name__)


def perform(store: Store, task_id: str, holder: str) -> Task | None:
    """Do the task and return it, unless it is done or in other hands.

    An error fails the run, which can then be resumed. If the store is out of reach, the task stays.
    """
    run = done = None
    with suppress(LeaseLost), store.tasks.claim(task_id, holder) as task:
        if task and (run := store.runs.find(task.run)) and run.state == "running":
            _do_or_fail(store, run, task)
            done = task
    if run and not store.runs.find(run.id):
        store.runs.delete(run.id)  # deleted meanwhile, so what this task wrote must go too
    return done


def _do_or_fail(store: Store, run: Run, task: Task) -> None:
    try:
        _do(store, run, task)
    except SuchlikeError as error:
        if isinstance(error, LeaseLost | StoreError) and not isinstance(error, RefusedWrite):
            raise
        store.runs.stop(run.id, "failed", str(error))
    except Exception as error:
        logger.exception("The %s stage of run %s failed", task.stage, run.id)
        store.runs.stop(run.id, "failed", f"The {task.stage} stage failed: {error!r}")


def _do(store: Store, run: Run, task: Task) -> None:
    if task.stage == "search":
        search(store, run)
    elif task.stage == "crawl":
        crawl(store, run, range(*task.part))
    elif task.stage == "mine":
        from suchlike.pipeline.mining import mine

        mine(store, run, task.part, after_a_death=task.attempts > 0)
    elif task.attempts >= MAX_ATTEMPTS:
        raise SuchlikeError(
            f"Ranking killed its process {MAX_ATTEMPTS} times. It probably needs more memory."
        )
    elif answer := job_of(run).gather(store, run := store.runs.next_epoch(run)):
        # Even a run that read nothing is gathered: the catalogue must learn which pages are gone.
        if problem := why_no_pages(store, run):
            raise SuchlikeError(problem)
        store.rows.publish(run, answer.rows, answer.outcome)

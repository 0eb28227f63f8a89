"""Doing one task, wherever that is."""

import logging

from suchlike.collect.crawl import crawl
from suchlike.collect.search import search
from suchlike.errors import StoreError, SuchlikeError
from suchlike.pipeline.jobs import job_of
from suchlike.pipeline.reports import why_no_pages
from suchlike.store import Store
from suchlike.store.items import MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.tasks import Task

logger = logging.getLogger(__name__)


def perform(store: Store, task_id: str, holder: str) -> Task | None:
    """Do the task and return it, unless it is done or in other hands.

    An error fails the run, which can then be resumed. If it is the store that fails, the task stays.
    """
    with store.tasks.claim(task_id, holder) as task:
        if not task or not (run := store.runs.find(task.run)) or run.state != "running":
            return None
        try:
            _do(store, run, task)
        except StoreError:
            raise
        except SuchlikeError as error:
            store.runs.move(run.id, ["running"], "failed", str(error))
        except Exception as error:
            logger.exception("The %s stage of run %s failed", task.stage, run.id)
            store.runs.move(run.id, ["running"], "failed", f"The {task.stage} stage failed: {error!r}")
        if not store.runs.find(run.id):
            store.runs.delete(run.id)  # deleted meanwhile, so what this task wrote must go too
    return task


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
    elif problem := why_no_pages(store, run):
        raise SuchlikeError(problem)
    elif job_of(run).gather(store, run):
        store.runs.move(run.id, ["running"], "done")

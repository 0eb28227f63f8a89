"""The stages of a run, in order. Each is idempotent, so recovery is doing its task again."""

from suchlike.engine.collect.crawl import crawl
from suchlike.engine.collect.search import search
from suchlike.engine.jobs import Stages
from suchlike.engine.mining import mine
from suchlike.engine.reports import why_no_pages
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.tasks import Task


def do(store: Store, run: Run, task: Task, *, stages: Stages) -> None:
    if task.stage == "search":
        search(store, run)
    elif task.stage == "crawl":
        crawl(store, run, range(*task.part))
    elif task.stage == "mine":
        mine(store, run, task, reader=stages.reader)
    elif task.attempts >= MAX_ATTEMPTS:
        raise SuchlikeError(
            f"Ranking killed its process {MAX_ATTEMPTS} times. It probably needs more memory."
        )
    elif task.stage == "gather" and stages.gather_part:
        stages.gather_part(store, run, task.part)
    elif answer := stages.gather(store, run := store.runs.next_epoch(run)):
        # Even a run that read nothing is gathered: the catalogue must learn which pages are gone.
        if problem := why_no_pages(store, run):
            raise SuchlikeError(problem)
        store.rows.publish(run, answer.rows, answer.outcome)

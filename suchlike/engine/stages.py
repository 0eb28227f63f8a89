"""The tasks of a run. Each is idempotent, so recovery is doing it again."""

from suchlike.engine.collect.search import search
from suchlike.engine.jobs import GatherPart, Reader, Stages
from suchlike.engine.mining import mine
from suchlike.engine.reports import why_no_pages
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import MAX_ATTEMPTS
from suchlike.store.runs import Run
from suchlike.store.tasks import Task

# The stages of which a run has many tasks at once.
PARALLEL = ("mine", "gather")


def do(store: Store, run: Run, task: Task, *, stages: Stages) -> None:
    if task.stage == "search":
        search(store, run)
    elif task.stage in PARALLEL:
        do_part(store, run, task, reader=stages.reader, gather_part=stages.gather_part)
    else:
        _check_attempts(task)
        if stages.steer and (links := stages.steer(store, run)):
            store.links.add(run.id, links)
        elif answer := stages.gather(store, run := store.runs.next_epoch(run)):
            # Even a run that read nothing is gathered: the catalogue must learn which pages are gone.
            if problem := why_no_pages(store, run):
                raise SuchlikeError(problem)
            store.rows.publish(run, answer.rows, answer.outcome)


def do_part(store: Store, run: Run, task: Task, *, reader: Reader, gather_part: GatherPart | None) -> None:
    if task.stage == "mine":
        mine(store, run, task, reader=reader)
    elif gather_part:
        _check_attempts(task)
        gather_part(store, run, task.part)


def _check_attempts(task: Task) -> None:
    if task.attempts >= MAX_ATTEMPTS:
        raise SuchlikeError(
            f"Ranking killed its process {MAX_ATTEMPTS} times. It probably needs more memory."
        )

"""The loop of a run: ask the job for its next step, and carry that out."""

from suchlike.engine.collect.search import add_searches
from suchlike.engine.jobs import Answer, Parts, Round, Stages
from suchlike.engine.reports import why_no_pages
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.runs import Run


def take_step(store: Store, run: Run, stages: Stages) -> None:
    """Return when the run has its answer, or work for other tasks. A single part is not worth one."""
    run = store.runs.next_epoch(run)
    while True:
        match stages.step(store, run):
            case Round() as more:
                return _begin_round(store, run, more)
            case Parts(state, [number], False) if stages.gather:
                run = store.runs.save_state(run, state.model_dump(), run.round)
                stages.gather(store, run, number)
            case Parts(state, numbers):
                store.runs.save_state(run, state.model_dump(), run.round)
                return store.tasks.add(run.id, "gather", numbers)
            case Answer(rows, outcome, needs_pages):
                # Only now: even from a run that read nothing, the catalogue must learn which pages are gone.
                if needs_pages and (problem := why_no_pages(store, run)):
                    raise SuchlikeError(problem)
                return store.rows.publish(run, rows, outcome)


def _begin_round(store: Store, run: Run, more: Round) -> None:
    """The round's number rises last. Until then, the step would be taken again and give the same."""
    add_searches(store, run, more.queries)
    store.links.add(run.id, more.links)
    for ids in batched(more.mine_again):
        store.frontier.change("mined", {id_: {"state": "ready"} for id_ in ids})
    store.runs.save_state(run, more.state.model_dump(), run.round + 1)

"""Further rounds: accepted names find more lists, in the run's pages and in a few new searches.

They only find lists. Every round ranks from the seeds again, which is what keeps it from drifting.
A run that has only a kind spends its first pass on finding seeds, and that does not count as a round.
"""

from ranker.lists.ranking import Ranking
from suchlike.engine.jobs import Round
from suchlike.jobs.expand.request import ExpandRequest, ExpandState
from suchlike.store import Store
from suchlike.store.runs import Run

QUERIES_PER_ROUND, NAMES_PER_QUERY, RESULTS_PER_QUERY = 2, 3, 30


def done(run: Run) -> int:
    return run.round - bool(ExpandState.of(run).seeds)


def first_with(store: Store, run: Run, seeds: list[str]) -> Round:
    """Go on as if these seeds had been given."""
    request = ExpandRequest.of(run)
    quota = max(request.queries.values(), default=0)
    queries = {request.query_for(seeds): quota} if quota else {}
    mined = (entry.id for entry in store.frontier.scan(run.id, state="mined"))
    return Round(ExpandState(seeds=seeds), queries, mine_again=mined)


def next_after(store: Store, run: Run, ranking: Ranking) -> Round | None:
    """Another round, if one is allowed and may find something."""
    request, last = ExpandRequest.of(run), ExpandState.of(run)
    if run.answer or done(run) >= request.rounds:  # with an answer, it is only being ranked again
        return None
    if not (new := ranking.newly_trusted([*request.seeds, *last.trusted], bool(request.queries))):
        return None
    # The names that fewest sites give lead to the pages that are least like those in hand.
    groups = [new[::-1][start::QUERIES_PER_ROUND][:NAMES_PER_QUERY] for start in range(QUERIES_PER_ROUND)]
    quota = min(RESULTS_PER_QUERY, max(request.queries.values(), default=0))
    queries = {query: quota for query in map(request.query_for, groups) if quota and query.isprintable()}
    state = ExpandState(
        seeds=last.seeds, trusted=last.trusted + new, tried=0 if queries else len(last.trusted)
    )
    # A page that gave lists has been mined for all rounds. The others were only searched for the seeds.
    used = {found["source"] for found in store.findings.scan(run.id)}
    unused = (entry.id for entry in store.frontier.scan(run.id, state="mined") if entry.final not in used)
    return Round(state, queries, mine_again=unused)

"""Further rounds: accepted names find more lists, in the run's pages and in a few new searches.

They only find lists. Every round ranks from the seeds again, which is what keeps it from drifting.
A run that has only a kind spends its first pass on finding seeds, and that does not count as a round.
"""

from dataclasses import dataclass, field

from ranker.lists.ranking import Ranking
from suchlike.engine.collect.search import add_searches
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.runs import Run

QUERIES_PER_ROUND, NAMES_PER_QUERY, RESULTS_PER_QUERY = 2, 3, 30
# The pass that follows the one for finding seeds.
FIRST_SEEDED = 2


@dataclass(frozen=True)
class NextRound:
    """A run's working state: the round that was last asked for, the names trusted so far, and its queries.

    `seeds` are those that were found for a kind. Every page has been searched for the first `tried`
    trusted names.
    """

    round: int = 0
    trusted: list[str] = field(default_factory=list)
    queries: dict[str, int] = field(default_factory=dict)
    seeds: list[str] = field(default_factory=list)
    tried: int = 0


def done(run: Run) -> int:
    return run.round - bool(run.work.get("seeds"))


def begin_with(store: Store, run: Run, seeds: list[str]) -> None:
    """Go on as if these seeds had been given."""
    request = ExpandRequest.of(run)
    quota = max(request.queries.values(), default=0)
    queries = {request.query_for(seeds): quota} if quota else {}
    store.runs.note(run, asked := NextRound(FIRST_SEEDED, [], queries, seeds))
    _begin(store, run, asked)


def under_way(store: Store, run: Run) -> bool:
    """Whether a round was asked for and is yet to be done, as when ranking is tried a second time."""
    if (asked := NextRound(**run.work)).round > run.round:
        _begin(store, run, asked)
        return True
    return bool(store.frontier.ids(run.id, "ready", 1))


def go_on(store: Store, run: Run, ranking: Ranking) -> bool:
    """Begin another round if one is allowed and may find something."""
    if run.answer:  # it is only being ranked again
        return False
    request, last = ExpandRequest.of(run), NextRound(**run.work)
    known = [*request.seeds, *last.trusted]
    if done(run) >= request.rounds or not (new := ranking.newly_trusted(known, bool(request.queries))):
        return False
    # The names that fewest sites give lead to the pages that are least like those in hand.
    groups = [new[::-1][start::QUERIES_PER_ROUND][:NAMES_PER_QUERY] for start in range(QUERIES_PER_ROUND)]
    quota = min(RESULTS_PER_QUERY, max(request.queries.values(), default=0))
    queries = {query: quota for query in map(request.query_for, groups) if quota and query.isprintable()}
    tried = 0 if queries else len(last.trusted)
    store.runs.note(run, asked := NextRound(run.round + 1, last.trusted + new, queries, last.seeds, tried))
    _begin(store, run, asked)
    return True


def _begin(store: Store, run: Run, asked: NextRound) -> None:
    add_searches(store, run, asked.queries)
    if asked.seeds:
        store.findings.drop_before(run.id, FIRST_SEEDED)
    # A page that gave lists has been mined for all rounds. The others were only searched for the seeds.
    used = {found["source"] for found in store.findings.scan(run.id)}
    for items in batched(store.frontier.scan(run.id, state="mined")):
        store.frontier.change(
            "mined", {item.id: {"state": "ready"} for item in items if item.final not in used}
        )
    store.runs.begin_round(run.id, asked.round)

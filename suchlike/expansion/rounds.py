"""Further rounds: accepted names find more lists, in the run's pages and in a few new searches.

They only find lists. Every round ranks from the user's seeds again, which is what keeps it from drifting.
"""

from ranker.expansion import Ranking
from suchlike.collect.search import add_searches
from suchlike.expansion.spec import ExpandSpec
from suchlike.specs import query_from
from suchlike.store import Store
from suchlike.store.runs import Run

QUERIES_PER_ROUND, NAMES_PER_QUERY, RESULTS_PER_QUERY = 2, 3, 30


def trusted(run: Run) -> list[str]:
    return list(run.work.get("trusted", ()))


def under_way(store: Store, run: Run) -> bool:
    """Whether a round was asked for and is yet to be done, as when ranking is tried a second time."""
    if run.work.get("round", 0) > run.round:
        _begin(store, run, run.work["round"], run.work["queries"])
        return True
    return bool(store.items.ids(run.id, "ready", 1))


def go_on(store: Store, run: Run, ranking: Ranking) -> bool:
    """Begin another round if one is allowed and may find something."""
    if run.answer:  # it is only being ranked again
        return False
    spec = ExpandSpec.of(run.spec)
    known = [*spec.seeds, *trusted(run)]
    if run.round >= spec.rounds or not (new := ranking.newly_trusted(known, bool(spec.sources.queries))):
        return False
    # The names that fewest sites give lead to the pages that are least like those in hand.
    groups = [new[::-1][start::QUERIES_PER_ROUND][:NAMES_PER_QUERY] for start in range(QUERIES_PER_ROUND)]
    quota = min(RESULTS_PER_QUERY, max(spec.sources.queries.values(), default=0))
    queries = {query: quota for query in map(query_from, groups) if quota and query.isprintable()}
    store.runs.note(run, {"round": run.round + 1, "trusted": trusted(run) + new, "queries": queries})
    _begin(store, run, run.round + 1, queries)
    return True


def _begin(store: Store, run: Run, number: int, queries: dict[str, int]) -> None:
    add_searches(store, run, queries)
    store.items.change_all(run.id, {"state": "mined"}, {"state": "ready"})
    store.runs.begin_round(run.id, number)

"""Further rounds: accepted names find more lists, in the run's pages and corpora and in a few new searches.

They only find lists. Every round ranks from the seeds again, which is what keeps it from drifting. Two passes
are no rounds: the one that finds seeds for a kind, and one that only looks for seeds that stand alone.
"""

from collections.abc import Iterator

from ranker.lists.ranking import Ranking
from suchlike.engine.jobs import Round
from suchlike.jobs.expand.request import ExpandRequest, ExpandState
from suchlike.store import Store
from suchlike.store.runs import Run

QUERIES_PER_ROUND, NAMES_PER_QUERY, RESULTS_PER_QUERY = 2, 3, 30
SAMPLE = 50


def done(run: Run) -> int:
    state = ExpandState.of(run)
    return run.round - bool(state.seeds) - state.lone_passes


def first_with(store: Store, run: Run, seeds: list[str]) -> Round:
    """Go on as if these seeds had been given."""
    request = ExpandRequest.of(run)
    quota = max(request.queries.values(), default=0)
    queries = {request.query_for(seeds): quota} if quota else {}
    return Round(ExpandState(seeds=seeds), queries, mine_again=_mined(store, run))


def next_after(store: Store, run: Run, ranking: Ranking | None) -> Round | None:
    """Another round, if one is allowed and may find something."""
    request, last = ExpandRequest.of(run), ExpandState.of(run)
    if run.answer:  # it is only being ranked again
        return None
    matches = ranking.found.seed_matches() if ranking else {}
    alone = [seed for seed in request.seeds if not matches.get(seed) and seed not in last.alone]
    alone *= len(request.seeds) > 1
    new = []
    if ranking and done(run) < request.rounds:
        known = [*request.seeds, *last.trusted]
        new = ranking.newly_trusted(known, is_varied=_is_varied(store, run), searching=bool(request.queries))
    if not (new or alone):
        return None
    # The names that fewest sites give lead to the pages that are least like those in hand.
    groups = [new[::-1][start::QUERIES_PER_ROUND][:NAMES_PER_QUERY] for start in range(QUERIES_PER_ROUND)]
    quota = min(RESULTS_PER_QUERY, max(request.queries.values(), default=0)) * bool(new)
    queries = {query: quota for query in map(request.query_for, groups) if quota and query.isprintable()}
    changes = {
        "trusted": last.trusted + new,
        "alone": last.alone + alone,
        "lone_passes": last.lone_passes + (not new),
    }
    return Round(last.model_copy(update=changes), queries, mine_again=_mined(store, run))


def _is_varied(store: Store, run: Run) -> bool:
    sites = [entry.host for entry in store.frontier.part(run.id, SAMPLE, state="mined")]
    for index in store.corpora.indexes(run.spec.get("corpora", ())):
        sites += index.sites(SAMPLE)
    return is_varied(sites)


def is_varied(sites: list[str]) -> bool:
    """Whether a sample of the pages is of several sites. A few saved pages without a host may be."""
    return len(set(sites)) > 1 or (len(sites) < SAMPLE and not any(sites))


def _mined(store: Store, run: Run) -> Iterator[str]:
    return (entry.id for entry in store.frontier.scan(run.id, state="mined"))

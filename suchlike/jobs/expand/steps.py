"""What follows each round of an expansion: another round, or the answer."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from extractor.lists.findings import PageFindings
from extractor.names import fold
from ranker.lists.attributes import gathered
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import Graph
from ranker.lists.ranking import MAX_ALIASES, Ranking
from ranker.lists.seeding import choose_seeds
from ranker.thesaurus import Thesaurus
from suchlike.engine.jobs import Answer, Round
from suchlike.engine.reports import gaps
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.corrections import corrections_of
from suchlike.jobs.expand.marks import as_marked
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.expand.request import ExpandRequest, ExpandState
from suchlike.results import Instance, Sense
from suchlike.store import Store
from suchlike.store.runs import Run

# Rows below this score get no attributes.
MIN_DESCRIBED = 0.05
# Any crawl loses a few pages. Past this share, completeness is not estimated.
MAX_UNREAD_SHARE = 0.2
# The first round with seeds, in a run that had only a kind. Findings from before it are of no use.
FIRST_SEEDED = 2


def findings(store: Store, run: Run) -> Iterator[PageFindings]:
    return map(PageFindings.from_json, store.findings.scan(run.id))


def graph_of(store: Store, run: Run) -> Graph:
    return Graph(findings(store, run))


def ranking_of(store: Store, run: Run) -> Ranking | None:
    """The default method's view of the run's findings, if it has any."""
    request, corrections = ExpandRequest.of(run), corrections_of(store.marks.of(run))
    found = FoundLists(findings(store, run), request.seeds, request.exclude, corrections)
    if not len(found.page_of):
        return None
    return Ranking(
        found,
        kind=request.kind,
        min_score=request.min_score,
        min_sites=request.min_sites,
        thesaurus=Thesaurus(request.synonyms),
    )


def step(store: Store, run: Run) -> Round | Answer:
    request = ExpandRequest.of(run)
    if not request.seeds:
        return _seed(store, run, request)
    if ExpandState.of(run).seeds:
        store.findings.drop_before(run.id, FIRST_SEEDED)
    thesaurus, marks = Thesaurus(request.synonyms), store.marks.of(run)
    matches: Counter[str] = Counter()
    completeness, strays, senses = None, [], []
    if request.method != "default":
        matches.update(seed for page in findings(store, run) for seed in page.seeds)
        rows = _as_published(graph_of(store, run), request.method)
    elif ranking := ranking_of(store, run):
        if another := rounds.next_after(store, run, ranking):
            return another
        matches, rows = ranking.found.seed_matches, _described(store, run, ranking, thesaurus)
        completeness = ranking.completeness if _saw_enough(store, run) else None
        strays = ranking.stray_seeds()
        senses = [Sense(*sense) for sense in ranking.senses()]
    else:
        rows = iter(())
    seed_matches = {
        seed: max(matches[fold(name)] for name in thesaurus.with_others([seed])) for seed in request.seeds
    }
    outcome = ExpandOutcome(seed_matches, completeness, strays, senses)
    return Answer(((row.accepted, row) for row in as_marked(rows, marks, request.seeds)), outcome)


def _seed(store: Store, run: Run, request: ExpandRequest) -> Round | Answer:
    """Begin mining with seeds for the kind. If there are none, the answer is empty."""
    if seeds := choose_seeds(findings(store, run), request.kind, request.exclude):
        return rounds.first_with(store, run, seeds)
    store.findings.drop_before(run.id, FIRST_SEEDED)
    return Answer((), ExpandOutcome({}))


def _saw_enough(store: Store, run: Run) -> bool:
    """How far the sites in hand overlap says nothing of those that an outage or a block kept away."""
    pages, searches = gaps(store, run.id)
    is_blocked = any(search.outcome != "empty" for search in searches)
    return not is_blocked and pages <= MAX_UNREAD_SHARE * store.frontier.count(run.id)


def _as_published(graph: Graph, method: str) -> Iterator[Instance]:
    from ranker.lists.methods import rank

    return (
        Instance(graph.names[n], score, True, sources=graph.sources(n)) for n, score in rank(graph, method)
    )


def _described(store: Store, run: Run, ranking: Ranking, thesaurus: Thesaurus) -> Iterator[Instance]:
    rows, sources = list(ranking.rows()), ranking.found.sources
    del ranking  # its arrays make room for the attributes
    wanted: defaultdict[int, dict[str, tuple[int, int]]] = defaultdict(dict)
    for row in rows:
        for place, page in enumerate(row.pages if row.score >= MIN_DESCRIBED else ()):
            wanted[page].update(dict.fromkeys(row.names, (row.entity, place)))
    attributes = gathered(findings(store, run), wanted)
    for row in rows:
        own = attributes.get(row.entity, {})
        yield Instance(
            row.names[0],
            row.score,
            row.accepted,
            thesaurus.with_others(row.names)[1 : 1 + MAX_ALIASES],
            {label: value for label, (value, _) in own.items()},
            [sources[page] for page in row.pages],
            {label: pages for label, (_, pages) in own.items()},
        )

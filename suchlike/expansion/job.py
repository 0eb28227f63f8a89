"""How the pipeline mines and ranks for an expansion."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from crawler.urls import host
from extractor.lists.anchors import Anchors
from extractor.lists.findings import PageFindings
from extractor.lists.mining import mine, mine_as_published
from extractor.names import fold
from extractor.page import Page
from ranker.attributes import gathered
from ranker.evidence import Evidence
from ranker.expansion import MAX_ALIASES, Ranking
from ranker.graph import Graph
from ranker.thesaurus import Thesaurus
from suchlike.expansion import rounds
from suchlike.expansion.spec import ExpandSpec
from suchlike.marking import as_marked
from suchlike.pipeline.jobs import Answer, Document
from suchlike.pipeline.reports import gaps
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.marks import Mark
from suchlike.store.packing import digest
from suchlike.store.runs import Run

# Rows below this score get no attributes.
MIN_DESCRIBED = 0.05
# Any crawl loses a few pages. Past this share, completeness is not estimated.
MAX_UNREAD_SHARE = 0.2


def reader(run: Run) -> Callable[[Document], PageFindings | None]:
    spec = ExpandSpec.of(run.spec)
    if spec.method == "default":
        anchors = Anchors(Thesaurus(spec.synonyms).with_others(spec.seeds), rounds.trusted(run))
        return lambda document: mine(document.markup, anchors, document.source, document.site)
    seeds = set(map(fold, spec.seeds))

    def read(document: Document) -> PageFindings | None:
        lists = mine_as_published(Page(document.markup), seeds)
        matched = seeds.intersection(fold(name) for found in lists for name in found.names)
        return PageFindings(document.source, document.site, sorted(matched), lists) if lists else None

    return read


def findings_key(document: Document) -> str:
    """Several URLs may redirect to one page."""
    return document.source if not host(document.source) else document.source + digest(document.markup)


def findings(store: Store, run: Run) -> Iterator[PageFindings]:
    return map(PageFindings.from_json, store.findings.scan(run.id))


def graph_of(store: Store, run: Run) -> Graph:
    return Graph(findings(store, run))


def ranking_of(store: Store, run: Run) -> Ranking | None:
    """The default method's view of the run's findings, if it has any."""
    spec = ExpandSpec.of(run.spec)
    return _ranking(store, run, spec, Thesaurus(spec.synonyms), store.marks.of(run))


def _ranking(
    store: Store, run: Run, spec: ExpandSpec, thesaurus: Thesaurus, marks: Mapping[str, Mark]
) -> Ranking | None:
    verdicts = {key: mark.right for key, mark in marks.items() if mark.kind == "name"}
    evidence = Evidence(findings(store, run), spec.seeds, spec.exclude, verdicts)
    return Ranking(evidence, thesaurus=thesaurus) if evidence.sources else None


def gather(store: Store, run: Run) -> Answer | None:
    if rounds.under_way(store, run):
        return None
    spec = ExpandSpec.of(run.spec)
    thesaurus, marks = Thesaurus(spec.synonyms), store.marks.of(run)
    matches: Counter[str] = Counter()
    outcome: dict[str, object] = {}
    if spec.method != "default":
        matches.update(seed for page in findings(store, run) for seed in page.seeds)
        rows = _as_published(graph_of(store, run), spec.method)
    elif ranking := _ranking(store, run, spec, thesaurus, marks):
        if rounds.go_on(store, run, ranking):
            return None
        matches, rows = ranking.evidence.seed_matches, _described(store, run, ranking, thesaurus)
        outcome = {
            "completeness": ranking.completeness if _saw_enough(store, run) else None,
            "stray_seeds": ranking.stray_seeds(),
        }
    else:
        rows = iter(())
    outcome["seed_matches"] = {
        seed: max(matches[fold(name)] for name in thesaurus.with_others([seed])) for seed in spec.seeds
    }
    return Answer(((row.accepted, row) for row in as_marked(rows, marks, spec.seeds)), outcome)


def _saw_enough(store: Store, run: Run) -> bool:
    """How far the sites in hand overlap says nothing of those that an outage or a block kept away."""
    pages, searches = gaps(store, run.id)
    is_blocked = any(search.outcome != "empty" for search in searches)
    return not is_blocked and pages <= MAX_UNREAD_SHARE * store.items.count(run.id)


def _as_published(graph: Graph, method: str) -> Iterator[Instance]:
    from ranker.methods import rank

    return (
        Instance(graph.names[n], score, True, sources=graph.sources(n)) for n, score in rank(graph, method)
    )


def _described(store: Store, run: Run, ranking: Ranking, thesaurus: Thesaurus) -> Iterator[Instance]:
    rows, sources = list(ranking.rows()), ranking.evidence.sources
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

"""How the pipeline mines and ranks for an expansion."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from extractor.lists.findings import PageFindings
from extractor.lists.mining import mine, mine_as_published
from extractor.names import fold
from extractor.page import Page
from ranker.graph import Graph
from ranker.methods import rank
from suchlike.expansion.spec import ExpandSpec
from suchlike.pipeline.jobs import Document
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.runs import Run


def reader(run: Run) -> Callable[[Document], PageFindings | None]:
    spec = ExpandSpec.of(run.spec)
    seeds = set(map(fold, spec.seeds))
    find_lists = mine if spec.method == "default" else mine_as_published

    def read(document: Document) -> PageFindings | None:
        lists = find_lists(Page(document.markup), seeds)
        matched = seeds.intersection(fold(name) for found in lists for name in found.names)
        return PageFindings(document.source, document.site, sorted(matched), lists) if lists else None

    return read


def names_of(row: dict[str, Any]) -> list[str]:
    return [row["name"], *row["aliases"]]


def findings(store: Store, run: Run) -> Iterator[PageFindings]:
    return map(PageFindings.from_json, store.findings.scan(run.id))


def graph_of(store: Store, run: Run) -> Graph:
    return Graph(findings(store, run))


def gather(store: Store, run: Run) -> bool:
    spec = ExpandSpec.of(run.spec)
    graph = graph_of(store, run)
    rows = (
        Instance(graph.names[n], score, True, sources=graph.sources(n))
        for n, score in rank(graph, spec.method)
    )
    store.rows.replace(run.id, ((True, row) for row in rows))
    matches = Counter(seed for page in findings(store, run) for seed in page.seeds)
    store.runs.note(run.id, {"seed_matches": {seed: matches[fold(seed)] for seed in spec.seeds}})
    return True

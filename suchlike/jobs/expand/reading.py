"""How an expansion reads a page."""

from collections.abc import Callable

from crawler.urls import host
from extractor.lists.anchors import Anchors
from extractor.lists.described import described_lists
from extractor.lists.findings import PageFindings
from extractor.lists.mining import mine, mine_as_published
from extractor.names import fold
from extractor.page import Page
from ranker.thesaurus import Thesaurus
from suchlike.engine.document import Document
from suchlike.engine.jobs import Found
from suchlike.jobs.expand.request import ExpandRequest, ExpandState
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest


def reader(run: Run) -> Callable[[Document], Found | None]:
    request = ExpandRequest.of(run)
    if not request.seeds:
        return lambda page: _keyed(page, described_lists(page.markup, request.kind, page.source, page.site))
    seeds = set(map(fold, request.seeds))
    state = ExpandState.of(run)
    anchors = Anchors(Thesaurus(request.synonyms).with_others(request.seeds), state.trusted, state.tried)

    def read(document: Document) -> Found | None:
        if request.method == "default":
            return _keyed(document, mine(document.markup, anchors, document.source, document.site))
        return _keyed(document, _as_published(document, seeds))

    return read


def _keyed(document: Document, found: PageFindings | None) -> Found | None:
    # Several URLs may redirect to one page.
    return (
        Found(document.source + digest(document.markup) * bool(host(document.source)), found)
        if found
        else None
    )


def _as_published(document: Document, seeds: set[str]) -> PageFindings | None:
    lists = mine_as_published(Page(document.markup), seeds)
    matched = seeds.intersection(fold(name) for found in lists for name in found.names)
    return PageFindings(document.source, document.site, sorted(matched), lists) if lists else None

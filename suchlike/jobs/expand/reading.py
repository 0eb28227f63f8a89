"""How an expansion reads a page."""

from collections.abc import Callable

from crawler.urls import host
from extractor.lists.described import MIN_FIT, described_parts, may_describe
from extractor.lists.findings import PageFindings
from extractor.lists.mined import MinedList, MinedPage
from extractor.lists.mining import mine
from extractor.lists.parallel import mine_as_published
from extractor.lists.screening import Screen
from extractor.names import fold
from extractor.page import Page
from suchlike.engine.document import Document
from suchlike.engine.jobs import Found
from suchlike.jobs.expand.request import ExpandRequest, anchors_of
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest


def reader(run: Run) -> Callable[[Document], Found | None]:
    request = ExpandRequest.of(run)
    if not request.seeds:
        return lambda document: _described(document, request.kind)
    if request.method != "default":
        seeds = set(map(fold, request.seeds))
        return lambda document: _found(document, mine_as_published(Page(document.markup), seeds))
    screen = Screen(anchors := anchors_of(run))

    def read(document: Document) -> Found | None:
        if not screen.passes(document.markup):
            return None
        page = mine(document.markup, figures=anchors.are_figures)
        return _found(document, [one for one in page.lists if anchors.admit(one)], page)

    return read


def _described(document: Document, kind: str) -> Found | None:
    """If the page describes a list as the kind, all its lists: the others show what else a name can be."""
    if not may_describe(document.markup, kind):
        return None
    page = mine(document.markup)
    fits = (fit for one in page.lists for _, fit in described_parts(one, kind, page.title))
    return _found(document, page.lists if max(fits, default=0) >= MIN_FIT else [], page)


def _found(document: Document, lists: list[MinedList], page: MinedPage | None = None) -> Found | None:
    if not lists:
        return None
    described = (page.title, page.base, page.prints) if page else ("", "", [])
    # Several URLs may redirect to one page.
    key = document.source + digest(document.markup) * bool(host(document.source))
    return Found(key, PageFindings(document.source, document.site, lists, *described))

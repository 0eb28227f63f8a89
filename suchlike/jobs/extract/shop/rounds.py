"""Choosing a shop's next round of pages, from all that its earlier rounds gave."""

from collections.abc import Iterator

from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.browsing import Browsing, sitemaps_of
from suchlike.jobs.extract.shop.lists import lists_of
from suchlike.jobs.extract.shop.products import ShopPage, by_site, pages_of
from suchlike.store import Store
from suchlike.store.links import Link
from suchlike.store.runs import Run


def next_links(store: Store, run: Run) -> list[Link]:
    request = ExtractRequest.of(run)
    if not request.site or store.frontier.count(run.id, state="failed", cause=OVER_BUDGET):
        return []
    everything = pages_of(store, run)
    maps = {page.entry.source: page for page in everything if page.entry.role == "sitemap"}
    wanted: list[Link] = []
    for pages in by_site(everything).values():
        if not (starts := [page for page in pages if page.entry.role == "start" and page.entry.final]):
            continue
        if request.queries:
            wanted += _searching(pages, starts)
        else:
            read, unread = sitemaps_of(starts[0].url, maps)
            sitemaps = [Link(url, "sitemap", depth) for url, depth in unread.items()]
            wanted += sitemaps or map(Link, Browsing(pages, starts[0], read).next_round())
    links = {link.url: link for link in wanted}
    return [links[url] for url in store.frontier.unknown(run.id, list(links))]


def results_of(pages: list[ShopPage]) -> list[ShopPage]:
    return [page for page in pages if page.entry.role == "results" and page.navigation.found and not page.own]


def _searching(pages: list[ShopPage], starts: list[ShopPage]) -> Iterator[Link]:
    yield from (
        Link(url, "results") for url in next(filter(None, (one.navigation.searches for one in starts)), [])
    )
    known = {address_parts(page.entry.source).page for page in pages}
    for page in results_of(pages):
        hits = (
            url for url in page.navigation.priced if not address_parts(url).aside or page.navigation.stubs
        )
        yield from (Link(url) for url in hits if address_parts(url).page not in known)
    asked = [page for page in pages if page.entry.role == "results"]
    yield from (
        Link(url, "results")
        for one in lists_of(asked)
        if one.pages[0].navigation.found
        for url in one.unasked
    )

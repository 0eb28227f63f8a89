"""Choosing a shop's next wave of pages, from all that its earlier waves gave."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import urljoin

from crawler.urls import host
from suchlike.engine.collect.targets import OVER_BUDGET, is_followable
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.stocktaking import (
    PAGE,
    RESULTS,
    START,
    Mention,
    ShopPage,
    products_of,
    shops_of,
)
from suchlike.store import Store
from suchlike.store.links import Link
from suchlike.store.packing import digest
from suchlike.store.runs import Run

# A pattern may have so many pages that give nothing new. At the top level, all kinds of page look alike.
TRIAL, TOP_TRIAL, ASIDE_TRIAL = 6, 20, 2
# Each page that does give something pays for so many more.
CREDIT = 6
# One in so many of a sitemap's addresses is tried in any case.
SAMPLED = 5
# robots.txt is the first level.
MAX_SITEMAP_LEVELS, MAX_SITEMAPS = 5, 200

# Every wave asks again about every address of the sitemaps.
_is_followable = lru_cache(2**17)(is_followable)


def steer(store: Store, run: Run) -> list[Link]:
    request = ExtractRequest.of(run)
    if not request.site or store.frontier.count(run.id, state="failed", cause=OVER_BUDGET):
        return []
    shops = shops_of(store, run)
    everything = [page for pages in shops.values() for page in pages]
    maps = {page.item.source: page for page in everything if page.item.is_sitemap}
    wave = 1 + max((page.item.priority for page in everything), default=0)
    wanted: dict[str, int] = {}
    for pages in shops.values():
        if not (starts := [page for page in pages if page.item.depth == START and page.item.final]):
            continue
        if request.queries:
            wanted |= dict(_searching(pages, starts))
        else:
            read, unread = sitemaps_of(starts[0].url, maps)
            wanted |= unread or dict.fromkeys(_Browsing(pages, starts, read).next_wave(), PAGE)
    return [Link(url, wanted[url], wave) for url in store.frontier.unknown(run.id, list(wanted))]


def sitemaps_of(home: str, maps: dict[str, ShopPage]) -> tuple[list[ShopPage], dict[str, int]]:
    """Those that were asked for, and the depths of those that are next."""
    read: dict[str, ShopPage] = {}
    unread: dict[str, int] = {}
    for root in ("/robots.txt", "/sitemap.xml"):
        level = [urljoin(home, root)]
        for depth in range(1, MAX_SITEMAP_LEVELS + 1):
            level = [url for url in dict.fromkeys(level) if url not in read][: MAX_SITEMAPS - len(read)]
            unread |= {url: -depth for url in level if url not in maps}
            read |= {url: maps[url] for url in level if url in maps}
            level = [url for one in level if one in maps for url in maps[one].leads.sitemaps]
        if unread or any(page.leads.pages for page in read.values()):
            break
    return list(read.values()), unread


def _searching(pages: list[ShopPage], starts: list[ShopPage]) -> Iterator[tuple[str, int]]:
    yield from ((url, RESULTS) for url in next(filter(None, (one.leads.searches for one in starts)), []))
    known = {address_parts(page.item.source).page for page in pages}
    shown: set[str] = set()
    for page in pages:
        hits = {address_parts(url).goods for url in page.leads.priced}
        if page.item.depth == RESULTS and page.leads.found and not page.own:
            links = [
                (url, PAGE) for url in page.leads.priced if not address_parts(url).aside or page.leads.wares
            ]
            onward = page.leads.onward if hits - shown or (page.leads.wares and not hits) else []
            links += [(url, RESULTS) for url in onward if _turns(page.url, url)]
            shown |= hits
            yield from (link for link in links if address_parts(link[0]).page not in known)


def _turns(url: str, onward: str) -> bool:
    """Whether a link keeps to the same view of its list."""
    here, there = address_parts(url), address_parts(onward)
    return there.page == there.goods or here.page != here.goods


class _Browsing:
    """A shop's unread links, and what each pattern of address has given so far."""

    def __init__(self, pages: list[ShopPage], starts: list[ShopPage], sitemaps: list[ShopPage]) -> None:
        self._pages = [page for page in pages if not page.item.is_sitemap]
        self._products = products_of(self._pages, searched=False)
        self._known = {address_parts(url).page for one in pages for url in (one.item.source, one.url)}
        owns = [one for product in self._products for one in product if not one.ware.card]
        self._tails = {address_parts(one.page.url).tail for one in owns} - {"?"}
        self._goods = {
            address_parts(one.ware.url or one.page.url).goods
            for product in self._products
            if not product[0].ware.card
            for one in product
            if one.ware.url or not one.ware.card
        } | {address_parts(one.page.url).goods for one in owns}
        self._finders: dict[str, str] = {}
        for page in reversed(self._pages):
            self._finders |= dict.fromkeys(page.leads.pages, page.item.id)
        home = starts[0].url
        self._mapped = {url for one in sitemaps for url in one.leads.pages if _is_followable(url, home)}
        self._languages = {"", *(address_parts(page.url).language for page in starts)}
        self._giving = {id_ for product in self._products for id_ in _firsts(product)}

    def next_wave(self) -> list[str]:
        """Other views wait until all else is read, or they would seem to give what paging gives anyway."""
        cards = (
            next((one.ware.url for one in product if one.ware.url in self._finders), "")
            for product in self._products
            if product[0].ware.card and not any(self._is_known(one.ware.url) for one in product)
        )
        turning = (
            url
            for page in self._pages
            if page.item.id in self._giving and not page.own
            for url in page.leads.onward
            if _turns(page.url, url)
        )
        sure = self._unread([*filter(None, cards), *turning])
        tails = {address_parts(url).tail for url in sure}
        unasked = (self._finders.keys() | self._mapped) - {page.item.source for page in self._pages}
        links = self._unread(sorted(unasked, key=digest))
        links = [url for url in self._in_one_language(links) if address_parts(url).tail not in tails]
        plain = [url for url in links if not self._is_aside(url)]
        return (
            sure + self._tried([url for url in plain if "?" not in url or url in self._mapped])
            or self._tried(plain)
            or self._tried(links)
        )

    def _is_known(self, url: str) -> bool:
        return bool(host(url)) and address_parts(url).page in self._known

    def _unread(self, urls: list[str]) -> list[str]:
        new = (url for url in urls if not self._is_known(url) and address_parts(url).goods not in self._goods)
        return list({address_parts(url).page: url for url in new}.values())

    def _in_one_language(self, urls: list[str]) -> list[str]:
        """That of the start page, or of the products. Another is tried only if that gives nothing."""
        ours = self._languages | {address_parts(product[0].page.url).language for product in self._products}
        kept = [url for url in urls if address_parts(url).language in ours]
        if self._products or self._tried(kept) or not urls:
            return kept
        first = min({address_parts(url).language for url in urls} - ours, default="")
        return [url for url in urls if address_parts(url).language == first]

    def _is_aside(self, url: str) -> bool:
        return address_parts(url).aside or address_parts(url).tail in self._tails

    def _tried(self, urls: list[str]) -> list[str]:
        """As many of each pattern as it has earned. A page earns by new products, or by leading to some."""
        giving, earned = set(self._giving), Counter[str]()
        for page in reversed(self._pages):
            place, gave = address_parts(page.item.source), page.item.id in giving
            if gave and not place.aside:
                giving.add(self._finders.get(page.item.source, ""))
            # An address that a sitemap has outlived says nothing of its pattern.
            if page.item.depth != START and (page.item.final or page.item.source not in self._mapped):
                earned[place.pattern] += CREDIT if gave else -1
        patterns = defaultdict[str, list[str]](list)
        for url in urls:
            patterns[address_parts(url).pattern].append(url)
        chosen = []
        mapped = Counter(address_parts(url).pattern for url in self._mapped if not self._is_aside(url))
        for pattern, own in patterns.items():
            trial = ASIDE_TRIAL if all(map(self._is_aside, own)) else TOP_TRIAL if pattern == "/*" else TRIAL
            chosen += own[: max(0, max(trial, mapped[pattern] // SAMPLED) + earned[pattern])]
        return chosen


def _firsts(product: list[Mention]) -> Iterator[str]:
    """The first own page and the first list that had it: a sitemap must not make the lists seem useless."""
    ordered = sorted(product, key=lambda one: (one.page.item.priority, one.page.item.source))
    yield ordered[0].page.item.id
    plain = [one for one in ordered if not address_parts(one.page.url).aside]
    yield from {one.ware.card: one.page.item.id for one in reversed(plain)}.values()

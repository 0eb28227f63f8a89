"""All that a reading knows of one shop so far, and which of its links are worth asking for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal
from urllib.parse import urljoin

from suchlike.engine.collect.links import is_followable
from suchlike.jobs.extract.shop.addresses import Address, address_parts, is_view_key
from suchlike.jobs.extract.shop.languages import language_of, translations
from suchlike.jobs.extract.shop.lists import ShopList, lists_of
from suchlike.jobs.extract.shop.products import Mention, ShopPage, products_of
from suchlike.store.serialisation import digest

# A `view` is a list's address with more parameters, and a `part` one with a longer path, where the list
# was read to its end. What is `aside`, such as a blog or a second address of a product, seldom has new goods.
Relation = Literal["plain", "aside", "view", "part"]

# A pattern may have so many pages that give nothing new. At the top level, all kinds of page look alike.
TRIALS: dict[Relation, int] = {"plain": 6, "aside": 2, "view": 1, "part": 3}
TOP_TRIAL = 20
# Each page that does give something pays for so many more.
CREDIT = 6
# Pages that only add to the proof are asked for while the reading stays within this many for each product.
REQUESTS_PER_PRODUCT = 1.4
# However small the shop, so many views are tried, and so many pages of a pattern that was given up.
MIN_VIEWS, MIN_LEFTOVERS = 2, 10
# robots.txt is the first level.
MAX_SITEMAP_LEVELS, MAX_SITEMAPS = 5, 200
_SITEMAP_ROOTS = ("/robots.txt", "/sitemap.xml", "/sitemap_index.xml", "/sitemap-index.xml")
# These choose another list, however much they look like a filter.
_DEPARTMENT_KEYS = frozenset(
    ["c", "cat", "category", "category_id", "cid", "cpath", "collection", "id", "path"]
)

# Every round asks again about every address of the sitemaps.
_is_followable = lru_cache(2**17)(is_followable)


def sitemaps_of(home: str, maps: dict[str, ShopPage]) -> tuple[list[ShopPage], dict[str, int]]:
    """Those that were asked for, and the depths of those that are next."""
    read: dict[str, ShopPage] = {}
    unread: dict[str, int] = {}
    for root in _SITEMAP_ROOTS:
        level = [urljoin(home, root)]
        for depth in range(MAX_SITEMAP_LEVELS):
            level = [url for url in dict.fromkeys(level) if url not in read][: MAX_SITEMAPS - len(read)]
            unread |= {url: depth for url in level if url not in maps}
            read |= {url: maps[url] for url in level if url in maps}
            level = [url for one in level if one in maps for url in maps[one].navigation.sitemaps]
        if unread or any(page.navigation.pages for page in read.values()):
            break
    return list(read.values()), unread


class Browsing:
    """`pages` are those in the shop's `language`. `mapped` are its sitemaps' addresses."""

    def __init__(self, pages: list[ShopPage], start: ShopPage, sitemaps: list[ShopPage]) -> None:
        self._requests, self._start = len(pages), start
        pages = [page for page in pages if page.entry.role != "sitemap"]
        mapped = {
            url
            for one in sitemaps
            for url in one.navigation.pages
            if _is_followable(url, start.url, vouched=True)
        }
        linked = {url for page in pages if page.entry.role != "recheck" for url in page.navigation.pages}
        self.language = language_of(start)
        self.translations, self._probes = translations(start, pages, linked | mapped)
        # Another language's addresses serve only if the sitemaps have none in the shop's own.
        spoken = {address_parts(url).language for url in mapped}
        used = {self.language} if self.language in spoken else {min(spoken, default="")}
        self.mapped = {url for url in mapped if address_parts(url).language in used} | self._ours(mapped)
        self.pages = [
            page
            for page in pages
            if page.entry.role in ("start", "recheck")
            or page.entry.source in self.mapped
            or self._ours({page.entry.source})
        ]
        self.products = products_of(self.pages, searched=False)
        self.lists = lists_of(self.pages)
        self._asked = {page.entry.source for page in pages}
        self._known = {
            address_parts(url).neutral for one in self.pages for url in (one.entry.source, one.url)
        }
        self._finders: dict[str, str] = {}
        for page in reversed(self.pages):
            if address_parts(page.url).language not in self.translations:
                self._finders |= dict.fromkeys(
                    set(page.navigation.pages) - set(page.navigation.variants), page.entry.id
                )
        owns = [one for product in self.products for one in product if not one.stub.card]
        self._own = {one.page.url for one in owns}
        self._tails = Counter(address_parts(url).tail for url in self._own if address_parts(url).tail != "?")
        self._goods = {
            address_parts(one.stub.url or one.page.url).goods
            for product in self.products
            if not product[0].stub.card
            for one in product
            if one.stub.url or not one.stub.card
        } | {address_parts(one.page.url).goods for one in owns}
        self._giving = {id_ for product in self.products for id_ in _firsts(product)}
        self._whole = defaultdict[str, list[Address]](list)
        for one in self.lists:
            if not one.breaks:
                self._whole[address_parts(one.url).path].append(address_parts(one.url))

    def next_round(self) -> list[str]:
        """Other views wait until all else is read, or they would seem to give what paging gives anyway."""
        cards = (
            next((one.stub.url for one in product if one.stub.url in self._finders), "")
            for product in self.products
            if product[0].stub.card and not any(self._is_known(one.stub.url) for one in product)
        )
        priced = (
            url for page in self.pages if not page.cards for url in page.navigation.priced if page.is_list
        )
        sure = [*filter(None, cards), *(url for url in self._unread(priced) if self.relation(url) == "plain")]
        tails = {address_parts(url).tail for url in sure}
        sure += [url for one in self.lists if self._is_followed(one) for url in one.unasked]
        links = [url for url in self.unread if address_parts(url).tail not in tails]
        plain = [url for url in links if self.relation(url) == "plain"]
        foreign = [
            url for url in plain if url in self.mapped and address_parts(url).language != self.language
        ]
        sure += [url for url in plain if url in self.mapped and address_parts(url).language == self.language]
        sure = list({address_parts(url).neutral: url for url in sure}.values())
        return (
            sure + self._tried([url for url in plain if "?" not in url and url not in self.mapped])
            or self._tried([url for url in plain if url not in self.mapped])
            or foreign
            or self._tried([url for url in links if self.relation(url) in ("part", "aside")])
            or self._probes
            or self._tried([url for url in links if self.relation(url) == "view"])[: self._views_left()]
            or self._leftovers()
        )

    @cached_property
    def unread(self) -> list[str]:
        """Links and sitemaps' addresses that were not asked for, and may show something that is not known."""
        links = (self._ours(set(self._finders)) | self.mapped) - self._asked
        # Of two spellings, that in the shop's language wins.
        return self._unread(
            sorted(links, key=lambda url: (address_parts(url).language == self.language, digest(url)))
        )

    def given_up(self) -> list[str]:
        """Those of the unread that may well lead to products: their pattern has before, or is a plain one."""
        fruitful = {self._kind(page.entry.source) for page in self.pages if page.entry.id in self._giving}
        paging = {url for one in self.lists for page in one.pages for url in page.navigation.onward}
        return [
            url
            for url in self.unread
            if url not in paging
            and (self.relation(url) == "plain" or self._kind(url) in fruitful)
            and address_parts(url).tail not in self._tails
        ]

    def barred(self) -> list[str]:
        """Links that may lead to products, and were left alone as nofollow or as possible actions."""
        cards = {one.stub.url for product in self.products for one in product}
        links = {url for page in self.pages for url in page.navigation.barred} - cards - self._finders.keys()
        return [
            url
            for url in self._unread(sorted(self._ours(links) - self._asked))
            if self.relation(url) == "plain"
        ]

    def is_covered(self, url: str) -> bool:
        """Whether the address only shows what another does: a view of a whole list, or a known product."""
        place = address_parts(url)
        return self.relation(url) == "view" or place.goods in self._goods or place.tail in self._tails

    def relation(self, url: str) -> Relation:
        place = address_parts(url)
        if place.number is None or place.query:
            added = [
                place.query - one.query for one in self._whole.get(place.path, ()) if one.query < place.query
            ]
            keys = min(({key for key, _ in one} for one in added), key=len, default=set())
            if keys and _DEPARTMENT_KEYS.isdisjoint(keys) and (place.path or all(map(is_view_key, keys))):
                return "view"
        if place.aside or self._tails[place.tail] > (url in self._own):
            return "aside"
        above = (place.path.rsplit("/", steps)[0] for steps in range(1, place.path.count("/")))
        is_part = url not in self.mapped and any(
            not one.query for path in above for one in self._whole.get(path, ())
        )
        return "part" if is_part else "plain"

    def _ours(self, urls: set[str]) -> set[str]:
        return {url for url in urls if address_parts(url).language not in self.translations}

    def _is_known(self, url: str) -> bool:
        return bool(url) and address_parts(url).neutral in self._known

    def _unread(self, urls: Iterable[str]) -> list[str]:
        new = (url for url in urls if not self._is_known(url) and address_parts(url).goods not in self._goods)
        return list({address_parts(url).neutral: url for url in new}.values())

    def _is_followed(self, one: ShopList) -> bool:
        """A list is followed to its end, unless it narrows or reorders one that was, and gave nothing."""
        is_giving = any(page.entry.id in self._giving for page in one.pages)
        return is_giving or self.relation(one.url) == "plain"

    def _kind(self, url: str) -> tuple[Relation, str]:
        """Addresses of one kind stand trial together. A filter is the same on every list."""
        place, relation = address_parts(url), self.relation(url)
        if relation == "view":
            return relation, " ".join(sorted({key for key, _ in place.query if not is_view_key(key)}))
        return relation, "" if relation == "part" else place.pattern

    def _tried(self, urls: list[str]) -> list[str]:
        """As many of each kind as it has earned."""
        kinds = defaultdict[tuple[Relation, str], list[str]](list)
        for url in urls:
            kinds[self._kind(url)].append(url)
        chosen = []
        # A whole list has all that its known filters and orders show.
        kinds.pop(("view", ""), None)
        for kind, own in sorted(kinds.items(), key=lambda pair: pair[0][1].count(" ")):
            trial = TOP_TRIAL if kind == ("plain", "/*") else TRIALS[kind[0]]
            chosen += own[: max(0, trial + self._earned[kind])]
        return chosen

    @cached_property
    def _earned(self) -> Counter[tuple[Relation, str]]:
        """A page earns by new products, or by leading to some."""
        giving, earned = set(self._giving), Counter[tuple[Relation, str]]()
        for page in reversed(self.pages):
            url, gave = page.entry.source, page.entry.id in giving
            if gave and not address_parts(url).aside:
                giving.add(self._finders.get(url, ""))
            # An address that a sitemap has outlived says nothing of its pattern.
            if page.entry.role not in ("start", "recheck") and (page.entry.final or url not in self.mapped):
                earned[self._kind(url)] += CREDIT if gave else -1
        return earned

    @property
    def _allowance(self) -> int:
        return int(REQUESTS_PER_PRODUCT * len(self.products)) - self._requests

    def _views_left(self) -> int | None:
        views = [page for page in self.pages if self.relation(page.entry.source) == "view"]
        if any(page.entry.id in self._giving for page in views):
            return None
        return max(0, MIN_VIEWS - len(views), self._allowance)

    def _leftovers(self) -> list[str]:
        """Without a sitemap, a few more pages may be all that the proof lacks."""
        left = [] if self.mapped else self.given_up()
        has_room = all(earned >= -TOP_TRIAL for earned in self._earned.values())
        return left if len(left) <= max(MIN_LEFTOVERS * has_room, self._allowance) else []


def _firsts(product: list[Mention]) -> Iterator[str]:
    """The first own page and the first list that had it: a sitemap must not make the lists seem useless."""
    ordered = sorted(product, key=lambda one: (one.page.entry.round, one.page.entry.source))
    yield ordered[0].page.entry.id
    plain = [one for one in ordered if not address_parts(one.page.url).aside]
    yield from {one.stub.card: one.page.entry.id for one in reversed(plain)}.values()

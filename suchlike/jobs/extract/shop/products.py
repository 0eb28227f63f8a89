"""Which of a shop's records are one product, and which of them speaks for it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from networkx.utils import UnionFind

from ranker.records.identity import Identity, is_same_product
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.navigation import Navigation, Stub
from suchlike.jobs.extract.shop.searching import SEARCH
from suchlike.store import Store
from suchlike.store.frontier import MISSING, FrontierEntry
from suchlike.store.runs import Run

# Fewer cards than three are not read as a list, and may pass for one product's page.
SHORT_LIST = 2
# Titles at one address are compared with so many others.
MAX_COMPARED = 8
_NONE = Navigation()


@dataclass(frozen=True)
class ShopPage:
    entry: FrontierEntry
    navigation: Navigation

    @property
    def url(self) -> str:
        return self.entry.final or self.entry.source

    @property
    def own(self) -> Stub | None:
        """The product whose page this is. A search leads to one only by another address."""
        stub = next((one for one in self.navigation.stubs[:1] if not one.card), None)
        if stub and self.entry.role == "results":
            path, asked = urlsplit(stub.url or self.url).path, urlsplit(self.entry.source).path
            is_moved = self.url != self.entry.source and not SEARCH.search(urlsplit(self.url).path)
            return stub if is_moved or (path != asked and not SEARCH.search(path)) else None
        return stub

    @property
    def cards(self) -> list[Stub]:
        return [one for one in self.navigation.stubs if one.card]

    @property
    def is_list(self) -> bool:
        """Goods that a withdrawn product's page recommends do not make it one."""
        return not (self.own or self.navigation.notice == "gone") and bool(
            self.navigation.stubs or self.navigation.priced
        )


class Mention(NamedTuple):
    """The record at `number` on a page."""

    page: ShopPage
    number: int
    stub: Stub


def pages_of(store: Store, run: Run) -> list[ShopPage]:
    """In the order in which they were found."""
    stored = {
        id_: Navigation(**navigation | {"stubs": [Stub(*one) for one in navigation.get("stubs", ())]})
        for id_, navigation in store.navigation.scan(run.id)
    }
    entries = sorted(store.frontier.scan(run.id), key=lambda entry: (entry.round, entry.depth, entry.source))
    return [
        ShopPage(entry, stored.get(entry.id, _NONE) if entry.state == "mined" else _NONE) for entry in entries
    ]


def by_site(pages: list[ShopPage]) -> dict[str, list[ShopPage]]:
    shops = defaultdict[str, list[ShopPage]](list)
    for page in pages:
        shops[site_at(page.url if page.entry.role in ("start", "recheck") else page.entry.source)].append(
            page
        )
    return shops


def products_of(pages: list[ShopPage], *, searched: bool) -> list[list[Mention]]:
    """The mentions of each product, with the best first."""
    mentions = list(_mentions(pages, searched))
    lists = {address_parts(page.url).goods for page in pages if page.navigation.stubs and not page.own}
    groups, alike, apart = UnionFind(), defaultdict[Hashable, list[int]](list), _sold_apart(mentions)
    titled = {one.stub.title: n for n, one in enumerate(mentions) if one.stub.url or not one.stub.card}
    coded = defaultdict[str, dict[str, int]](dict)
    for n, (page, _, stub) in enumerate(mentions):
        urls = [stub.url] if stub.card else [page.url, page.entry.source, stub.url]
        places = [address_parts(url) for url in urls if url]
        if places and (views := apart.get(places[0].goods)):
            own = places[0].neutral
            groups.union(n, own if own in views.values() else views.get(stub.title) or min(views.values()))
            continue
        keys: list[Hashable] = [one.goods for one in places[: 1 if stub.card else 2]]
        keys += [("code", stub.title, stub.code)] * bool(stub.code)
        if not places:
            keys.append(titled.get(stub.title, ("unlinked", stub.title, stub.code, stub.price)))
        elif not stub.card:
            keys.append(("copy", urlsplit(page.url).path, stub.title, stub.code, stub.price))
            translations = coded[stub.code] if stub.code else {}
            keys += [m for language, m in translations.items() if language != places[0].language]
            translations.setdefault(places[0].language, n)
        groups.union(n, *keys)
        # A canonical link may be wrong, and two categories may end alike, so the titles must agree too.
        for tail in {one.tail for one in places if one.goods not in lists and one.tail != "?"}:
            like = next((m for m in alike[tail] if _agree(stub, mentions[m].stub, mentions[m].page)), None)
            if like is not None:
                groups.union(n, like)
            elif len(alike[tail]) < MAX_COMPARED and (not tail.startswith("index.") or "=" in tail):
                alike[tail].append(n)
    products = defaultdict[Hashable, list[Mention]](list)
    for n, mention in enumerate(mentions):
        products[groups[n]].append(mention)
    variants = {address_parts(url).page for page in pages if page.own for url in page.navigation.variants}
    ranked = (sorted(own, key=_rank) for own in products.values())
    return _credible([own for own in ranked if not _is_a_variant(own, variants)])


def _sold_apart(mentions: list[Mention]) -> dict[str, dict[str, str]]:
    """Views of one address, such as its colours, that a list shows as cards with titles of their own."""
    views = defaultdict[tuple[str, str], dict[str, str]](dict)
    for page, _, stub in mentions:
        if stub.card and stub.url:
            place = address_parts(stub.url)
            views[place.goods, address_parts(page.url).language].setdefault(stub.title, place.neutral)
    return {goods: own for (goods, _), own in views.items() if len(set(own.values())) > 1}


def _is_a_variant(product: list[Mention], variants: set[str]) -> bool:
    """A page that only its product's page offers, and that offers no variants in turn, is part of that."""
    return all(
        not (one.stub.card or one.page.navigation.variants)
        and address_parts(one.page.entry.source).page in variants
        for one in product
    )


def _credible(products: list[list[Mention]]) -> list[list[Mention]]:
    """A bare page that no list shows counts only if listed products have such pages, or all are like it."""

    def is_sure(product: list[Mention]) -> bool:
        return any(o.stub.card or not o.stub.bare or o.page.entry.role == "recheck" for o in product)

    sure = [product[0] for product in products if is_sure(product)]
    usual = {address_parts(one.page.url).pattern for one in sure if one.stub.bare and not one.stub.card}
    return [
        own for own in products if not sure or is_sure(own) or address_parts(own[0].page.url).pattern in usual
    ]


def _agree(one: Stub, other: Stub, page: ShopPage) -> bool:
    is_linked = one.url and one.url in (other.url, page.url)
    both = (
        Identity(own.title, {"code": own.code} if own.code else {}, own.price, own.card)
        for own in (one, other)
    )
    return is_same_product("view" if is_linked else "ending", *both)


def _rank(one: Mention) -> tuple[object, ...]:
    url = one.page.url
    is_copy = not one.stub.card and one.stub.url not in ("", url)
    flaws = (
        one.stub.card,
        not one.stub.price,
        one.page.entry.role == "recheck",
        address_parts(url).aside,
        is_copy,
    )
    return *flaws, len(url), url, one.number


def _mentions(pages: list[ShopPage], searched: bool) -> Iterator[Mention]:
    at = {address_parts(page.entry.source).page: page for page in pages}
    listing = {address_parts(page.url).pattern for page in pages if page.navigation.stubs and not page.own}
    has_own_pages = any(page.own for page in pages)
    for page in pages:
        navigation, place = page.navigation, address_parts(page.url)
        if (searched and page.entry.role in ("start", "recheck")) or navigation.notice == "gone":
            continue
        if own := page.own:
            shown = [at.get(address_parts(url).page) for url in navigation.priced]
            is_short_list = (
                (place.number is not None or place.pattern in listing)
                and len(shown) <= SHORT_LIST
                and any(o and o is not page and o.own and o.own.price == own.price for o in shown)
            )
            if own.code or not is_short_list:
                yield Mention(page, 0, own)
        elif not searched or (page.entry.role == "results" and navigation.found):
            links, results = Counter(stub.url for stub in navigation.stubs), set(navigation.priced)
            for number, stub in enumerate(navigation.stubs):
                is_linked = stub.url and stub.url != page.url and links[stub.url] == 1
                if not stub.card or (searched and is_linked and stub.url not in results):
                    continue
                behind = at.get(address_parts(stub.url).page) if is_linked else None
                if behind and not behind.own:
                    is_gone = (
                        behind.entry.cause in MISSING or behind.navigation.notice == "gone"
                    ) and has_own_pages
                    # A tile of a category, or an article's teaser.
                    is_other = behind.entry.state == "mined" and not stub.price
                    if is_gone or is_other:
                        continue
                yield Mention(page, number, stub if is_linked else stub._replace(url=""))

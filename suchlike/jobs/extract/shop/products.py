"""Which of a shop's records are one product, and which of them speaks for it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from networkx.utils import UnionFind

from ranker.records.identity import Identity, is_same_product
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.leads import Leads, Ware
from suchlike.jobs.extract.shop.searching import SEARCH
from suchlike.store import Store
from suchlike.store.frontier import MISSING, FrontierEntry
from suchlike.store.runs import Run

# Fewer cards than three are not read as a list, and may pass for one product's page.
SHORT_LIST = 2
# Titles at one address are compared with so many others.
MAX_COMPARED = 8
_NONE = Leads()


@dataclass(frozen=True)
class ShopPage:
    entry: FrontierEntry
    leads: Leads

    @property
    def url(self) -> str:
        return self.entry.final or self.entry.source

    @property
    def own(self) -> Ware | None:
        """The product whose page this is. A search leads to one only by another address."""
        ware = next((one for one in self.leads.wares[:1] if not one.card), None)
        if ware and self.entry.role == "results":
            path, asked = urlsplit(ware.url or self.url).path, urlsplit(self.entry.source).path
            is_moved = self.url != self.entry.source and not SEARCH.search(urlsplit(self.url).path)
            return ware if is_moved or (path != asked and not SEARCH.search(path)) else None
        return ware

    @property
    def cards(self) -> list[Ware]:
        return [one for one in self.leads.wares if one.card]

    @property
    def is_list(self) -> bool:
        """Goods that a withdrawn product's page recommends do not make it one."""
        return not (self.own or self.leads.notice == "gone") and bool(self.leads.wares or self.leads.priced)


class Mention(NamedTuple):
    """The record at `number` on a page."""

    page: ShopPage
    number: int
    ware: Ware


def pages_of(store: Store, run: Run) -> list[ShopPage]:
    """In the order in which they were found."""
    stored = {
        id_: Leads(**leads | {"wares": [Ware(*one) for one in leads.get("wares", ())]})
        for id_, leads in store.navigation.scan(run.id)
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
    lists = {address_parts(page.url).goods for page in pages if page.leads.wares and not page.own}
    groups, alike, apart = UnionFind(), defaultdict[Hashable, list[int]](list), _sold_apart(mentions)
    titled = {one.ware.title: n for n, one in enumerate(mentions) if one.ware.url or not one.ware.card}
    coded = defaultdict[str, dict[str, int]](dict)
    for n, (page, _, ware) in enumerate(mentions):
        urls = [ware.url] if ware.card else [page.url, page.entry.source, ware.url]
        places = [address_parts(url) for url in urls if url]
        if places and (views := apart.get(places[0].goods)):
            own = places[0].neutral
            groups.union(n, own if own in views.values() else views.get(ware.title) or min(views.values()))
            continue
        keys: list[Hashable] = [one.goods for one in places[: 1 if ware.card else 2]]
        keys += [("code", ware.title, ware.code)] * bool(ware.code)
        if not places:
            keys.append(titled.get(ware.title, ("unlinked", ware.title, ware.code, ware.price)))
        elif not ware.card:
            keys.append(("copy", urlsplit(page.url).path, ware.title, ware.code, ware.price))
            translations = coded[ware.code] if ware.code else {}
            keys += [m for language, m in translations.items() if language != places[0].language]
            translations.setdefault(places[0].language, n)
        groups.union(n, *keys)
        # A canonical link may be wrong, and two categories may end alike, so the titles must agree too.
        for tail in {one.tail for one in places if one.goods not in lists and one.tail != "?"}:
            like = next((m for m in alike[tail] if _agree(ware, mentions[m].ware, mentions[m].page)), None)
            if like is not None:
                groups.union(n, like)
            elif len(alike[tail]) < MAX_COMPARED and (not tail.startswith("index.") or "=" in tail):
                alike[tail].append(n)
    products = defaultdict[Hashable, list[Mention]](list)
    for n, mention in enumerate(mentions):
        products[groups[n]].append(mention)
    variants = {address_parts(url).page for page in pages if page.own for url in page.leads.variants}
    ranked = (sorted(own, key=_rank) for own in products.values())
    return _credible([own for own in ranked if not _is_a_variant(own, variants)])


def _sold_apart(mentions: list[Mention]) -> dict[str, dict[str, str]]:
    """Views of one address, such as its colours, that a list shows as cards with titles of their own."""
    views = defaultdict[tuple[str, str], dict[str, str]](dict)
    for page, _, ware in mentions:
        if ware.card and ware.url:
            place = address_parts(ware.url)
            views[place.goods, address_parts(page.url).language].setdefault(ware.title, place.neutral)
    return {goods: own for (goods, _), own in views.items() if len(set(own.values())) > 1}


def _is_a_variant(product: list[Mention], variants: set[str]) -> bool:
    """A page that only its product's page offers, and that offers no variants in turn, is part of that."""
    return all(
        not (one.ware.card or one.page.leads.variants)
        and address_parts(one.page.entry.source).page in variants
        for one in product
    )


def _credible(products: list[list[Mention]]) -> list[list[Mention]]:
    """A bare page that no list shows counts only if listed products have such pages, or all are like it."""

    def is_sure(product: list[Mention]) -> bool:
        return any(o.ware.card or not o.ware.bare or o.page.entry.role == "recheck" for o in product)

    sure = [product[0] for product in products if is_sure(product)]
    usual = {address_parts(one.page.url).pattern for one in sure if one.ware.bare and not one.ware.card}
    return [
        own for own in products if not sure or is_sure(own) or address_parts(own[0].page.url).pattern in usual
    ]


def _agree(one: Ware, other: Ware, page: ShopPage) -> bool:
    is_linked = one.url and one.url in (other.url, page.url)
    both = (
        Identity(own.title, {"code": own.code} if own.code else {}, own.price, own.card)
        for own in (one, other)
    )
    return is_same_product("view" if is_linked else "ending", *both)


def _rank(one: Mention) -> tuple[object, ...]:
    url = one.page.url
    is_copy = not one.ware.card and one.ware.url not in ("", url)
    flaws = (
        one.ware.card,
        not one.ware.price,
        one.page.entry.role == "recheck",
        address_parts(url).aside,
        is_copy,
    )
    return *flaws, len(url), url, one.number


def _mentions(pages: list[ShopPage], searched: bool) -> Iterator[Mention]:
    at = {address_parts(page.entry.source).page: page for page in pages}
    listing = {address_parts(page.url).pattern for page in pages if page.leads.wares and not page.own}
    has_own_pages = any(page.own for page in pages)
    for page in pages:
        leads, place = page.leads, address_parts(page.url)
        if (searched and page.entry.role in ("start", "recheck")) or leads.notice == "gone":
            continue
        if own := page.own:
            shown = [at.get(address_parts(url).page) for url in leads.priced]
            is_short_list = (
                (place.number is not None or place.pattern in listing)
                and len(shown) <= SHORT_LIST
                and any(o and o is not page and o.own and o.own.price == own.price for o in shown)
            )
            if own.code or not is_short_list:
                yield Mention(page, 0, own)
        elif not searched or (page.entry.role == "results" and leads.found):
            links, results = Counter(ware.url for ware in leads.wares), set(leads.priced)
            for number, ware in enumerate(leads.wares):
                is_linked = ware.url and ware.url != page.url and links[ware.url] == 1
                if not ware.card or (searched and is_linked and ware.url not in results):
                    continue
                behind = at.get(address_parts(ware.url).page) if is_linked else None
                if behind and not behind.own:
                    is_gone = (
                        behind.entry.cause in MISSING or behind.leads.notice == "gone"
                    ) and has_own_pages
                    # A tile of a category, or an article's teaser.
                    is_other = behind.entry.state == "mined" and not ware.price
                    if is_gone or is_other:
                        continue
                yield Mention(page, number, ware if is_linked else ware._replace(url=""))

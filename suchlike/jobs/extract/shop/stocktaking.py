"""Which of a shop's records are one product, and which of them speaks for it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from networkx.utils import UnionFind

from suchlike.engine.collect.waves import noted_leads
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.leads import Leads, Ware
from suchlike.jobs.extract.shop.searching import SEARCH
from suchlike.store import Store
from suchlike.store.frontier import MISSING, RunPage
from suchlike.store.runs import Run

# The depth of a page says what it was asked for as.
START, PAGE, RESULTS = 0, 1, 2
# Fewer cards than three are not read as a list, and may pass for one product's page.
SHORT_LIST = 2
# Titles at one address are compared with so many others.
MAX_COMPARED = 8


@dataclass(frozen=True)
class ShopPage:
    item: RunPage
    leads: Leads

    @property
    def url(self) -> str:
        return self.item.final or self.item.source

    @property
    def own(self) -> Ware | None:
        """The product whose page this is. A search leads to one only by another address."""
        ware = next((one for one in self.leads.wares[:1] if not one.card), None)
        if ware and self.item.depth == RESULTS:
            path, asked = urlsplit(ware.url or self.url).path, urlsplit(self.item.source).path
            is_moved = self.url != self.item.source and not SEARCH.search(urlsplit(self.url).path)
            return ware if is_moved or (path != asked and not SEARCH.search(path)) else None
        return ware


class Mention(NamedTuple):
    """The record at `number` on a page."""

    page: ShopPage
    number: int
    ware: Ware


def shops_of(store: Store, run: Run) -> dict[str, list[ShopPage]]:
    """Each host's pages, wave by wave."""
    noted = {
        id_: Leads(**leads | {"wares": [Ware(*one) for one in leads.get("wares", ())]})
        for id_, leads in noted_leads(store, run.id)
    }
    shops = defaultdict[str, list[ShopPage]](list)
    for item in sorted(store.frontier.scan(run.id), key=lambda item: (item.priority, item.source)):
        page = ShopPage(item, noted.get(item.id, Leads()) if item.state == "mined" else Leads())
        shops[site_at(page.url if item.depth == START else item.source)].append(page)
    return shops


def products_of(pages: list[ShopPage], *, searched: bool) -> list[list[Mention]]:
    """The mentions of each product, with the best first."""
    mentions = list(_mentions(pages, searched))
    lists = {address_parts(page.url).goods for page in pages if page.leads.wares and not page.own}
    groups, alike = UnionFind(), defaultdict[Hashable, list[int]](list)
    titled = {one.ware.title: n for n, one in enumerate(mentions) if one.ware.url or not one.ware.card}
    for n, (page, _, ware) in enumerate(mentions):
        urls = [ware.url] if ware.card else [page.url, page.item.source, ware.url]
        places = [address_parts(url) for url in urls if url]
        keys: list[Hashable] = [one.goods for one in places[: 1 if ware.card else 2]]
        keys += [("code", ware.title, ware.code)] * bool(ware.code)
        if not places:
            keys.append(titled.get(ware.title, ("unlinked", ware.title, ware.code, ware.price)))
        elif not ware.card:
            keys.append(("copy", urlsplit(page.url).path, ware.title, ware.code, ware.price))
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
    return _credible([sorted(own, key=_rank) for own in products.values()])


def _credible(products: list[list[Mention]]) -> list[list[Mention]]:
    """A bare page that no list shows counts only if listed products have such pages, or all are like it."""

    def is_sure(product: list[Mention]) -> bool:
        return any(one.ware.card or not one.ware.bare for one in product)

    sure = [product[0] for product in products if is_sure(product)]
    usual = {address_parts(one.page.url).pattern for one in sure if one.ware.bare and not one.ware.card}
    return [
        own for own in products if not sure or is_sure(own) or address_parts(own[0].page.url).pattern in usual
    ]


def _agree(one: Ware, other: Ware, page: ShopPage) -> bool:
    words, others = set(one.title.split()), set(other.title.split())
    if one.url and one.url in (other.url, page.url):
        return 2 * len(words & others) > min(len(words), len(others))
    differ = one.code and other.code and one.code != other.code
    return not differ and (one.title in other.title or other.title in one.title)


def _rank(one: Mention) -> tuple[object, ...]:
    url = one.page.url
    is_copy = not one.ware.card and one.ware.url not in ("", url)
    return one.ware.card, not one.ware.price, address_parts(url).aside, is_copy, len(url), url, one.number


def _mentions(pages: list[ShopPage], searched: bool) -> Iterator[Mention]:
    at = {address_parts(page.item.source).page: page for page in pages}
    listing = {address_parts(page.url).pattern for page in pages if page.leads.wares and not page.own}
    has_own_pages = any(page.own for page in pages)
    for page in pages:
        leads, place = page.leads, address_parts(page.url)
        if searched and page.item.depth == START:
            continue
        if own := page.own:
            shown = [at.get(address_parts(url).page) for url in leads.priced]
            is_short_list = (
                (place.paged or place.pattern in listing)
                and len(shown) <= SHORT_LIST
                and any(o and o is not page and o.own and o.own.price == own.price for o in shown)
            )
            if own.code or not is_short_list:
                yield Mention(page, 0, own)
        elif not searched or (page.item.depth == RESULTS and leads.found):
            links, results = Counter(ware.url for ware in leads.wares), set(leads.priced)
            for number, ware in enumerate(leads.wares):
                is_linked = ware.url and ware.url != page.url and links[ware.url] == 1
                if not ware.card or (searched and is_linked and ware.url not in results):
                    continue
                behind = at.get(address_parts(ware.url).page) if is_linked else None
                if behind and not behind.own:
                    is_gone = behind.item.cause in MISSING and has_own_pages
                    # A tile of a category, or an article's teaser.
                    is_other = behind.item.state == "mined" and not ware.price
                    if is_gone or is_other:
                        continue
                yield Mention(page, number, ware if is_linked else ware._replace(url=""))

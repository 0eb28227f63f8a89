"""A shop's lists, each with all its pages, and whether it was followed to its end."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.products import ShopPage


class Break(NamedTuple):
    """Where a list was left before its end. `cause` is that of a page's failure, or one of the below."""

    url: str
    cause: str


NOT_FOLLOWED, NO_PRODUCTS, REPEATS, BUTTON, SHORT = (
    "not followed",
    "it shows no products",
    "it repeats an earlier page",
    "more is behind a button",
    "{shown} of its {stated} products are shown",
)


@dataclass
class ShopList:
    """`shown` has a key for each of its products. `unasked` are the links by which it goes on."""

    pages: list[ShopPage] = field(default_factory=list)
    shown: set[str] = field(default_factory=set)
    unasked: list[str] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)

    @property
    def url(self) -> str:
        return self.pages[0].url

    @property
    def stated(self) -> int:
        return max(page.navigation.stated for page in self.pages)


def lists_of(pages: list[ShopPage]) -> list[ShopList]:
    """Of one site's pages."""
    asked = {page.entry.source: page for page in pages}
    spelt = {address_parts(page.entry.source).page: page for page in pages}
    products = {address_parts(page.entry.source).goods for page in pages if page.own}
    lists: dict[str, ShopList] = {}
    taken: set[str] = set()
    for first in sorted((page for page in pages if page.is_list), key=_number):
        own = (
            lists.setdefault(address_parts(first.url).listing, ShopList())
            if first.entry.id not in taken
            else None
        )
        waiting = [first]
        taken.add(first.entry.id)
        while own and waiting:
            own.pages.append(page := waiting.pop(0))
            shown = set(_shown(page, products))
            if shown <= own.shown and page is not first and page.navigation.notice != "empty":
                own.breaks.append(Break(page.entry.source, REPEATS if shown else NO_PRODUCTS))
                continue
            own.shown |= shown
            for url in page.navigation.onward if shown else ():
                # Where pages count from 0, the second is spelt as the first may be.
                following = asked.get(url) or (
                    None if address_parts(url).number == 1 else spelt.get(address_parts(url).page)
                )
                if not following:
                    own.unasked += [url] * (url in page.navigation.pages)
                    own.breaks.append(Break(url, NOT_FOLLOWED))
                elif following.entry.state != "mined":
                    own.breaks.append(Break(url, following.entry.cause or NOT_FOLLOWED))
                elif following.entry.id not in taken:
                    taken.add(following.entry.id)
                    waiting.append(following)
    for own in lists.values():
        if not own.breaks and len(own.shown) < own.stated:
            own.breaks.append(Break(own.url, SHORT.format(shown=len(own.shown), stated=own.stated)))
        elif not (own.breaks or own.stated):
            own.breaks += [Break(page.url, BUTTON) for page in own.pages if page.navigation.more]
    return list(lists.values())


def _number(page: ShopPage) -> tuple[int, int]:
    return address_parts(page.url).number or 0, len(page.url)


def _shown(page: ShopPage, products: set[str]) -> Iterator[str]:
    """Cards, and where the page has more to load, the products that its scripts name."""
    for stub in page.cards:
        yield f"{stub.url} {stub.title} {stub.code} {stub.price}"
    links = {stub.url for stub in page.cards}
    scripted = (
        url for url in page.navigation.pages if page.navigation.more and address_parts(url).goods in products
    )
    yield from (url for url in (*page.navigation.priced, *scripted) if url not in links)

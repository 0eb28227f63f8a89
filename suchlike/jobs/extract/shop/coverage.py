"""The records that a reading of shops keeps, and how much of each shop that is."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from crawler.browser.setup import NEEDS_BROWSER
from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.reports import is_wrong_guess
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.browsing import Browsing, sitemaps_of
from suchlike.jobs.extract.shop.lists import NO_PRODUCTS, NOT_FOLLOWED, Break, ShopList, lists_of
from suchlike.jobs.extract.shop.products import Mention, ShopPage, by_site, products_of
from suchlike.results import ShopCoverage
from suchlike.store.frontier import MISSING

# A sitemap proves something if it has this share of the products that were found.
MAPPED_SHARE = 0.9
PROOFS = {
    "searched": "its search results were read to their end",
    "mapped": "its sitemaps ({detail} addresses) and its lists lead to no more",
    "counted": "it says that it has {detail} products",
    "listed": "each of its lists was followed to its end",
}
# These leave out products that a later run may well find.
GAPS = {
    "budget": "the page budget ran out (raise it with --budget)",
    "start": "its start page was not read ({detail})",
    "results": "a page of its search was not read ({detail})",
    "sitemap": "a sitemap was not read to its end: {detail}",
    "unread": "some pages could not be read: {detail}",
    "list": "a list was not followed to its end: {detail}",
    "unconfirmed": "{detail} products seem to be gone at once, which the next run must confirm",
}
DOUBTS = GAPS | {
    "no form": "it has no search form that uses GET, so it was not searched",
    "no product": "no page that was read shows a product",
    "closed": "some pages are closed to the crawler: {detail}",
    "given up": "some addresses were not asked for, since others like them gave nothing new: {detail}",
    "barred": "some links are marked nofollow or may change something, and were not followed: {detail}",
}
_SAYS_NOTHING = (*MISSING, OVER_BUDGET, "not HTML", "not http(s)", "bad URL")

Reason = tuple[str, str]


class Inventory(NamedTuple):
    """The mentions of each product, with first the one that is kept."""

    products: list[list[Mention]]
    shops: list[ShopCoverage]


def inventory_of(everything: list[ShopPage], *, searched: bool) -> Inventory:
    maps = {page.entry.source: page for page in everything if page.entry.role == "sitemap"}
    is_cut = any(page.entry.cause == OVER_BUDGET for page in everything)
    inventory = Inventory([], [])
    for site, pages in sorted(by_site(everything).items()):
        starts = [page for page in pages if page.entry.role == "start"]
        start, mapped = next((page for page in starts if page.entry.final), None), 0
        if start and not searched:
            browsing = Browsing(pages, start, sitemaps := sitemaps_of(start.url, maps)[0])
            products, mapped = (
                browsing.products,
                len({url for one in sitemaps for url in one.navigation.pages}),
            )
            reasons = _of_browsing(browsing, start, sitemaps, mapped)
        else:
            products = products_of(pages, searched=searched)
            reasons = (
                _of_searching(pages, products)
                if start
                else [("start", str(p.entry.cause)) for p in starts[:1]]
            )
        inventory.products.extend(products)
        if starts:
            shop = ShopCoverage(
                site, len(products), sum(one[0].stub.card for one in products), mapped, True, "", []
            )
            for reason in [*reasons, *[("budget", "")] * is_cut]:
                shop = with_reason(shop, reason)
            inventory.shops.append(shop)
    return inventory


def with_reason(shop: ShopCoverage, reason: Reason) -> ShopCoverage:
    """The first doubt takes the place of any proof."""
    name, detail = reason
    kept = [] if shop.complete and name in DOUBTS else shop.reasons
    reasons = [*kept, {"phrase": (PROOFS | DOUBTS)[name], "detail": detail}]
    why = "; ".join(one["phrase"].format(**one) for one in reasons)
    return replace(shop, complete=shop.complete and name in PROOFS, why=why, reasons=reasons)


def has_gaps(shop: ShopCoverage) -> bool:
    return any(one["phrase"] in GAPS.values() for one in shop.reasons)


def said(shop: ShopCoverage) -> str:
    listed = f" ({shop.only_listed} known only from lists)" * bool(shop.only_listed)
    verdict = "Probably all" if shop.complete else "There may be more"
    return f"{shop.site}: {shop.products} products{listed}. {verdict}: {shop.why}."


def _of_searching(pages: list[ShopPage], products: list[list[Mention]]) -> list[Reason]:
    if not (results := [page for page in pages if page.entry.role == "results"]):
        return [("no form", "")]
    if cause := next((page.entry.cause for page in results if page.entry.cause), None):
        return [("results", cause)]
    breaks = [part for one in lists_of(results) if one.pages[0].navigation.found for part in one.breaks]
    return [*_told("list", breaks), *_told("unread", _unread(pages, products))] or [("searched", "")]


def _of_browsing(shop: Browsing, start: ShopPage, sitemaps: list[ShopPage], mapped: int) -> list[Reason]:
    """A failure always leaves doubt. What was passed over does not, given a sitemap or a count."""
    lists = [one for one in shop.lists if shop.relation(one.url) == "plain" or _is_needed(one, shop)]
    breaks = [part for one in lists for part in one.breaks]
    failed = {page.entry.source: page.entry.cause for page in shop.pages if page.entry.cause}
    broken = [part for part in breaks if failed.get(part.url) not in (None, "robots.txt", OVER_BUDGET)]
    passed = [part for part in breaks if part not in broken and failed.get(part.url) != OVER_BUDGET]
    told = {part.url for part in breaks}
    unread = [
        one
        for one in _unread(shop.pages, shop.products)
        if one[0] not in told and not shop.is_covered(one[0])
    ]
    failures = [
        *_told("sitemap", list(_unfinished(sitemaps))),
        *_told("list", broken),
        *_told("unread", [one for one in (*unread, *_blank(shop, told)) if not _is_closed(one[1])]),
    ]
    skips = [
        *_told("list", passed),
        *_told("closed", [one for one in unread if _is_closed(one[1])]),
        *_told("given up", [(url, "") for url in shop.given_up()]),
        *_told("barred", [(url, "") for url in shop.barred() if url not in told]),
    ]
    count = len(shop.products)
    if not count:
        return [*failures, *skips] or [("no product", "")]
    is_enough = count >= max((one.stated for one in shop.lists), default=0)
    is_asked = shop.mapped.isdisjoint([*(url for url, _ in unread), *shop.given_up()])
    # A sitemap that has nothing beyond the lists that go on unread is out of date.
    cut = {page.entry.id for one in lists if one.breaks for page in one.pages}
    is_stale = all(any(one.page.entry.id in cut for one in own) for own in shop.products)
    if is_enough and is_asked and not is_stale and _mapped_products(shop) >= MAPPED_SHARE * count:
        return failures or [("mapped", str(mapped))]
    if is_enough and start.navigation.stated == count:
        return failures or [("counted", str(count))]
    return [*failures, *skips] or [("listed", "")]


def _is_closed(cause: str) -> bool:
    """Whether it would fail so on any day. A page of a few words passes for one built by scripts."""
    return cause in ("robots.txt", NEEDS_BROWSER) or cause.startswith("not rendered")


def _is_needed(one: ShopList, shop: Browsing) -> bool:
    """A list whose address looks like an aside counts all the same, unless a whole one has its products."""
    others = (other for other in shop.lists if other is not one and not other.breaks)
    return shop.relation(one.url) == "aside" and not any(one.shown <= other.shown for other in others)


def _mapped_products(shop: Browsing) -> int:
    goods = {address_parts(url).goods for url in shop.mapped}
    return sum(
        any(address_parts(url).goods in goods for one in own for url in _addresses(one) if url)
        for own in shop.products
    )


def _addresses(one: Mention) -> list[str]:
    return [one.stub.url] if one.stub.card else [one.stub.url, one.page.url, one.page.entry.source]


def _unread(pages: list[ShopPage], products: list[list[Mention]]) -> list[tuple[str, str]]:
    """Pages that may hide products. A card stands in for its page, unless that has stopped giving it."""
    cards = {address_parts(one.stub.url).goods for own in products for one in own if one.stub.url}
    failed = (page.entry for page in pages if page.entry.cause and page.entry.cause not in _SAYS_NOTHING)
    return [
        (entry.source, entry.cause or "")
        for entry in failed
        if not (entry.role == "sitemap" or address_parts(entry.source).aside)
        and (entry.page or address_parts(entry.source).goods not in cards)
    ]


def _blank(shop: Browsing, told: set[str]) -> Iterator[tuple[str, str]]:
    """Pages that lead nowhere and say nothing, at addresses like those of goods, are notices too."""
    usual = {address_parts(page.url).pattern for page in shop.pages if page.own or page.is_list} - {"/", "/*"}
    cards = {one.stub.url for product in shop.products for one in product}
    for page in shop.pages:
        url, navigation = page.entry.source, page.navigation
        is_blank = page.entry.state == "mined" and not (
            navigation.stubs or navigation.notice or navigation.pages or navigation.barred
        )
        if is_blank and address_parts(url).pattern in usual and url not in told and url not in cards:
            yield url, NO_PRODUCTS


def _unfinished(sitemaps: list[ShopPage]) -> Iterator[tuple[str, str]]:
    """An address that was only guessed need have no sitemap."""
    asked = {page.entry.source for page in sitemaps}
    for page in sitemaps:
        entry, navigation = page.entry, page.navigation
        is_guess = entry.depth == 0 and not (navigation.pages or navigation.sitemaps)
        if entry.cause and not (is_wrong_guess(entry) or (is_guess and entry.cause == "robots.txt")):
            yield entry.source, entry.cause
        elif not (navigation.whole or is_guess):
            yield entry.source, "cut short, or not a sitemap"
        yield from ((url, NOT_FOLLOWED) for url in navigation.sitemaps if url not in asked)


def _told(name: str, pages: list[tuple[str, str]] | list[Break]) -> list[Reason]:
    """The first address with the commonest cause, and how many more there are."""
    if not (causes := dict(pages)):
        return []
    ((cause, _),) = Counter(causes.values()).most_common(1)
    url = min(url for url in causes if causes[url] == cause)
    return [(name, url + f" ({cause})" * bool(cause) + f" +{len(causes) - 1}" * (len(causes) > 1))]

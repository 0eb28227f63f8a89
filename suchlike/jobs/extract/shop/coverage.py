"""The records that a reading of shops keeps, and how much of each shop that is."""

from collections import defaultdict
from collections.abc import Iterator, Set

from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.reports import is_wrong_guess, retried
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.steering import sitemaps_of
from suchlike.jobs.extract.shop.stocktaking import RESULTS, START, ShopPage, products_of, shops_of
from suchlike.results import ShopCoverage
from suchlike.store import Store
from suchlike.store.frontier import LACKS_DATA, entry_id
from suchlike.store.runs import Run

# How far back a concept's last answer is sought.
RUNS_SEARCHED = 10
VERDICTS = {
    "budget": "the page budget ran out (raise it with --budget)",
    "start": "its start page was not read ({detail})",
    "no form": "it has no search form that uses GET, so it was not searched",
    "results": "a page of its search was not read ({detail})",
    "no product": "no page that was read shows a product",
    "unread": "{detail} of its pages could not be read",
    "searched": "its search results were read to their end",
    "mapped": "its sitemaps ({detail} addresses) and its lists lead to no more",
    "listed": "its lists lead to no more, and it has no sitemap",
}


def take_stock(store: Store, run: Run) -> tuple[dict[str, list[int]], list[ShopCoverage]]:
    """The numbers of the records to keep, by the id of their page's findings, and each shop's coverage."""
    kept, coverages = defaultdict[str, list[int]](list), []
    shops, searched = shops_of(store, run), bool(run.spec["queries"])
    maps = {page.item.source: page for pages in shops.values() for page in pages if page.item.is_sitemap}
    passing = {*retried(store, run.id)["cause"].values, LACKS_DATA}
    is_cut = bool(store.frontier.count(run.id, state="failed", cause=OVER_BUDGET))
    for site, pages in sorted(shops.items()):
        products = products_of(pages, searched=searched)
        for best, *_ in products:
            kept[entry_id(run.id, best.page.leads.key)].append(best.number)
        if not (start := next((page for page in pages if page.item.depth == START), None)):
            continue
        cards = {address_parts(one.ware.url).goods for own in products for one in own if one.ware.url}
        failed = (page for page in pages if page.item.cause in passing and _may_hide_products(page))
        unread = sum(address_parts(page.url).goods not in cards for page in failed)
        mapped = len({url for one in sitemaps_of(start.url, maps)[0] for url in one.leads.pages})
        doubts = list(_doubts(pages, start, searched, len(products), unread))
        doubts += [("budget", "")] * is_cut
        ended = ("searched", "") if searched else ("mapped", str(mapped)) if mapped else ("listed", "")
        reasons = [{"phrase": VERDICTS[name], "detail": detail} for name, detail in doubts or [ended]]
        why = "; ".join(one["phrase"].format(**one) for one in reasons)
        only_listed = sum(best.ware.card for best, *_ in products)
        coverages.append(ShopCoverage(site, len(products), only_listed, mapped, not doubts, why, reasons))
    return kept, coverages


def _may_hide_products(page: ShopPage) -> bool:
    return not (is_wrong_guess(page.item) or address_parts(page.url).aside)


def withdrawn(store: Store, run: Run, shops: list[ShopCoverage], present: Set[str]) -> Iterator[str]:
    """Where the concept's last answer had products of wholly read shops, other than the `present` pages."""
    whole = {shop.site for shop in shops if shop.complete and not run.spec["queries"]}
    runs = store.runs.newest(limit=RUNS_SEARCHED, concept=run.concept) if run.concept and whole else []
    if last := next((one for one in runs if one.answer and one.created < run.created), None):
        for row in store.rows.scan(last, only_accepted=True):
            if row["site"] in whole and row["text"] is None and row["source"] not in present:
                yield row["source"]


def _doubts(
    pages: list[ShopPage], start: ShopPage, searched: bool, count: int, unread: int
) -> Iterator[tuple[str, str]]:
    results = [page for page in pages if page.item.depth == RESULTS]
    if not start.item.final:
        yield "start", str(start.item.cause)
    elif searched and not results:
        yield "no form", ""
    elif cause := next((page.item.cause for page in results if page.item.cause), None):
        yield "results", cause
    elif not (searched or count):
        yield "no product", ""
    elif unread:
        yield "unread", str(unread)


def said(shop: ShopCoverage) -> str:
    listed = f" ({shop.only_listed} known only from lists)" * bool(shop.only_listed)
    verdict = "Probably all" if shop.complete else "There may be more"
    return f"{shop.site}: {shop.products} products{listed}. {verdict}: {shop.why}."

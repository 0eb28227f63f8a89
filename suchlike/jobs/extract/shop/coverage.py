"""The records that a reading of shops keeps, and how much of each shop that is."""

from collections import defaultdict
from collections.abc import Iterator, Set

from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.reports import retried
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.steering import sitemaps_of
from suchlike.jobs.extract.shop.stocktaking import RESULTS, START, ShopPage, products_of, shops_of
from suchlike.results import ShopCoverage
from suchlike.store import Store
from suchlike.store.frontier import entry_id
from suchlike.store.runs import Run

# How far back a concept's last answer is sought.
RUNS_SEARCHED = 10


def take_stock(store: Store, run: Run) -> tuple[dict[str, list[int]], list[ShopCoverage]]:
    """The numbers of the records to keep, by the id of their page's findings, and each shop's coverage."""
    kept, coverages = defaultdict[str, list[int]](list), []
    shops, searched = shops_of(store, run), bool(run.spec["queries"])
    maps = {page.item.source: page for pages in shops.values() for page in pages if page.item.is_sitemap}
    passing = set(retried(store, run.id)["cause"].values)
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
        doubts += ["the page budget ran out (raise it with --budget)"] * is_cut
        if doubts:
            why = "; ".join(doubts)
        elif searched:
            why = "its search results were read to their end"
        else:
            sources = f"its sitemaps ({mapped} addresses) and its lists" if mapped else "its lists"
            why = f"{sources} lead to no more" + ", and it has no sitemap" * (not mapped)
        only_listed = sum(best.ware.card for best, *_ in products)
        coverages.append(ShopCoverage(site, len(products), only_listed, mapped, not doubts, why))
    return kept, coverages


def _may_hide_products(page: ShopPage) -> bool:
    """Many servers refuse a sitemap that they lack."""
    is_guess = page.item.depth == -1 and page.item.cause in ("HTTP 401", "HTTP 403")
    return not (is_guess or address_parts(page.url).aside)


def withdrawn(store: Store, run: Run, shops: list[ShopCoverage], present: Set[str]) -> Iterator[str]:
    """Where the concept's last answer had products of wholly read shops, other than the `present` pages."""
    whole = {shop.site for shop in shops if shop.complete and not run.spec["queries"]}
    runs = store.runs.newest(limit=RUNS_SEARCHED, concept=run.concept) if run.concept and whole else []
    if last := next((one for one in runs if one.answer and one.created < run.created), None):
        for row in store.rows.scan(last, only_accepted=True):
            if row["site"] in whole and row["text"] is None and row["source"] not in present:
                yield row["source"]


def _doubts(pages: list[ShopPage], start: ShopPage, searched: bool, count: int, unread: int) -> Iterator[str]:
    results = [page for page in pages if page.item.depth == RESULTS]
    if not start.item.final:
        yield f"its start page was not read ({start.item.cause})"
    elif searched and not results:
        yield "it has no search form that uses GET, so it was not searched"
    elif cause := next((page.item.cause for page in results if page.item.cause), None):
        yield f"a page of its search was not read ({cause})"
    elif not (searched or count):
        yield "no page that was read shows a product"
    elif unread:
        yield f"{unread} of its pages could not be read"


def said(shop: ShopCoverage) -> str:
    listed = f" ({shop.only_listed} known only from lists)" * bool(shop.only_listed)
    verdict = "Probably all" if shop.complete else "There may be more"
    return f"{shop.site}: {shop.products} products{listed}. {verdict}: {shop.why}."

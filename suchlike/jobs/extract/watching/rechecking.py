"""Before a run is gathered: asking for the known offers that it missed, and failing blank pages."""

import time
from collections.abc import Iterator

from crawler.urls import host, without_session
from extractor.names import fold
from ranker.records.sightings import Sighting
from suchlike.engine.collect.arrivals import failure_for_now
from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.reports import is_wrong_guess
from suchlike.jobs.extract.shop.addresses import address_parts, in_language, site_at
from suchlike.jobs.extract.shop.products import ShopPage
from suchlike.jobs.extract.sightings import listing_of
from suchlike.jobs.extract.watching.watch import Verdict, Watch
from suchlike.store.frontier import MISSING
from suchlike.store.links import Link
from suchlike.store.visits import Visit

WENT_BLANK = "no longer shows its products"
DAY = 24 * 3600
# A list that has been blank for so long has become another kind of page.
BLANK_SECONDS = 14 * DAY
# A product may come back where nothing links to it. So the latest to have gone are asked for, for so long:
# this many, or this share of the run's pages.
GONE_SECONDS, MIN_GONE, GONE_SHARE = 30 * DAY, 10, 0.05
# A run that follows no links asks for as many pages as its lists have cards, or this many.
MIN_RECHECKS = 50


def rechecks(watch: Watch) -> list[Link]:
    """What the catalogue knows and the run has not asked for, with the most needed first."""
    request, causes = (
        watch.request,
        {page.entry.cause for page in watch.pages if page.entry.role == "recheck"},
    )
    if OVER_BUDGET in causes or (causes and not (request.site or request.follow)):
        return []
    missed, lately = list(_missed(watch)), time.time() - GONE_SECONDS
    missed.sort(key=lambda pair: pair[0].seen)
    live = [url for offer, url in missed if not offer.gone or offer.address in watch.carded]
    gone = sorted(
        ((one.absences[-1][0], url) for one, url in missed if one.gone and one.absences), reverse=True
    )
    asked = sum(
        one.gone and watch.at[one.address].entry.role == "recheck" for one in watch.asked_for.values()
    )
    most = max(0, max(MIN_GONE, int(GONE_SHARE * len(watch.pages))) - asked)
    urls = list(dict.fromkeys([*live, *(url for since, url in gone[:most] if since > lately)]))
    if not (request.site or request.follow):
        urls = urls[: max(MIN_RECHECKS, len(watch.carded))]
    unknown = watch.store.frontier.unknown(watch.run.id, urls)
    return [Link(url, "recheck", priority=number) for number, url in enumerate(unknown)]


def _missed(watch: Watch) -> Iterator[tuple[Sighting, str]]:
    """Each with the page that would show it. Saved pages never lead to the web."""
    fetched = [page for page in watch.pages if page.entry.origin != "file"]
    sites = {site_at(url) for page in fetched for url in (page.url, page.entry.source) if host(url)}
    asked = {address_parts(page.entry.source).neutral for page in fetched if host(page.entry.source)}
    shown = {
        (watch.address(url), one.title, one.code)
        for page in fetched
        if (one := page.own)
        for url in (page.url, one.url)
    }
    listings = {listing_of(watch.pack, url) for page in fetched for url in (page.url, page.entry.source)}
    starts = (page for page in fetched if page.entry.role == "start" and page.entry.final)
    languages = {site_at(page.url): address_parts(page.url).language for page in starts}
    for offer in watch.offers():
        url, title = offer.own_url, fold(str(offer.fields.get(watch.pack.title, "")))
        if offer.listed and not (url and offer.address == watch.address(url)):
            url = None if offer.gone or listing_of(watch.pack, offer.source) in listings else offer.source
        if not (url and host(url) and site_at(url) in sites):
            continue
        if page := watch.at.get(offer.address):
            # The shop may only have given up a language.
            is_dropped = page.entry.role == "recheck" and page.entry.cause in MISSING and not offer.gone
            yield from (
                [(offer, in_language(url, languages[offer.site]))]
                if is_dropped and offer.site in languages
                else ()
            )
            continue
        codes = (
            offer.fields.get(name or "") for name in (watch.pack.identifier, *watch.pack.of_kind("code"))
        )
        code = str(next(filter(None, codes), ""))
        is_shown = any((address, title, code) in shown for address in (*offer.addresses, offer.canonical))
        is_card_enough = not watch.reads_shops and (offer.listed or offer.state == "offered")
        is_carded = is_card_enough and not watch.carded.isdisjoint(offer.addresses)
        if not (is_shown or is_carded or address_parts(url).neutral in asked):
            yield offer, without_session(url)


def fail_blank_pages(watch: Watch) -> None:
    """A page that gave products and now gives none has failed, whatever its status."""
    store = watch.store
    blank = {
        watch.at[address].entry.id: watch.at[address]
        for address, offer in watch.asked_for.items()
        if not (offer.listed or offer.gone) and watch.verdict(offer) is Verdict.BLANK
    }
    empty = [page for page in watch.pages if is_empty(watch, page)]
    visits = store.visits.of(watch.address(page.entry.source) for page in empty)
    blank |= {
        page.entry.id: page
        for page in empty
        if (visit := visits.get(watch.address(page.entry.source))) and _is_lost(page, visit)
    }
    for state in ("mined", "failed"):
        own = (page.entry for page in blank.values() if page.entry.state == state)
        store.frontier.change(state, {entry.id: failure_for_now(store, entry, WENT_BLANK) for entry in own})
    emptied = (page for page in blank.values() if page.navigation.notice == "empty")
    store.visits.save(
        [Visit(watch.address(page.entry.source), suspected=page.entry.seen or 0) for page in emptied]
    )


def is_empty(watch: Watch, page: ShopPage) -> bool:
    """Whether it arrived, and has nothing of what a list or a sitemap gives."""
    entry, navigation = page.entry, page.navigation
    if entry.role == "sitemap":
        is_refused = is_wrong_guess(entry) and entry.cause not in MISSING
        return is_refused or (
            entry.state == "mined" and not (navigation.pages or navigation.sitemaps or navigation.whole)
        )
    return entry.state == "mined" and not (page.is_list or watch.shows_product(page))


def _is_lost(page: ShopPage, visit: Visit) -> bool:
    """A list that says in words that it is empty is believed the second time, and a missing page at once."""
    seen = page.entry.seen or 0
    is_believed = page.navigation.notice == "empty" and visit.gave < visit.suspected < seen
    return max(0, seen - BLANK_SECONDS) < visit.gave < seen and not (
        is_believed or page.navigation.notice == "gone"
    )

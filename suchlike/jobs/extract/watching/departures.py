"""What a run proves, or only suspects, of the offers that it did not find. Not seen is never gone."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from crawler.browser.setup import NEEDS_BROWSER
from crawler.urls import host
from ranker.records.sightings import Sighting
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.lists import lists_of
from suchlike.jobs.extract.shop.products import ShopPage
from suchlike.jobs.extract.sightings import listing_of
from suchlike.jobs.extract.watching.watch import Verdict, Watch
from suchlike.store.frontier import MISSING
from suchlike.store.visits import Visit

# So many of a site's offers, and such a share, going at once point at an outage or a relaunch.
MANY, MANY_SHARE = 3, 0.2
# After these, asking again would give no product either.
_NEVER_READ = ("robots.txt", "not HTML", "not http(s)", "bad URL", NEEDS_BROWSER)


class Absence(NamedTuple):
    """One that is not `sure` needs a second, with no sighting between."""

    offer: Sighting
    time: float
    sure: bool


class Departures(NamedTuple):
    """`unconfirmed` counts each site's offers that are only suspected because so many went at once."""

    visits: list[Visit]
    unconfirmed: Counter[str]


def departures(
    watch: Watch, offers: list[Sighting], sighted: Set[str], sizes: Mapping[str, int]
) -> Departures:
    """`sighted` are the addresses at which the run found offers, and `sizes` how many each site gave."""
    ends = _read_lists(watch)
    absences = [one for offer in offers if (one := _absence(watch, offer, sighted, ends))]
    known = watch.store.visits.of(one.offer.address for one in absences)

    def is_second(one: Absence) -> bool:
        visit = known.get(one.offer.address)
        return one.offer.gone or (visit is not None and one.offer.seen < visit.suspected < one.time)

    fresh = Counter(one.offer.site for one in absences if one.sure and not is_second(one))
    # Cards that lead nowhere count too, whether or not their offers are known.
    dead = Counter(
        _site(watch.at[one]) for one in watch.carded & watch.at.keys() if watch.at[one].entry.cause in MISSING
    )
    unconfirmed = Counter(
        {s: n for s, n in fresh.items() if max(n, dead[s]) >= max(MANY, MANY_SHARE * (n + sizes.get(s, 0)))}
    )
    visits = [
        Visit(one.offer.address, missing=one.time)
        if is_second(one) or (one.sure and one.offer.site not in unconfirmed)
        else Visit(one.offer.address, suspected=one.time)
        for one in absences
    ]
    return Departures([*visits, *_other_visits(watch, dead)], unconfirmed)


def _time_of(watch: Watch, page: ShopPage) -> float:
    """A list that has the card of a missing page is out of date, whichever of the two was read first."""
    is_carded = watch.address(page.entry.source) in watch.carded and page.entry.origin != "file"
    return math.nextafter(watch.last_seen, math.inf) if is_carded else page.entry.seen or 0.0


def _absence(watch: Watch, offer: Sighting, sighted: Set[str], ends: Mapping[str, float]) -> Absence | None:
    verdict, page = watch.verdict(offer), watch.at.get(offer.address)
    if page and verdict in (Verdict.GONE, Verdict.ELSEWHERE):
        seen = (page.entry.seen or 0.0) if watch.shows_product(page) else _time_of(watch, page)
        # An address that leads to a page which shows it is only another spelling.
        is_shown = watch.address(page.url) in offer.addresses and watch.shows_product(page)
        return Absence(offer, seen, verdict is Verdict.GONE) if seen > offer.seen and not is_shown else None
    has_page = not offer.listed or (
        page and verdict is not Verdict.BLANK and page.entry.cause not in _NEVER_READ
    )
    if offer.gone or has_page or not sighted.isdisjoint(offer.addresses) or offer.address in watch.carded:
        return None
    seen = ends.get(listing_of(watch.pack, offer.source), 0.0)
    return Absence(offer, seen, sure=False) if seen > offer.seen else None


def _read_lists(watch: Watch) -> dict[str, float]:
    """When each list was read that was read properly: to its end, now, and with no other list unread."""
    pack, ends = watch.pack, {}
    failing = {site_at(page.entry.source) for page in watch.pages if _may_be_a_list(watch, page)}
    giving = {_site(page) for page in watch.pages if page.cards}
    linked = {url for page in watch.pages if page.entry.role != "sitemap" for url in page.navigation.pages}
    for page in watch.pages:
        # A list that the shop has taken down, or emptied, while its others are in order.
        is_missing = (
            page.entry.role == "recheck"
            and page.entry.source not in linked
            and (page.entry.cause in MISSING or page.navigation.notice == "gone")
        )
        is_empty = page.navigation.notice == "empty" and not page.is_list
        if (is_missing or is_empty) and _site(page) in giving - failing and _is_first(page):
            ends[listing_of(pack, page.entry.source)] = page.entry.seen or 0.0
    on_the_web = [page for page in watch.pages if host(page.url) and site_at(page.url) not in failing]
    broken = set()
    for one in lists_of(on_the_web):
        is_stale = any(
            p.entry.origin == "reused" and (p.entry.seen or 0) < watch.run.created for p in one.pages
        )
        keys = {listing_of(pack, url) for page in one.pages for url in (page.url, page.entry.source)}
        if one.breaks or is_stale or not any(page.cards for page in one.pages):
            broken |= keys
        else:
            ends |= dict.fromkeys(keys, min(page.entry.seen or 0.0 for page in one.pages))
    for page in watch.lists:
        navigation = page.navigation
        if (
            not host(page.url)
            and page.cards
            and not (navigation.onward or navigation.more or navigation.stated > len(page.cards))
        ):
            ends[listing_of(pack, page.url)] = page.entry.seen or 0.0
    return {key: seen for key, seen in ends.items() if key not in broken}


def _site(page: ShopPage) -> str:
    return site_at(page.url) if host(page.url) else page.entry.host


def _is_first(page: ShopPage) -> bool:
    return page.entry.role == "recheck" or not host(page.url) or address_parts(page.url).number is None


def _may_be_a_list(watch: Watch, page: ShopPage) -> bool:
    """Whether it failed, and an offer may have moved to it."""
    entry, address = page.entry, watch.address(page.entry.source)
    if entry.state == "mined" or entry.role == "sitemap" or not host(entry.source):
        return False
    is_a_product = address in watch.carded or address in watch.asked_for
    return not (is_a_product or entry.cause in (*MISSING, *_NEVER_READ[:-1]))


def _other_visits(watch: Watch, dead: Counter[str]) -> Iterator[Visit]:
    """What lists and sitemaps gave. And missing pages of no known offer, since one may yet be read from an
    older copy.
    """
    for address, page in watch.at.items():
        entry = page.entry
        if (page.is_list and page.cards) or (
            entry.role == "sitemap" and (page.navigation.pages or page.navigation.sitemaps)
        ):
            yield from [Visit(address, gave=entry.seen or 0.0)] * (address not in watch.asked_for)
        elif entry.cause in MISSING and address not in watch.asked_for and entry.role != "sitemap":
            is_doubtful = address in watch.carded and (
                _site(page) not in watch.selling or dead[_site(page)] >= MANY
            )
            yield from [Visit(address, missing=_time_of(watch, page))] * (not is_doubtful)

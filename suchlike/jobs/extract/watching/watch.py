"""The offers that a run answers for, and what its pages say of each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain
from urllib.parse import urlsplit

from crawler.urls import host
from ranker.records.sightings import Sighting
from suchlike.jobs.catalogue.offers import address_of, offers_at
from suchlike.jobs.extract.reading import compiled_pack
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.navigation import Navigation
from suchlike.jobs.extract.shop.products import ShopPage, pages_of
from suchlike.jobs.extract.sightings import listing_of
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.database import batched
from suchlike.store.frontier import MISSING
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest

# A page that stands before others may recommend goods, and is no list.
_GATE = re.compile(
    r"(?:log-?[io]n|sign[-_]?in|auth|account|password|age|verif[a-z]+|consent|challenge|captcha)"
    r"(?:[-_]?(?:gate|check|verif[a-z]+))?(?:\.\w+)?"
)
_WAY_BACK = re.compile(r"(?:^|&)\w*(?:next|return|redirect|back|continue)\w*=")
_HOME = re.compile(r"(?:/(?:index|default|home)(?:\.\w+)?)?")


class Verdict(Enum):
    """What an offer's own address said. Only the last two count against it."""

    UNREAD = auto()
    SHOWN = auto()
    # It was read, and gave neither a product nor a reason.
    BLANK = auto()
    # It leads to another product or another page of the shop, or to a list while a card still leads to it.
    ELSEWHERE = auto()
    GONE = auto()


def crawl_of(request: ExtractRequest, site: str) -> str:
    """The same for each run that follows links on this site from the same pages."""
    return digest(*sorted(url for url in request.urls if site_at(url) == site), site, str(request.follow))


class Watch:
    """`pages` are the run's, and `at` has the newest of them for each address that was asked for."""

    def __init__(self, store: Store, run: Run) -> None:
        self.store, self.run, self.request = store, run, ExtractRequest.of(run)
        self.pack = compiled_pack(self.request.pack).pack
        self.pages = list(self._as_last_known(pages_of(store, run)))
        by_age = sorted(self.pages, key=lambda page: page.entry.seen or 0)
        self.last_seen = max((page.entry.seen or 0.0 for page in self.pages), default=0.0)
        self.at = {self.address(url): page for page in by_age for url in _spellings(page)}

    def address(self, url: str) -> str:
        return address_of(self.pack.name, url)

    def _as_last_known(self, pages: list[ShopPage]) -> Iterator[ShopPage]:
        """A page that said its offer was gone says so until it is read again, so no card brings it back."""
        for some in batched(pages):
            failed = (self.address(page.entry.source) for page in some if page.entry.state == "failed")
            offers = offers_at(self.store.catalogue, failed).items()
            gone = {at for at, one in offers if one.gone and not one.listed and one.address == at}
            for page in some:
                is_gone = gone and page.entry.state == "failed" and self.address(page.entry.source) in gone
                yield replace(page, navigation=Navigation(notice="gone")) if is_gone else page

    @property
    def reads_shops(self) -> bool:
        return self.request.site and not self.request.queries

    def shows_product(self, page: ShopPage) -> bool:
        """Outside the reading of a shop, a product's own page has no navigation."""
        return bool(page.own) or (
            page.entry.state == "mined" and not (page.navigation.key or page.entry.role == "sitemap")
        )

    @cached_property
    def lists(self) -> list[ShopPage]:
        return [page for page in self.pages if page.is_list or page.navigation.notice == "empty"]

    @cached_property
    def carded(self) -> set[str]:
        """The addresses that cards lead to."""
        return {self.address(one.url) for page in self.lists for one in page.cards if one.url}

    @cached_property
    def _linked(self) -> set[str]:
        """The addresses that were asked for in their own right, and not as a known offer's."""
        return {self.address(page.entry.source) for page in self.pages if page.entry.role != "recheck"}

    @cached_property
    def selling(self) -> set[str]:
        """The sites on which a product's own page was read."""
        return {site_at(page.url) for page in self.pages if host(page.url) and self.shows_product(page)}

    @cached_property
    def asked_for(self) -> dict[str, Sighting]:
        """The offers whose own address was asked for and did not simply show them, by that address."""
        odd = (
            address
            for address, page in self.at.items()
            if not (self.shows_product(page) and address == self.address(page.url))
            and page.entry.role != "sitemap"
        )
        found = (pair for some in batched(odd) for pair in offers_at(self.store.catalogue, some).items())
        return {address: offer for address, offer in found if offer.address == address}

    def offers(self) -> Iterator[Sighting]:
        """Each once: all of a shop that is read, or else those of the run's lists, links and addresses."""
        done = set()
        for offer in chain(self.asked_for.values(), self._of_shops(), self._of_lists(), self._of_stale_cards):
            if offer.id not in done:
                done.add(offer.id)
                yield offer

    def verdict(self, offer: Sighting) -> Verdict:
        if not (page := self.at.get(offer.address)):
            return Verdict.UNREAD
        # Only the page that has shown it, or one like those that show others, is known to be its own.
        is_trusted = not offer.listed or offer.site in self.selling
        if page.entry.cause in MISSING or page.navigation.notice == "gone":
            return Verdict.GONE if is_trusted else Verdict.BLANK
        if page.entry.state != "mined":
            return Verdict.UNREAD
        is_moved = self.address(page.url) not in (offer.address, self.address(_spellings(page)[1]))
        if self.shows_product(page):
            return Verdict.ELSEWHERE if is_moved else Verdict.SHOWN
        is_carded = offer.address in self.carded
        if not (is_moved and host(page.url)) or (is_carded and offer.listed) or _is_a_gate(page):
            return Verdict.BLANK
        there = address_parts(page.url)
        if there.neutral == address_parts(page.entry.source).neutral:
            return Verdict.BLANK
        behind = filter(None, (self.at.get(self.address(url)) for url in page.navigation.priced))
        if page.cards or page.navigation.notice == "empty" or any(map(self.shows_product, behind)):
            if not is_trusted:
                return Verdict.BLANK
            return Verdict.ELSEWHERE if is_carded else Verdict.GONE
        is_home = _HOME.fullmatch(there.path) and not (there.path and there.query)
        is_the_shops = is_home or self.address(page.url) in self._linked
        return Verdict.ELSEWHERE if is_the_shops and offer.site in self.selling else Verdict.BLANK

    def _of_shops(self) -> Iterator[Sighting]:
        if not (self.reads_shops or self.request.follow):
            return
        starts = [page for page in self.pages if page.entry.role == "start" and page.entry.origin != "file"]
        # One who names a language asks for that part of the shop.
        named = all(address_parts(page.entry.source).language for page in starts)
        languages = {
            "",
            *(address_parts(url).language for page in starts for url in (page.url, page.entry.source)),
        }
        for site in sorted({site_at(url) for page in starts for url in (page.url, page.entry.source)}):
            for offer in _sightings(self.store.catalogue.of_site(self.pack.name, site)):
                if not self.reads_shops:
                    yield from [offer] * (crawl_of(self.request, site) in offer.starts)
                elif host(offer.source) and (not named or address_parts(offer.source).language in languages):
                    yield offer

    @cached_property
    def _of_stale_cards(self) -> list[Sighting]:
        found = (offers_at(self.store.catalogue, some) for some in batched(self.carded - self.at.keys()))
        return [one for own in found for one in own.values() if one.gone and not one.listed]

    def _of_lists(self) -> Iterator[Sighting]:
        follows = self.request.site or self.request.follow
        urls = {
            url
            for page in (*self.lists, *(one for one in self.pages if follows and one.entry.state == "failed"))
            if page.entry.role != "recheck" and self.address(page.entry.source) not in self.asked_for
            for url in (page.url, page.entry.source)
        }
        for some in batched(() if self.reads_shops else sorted(urls), 20):
            # Offers of store format 2 name a list's page, and not the list.
            keys = {key for url in some for key in (listing_of(self.pack, url), self.address(url))}
            yield from _sightings(self.store.catalogue.offers("listing", keys))


def _is_a_gate(page: ShopPage) -> bool:
    """By the name of the page that a redirect led to, or since it is to lead back afterwards."""
    steps = address_parts(page.url).path.lower().strip("/").split("/")
    return any(map(_GATE.fullmatch, (steps[0], steps[-1]))) or bool(
        _WAY_BACK.search(urlsplit(page.url).query.lower())
    )


def _spellings(page: ShopPage) -> tuple[str, str, str]:
    """Where it led, and what was asked for, without its fragment and with it."""
    source = page.entry.source
    return page.url, source.partition("#")[0] if host(source) else source, source


def _sightings(offers: Iterable[StoredOffer]) -> Iterator[Sighting]:
    return (Sighting(**offer.data) for offer in offers)

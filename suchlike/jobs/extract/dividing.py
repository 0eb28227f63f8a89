"""Dividing a gathering into parts.

One process does it, and holds a short head of each page but no records.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import accumulate, chain, groupby
from math import ceil
from typing import NamedTuple

from networkx.utils import UnionFind

from crawler.urls import host, normalised
from extractor.records.pack import ANY
from suchlike.jobs.catalogue.offers import offers_at
from suchlike.jobs.extract.records import stored_pages
from suchlike.jobs.extract.shop.addresses import address_parts, site_at
from suchlike.jobs.extract.shop.coverage import Inventory, inventory_of
from suchlike.jobs.extract.shop.navigation import Stub, stub_of
from suchlike.jobs.extract.sightings import claims_of, listing_of
from suchlike.jobs.extract.watching.watch import Watch
from suchlike.results import ShopCoverage
from suchlike.store.frontier import entry_id
from suchlike.store.serialisation import digest

# A site's template is learnt from this many of its pages, chosen by a hash of their addresses.
SAMPLE = 200

# For each page, the numbers of some of its records, each with the list that has it.
Kept = dict[str, list[tuple[int, str | None]]]


class Head(NamedTuple):
    """`address` is the `source` as it is for every visitor, and `id` that of the page's findings.

    Pages with one of their `likenesses` in common show one product. By its `claims`, its sightings may meet
    others.
    """

    source: str
    seen: float
    id: str
    site: str
    address: str
    is_list: bool
    records: int
    asked: str
    likenesses: list[str]
    claims: tuple[str, ...]


@dataclass
class Part:
    """Pages whose records one task writes.

    `first_rows` has each one's place in the answer, or None if a newer version of it is there. The `sample`
    teaches their sites' templates. Of a shop's pages only some records are `kept`, each with a list that has
    it. Addresses that may lead to one offer have one of them as their leader.
    """

    first_rows: dict[str, int | None] = field(default_factory=dict)
    sample: list[str] = field(default_factory=list)
    kept: Kept = field(default_factory=dict)
    leaders: dict[str, str] = field(default_factory=dict)


@dataclass
class Division:
    """`copies` gives the address that is kept for each page that repeats a product."""

    copies: dict[str, str]
    shops: list[ShopCoverage]


def divide(watch: Watch, size: int) -> tuple[Division, list[Part]]:
    """Into parts of about `size` records."""
    heads, leaders = _survey(watch)
    if watch.request.site:
        inventory = inventory_of(watch.pages, searched=bool(watch.request.queries))
        (kept, counts), shops = _kept_of_shops(watch, inventory, heads), inventory.shops
        copies = {
            watch.address(one.page.url): watch.address(best.page.url)
            for best, *others in inventory.products
            for one in others
            if not one.stub.card
        }
    else:
        kept, shops, copies = {}, [], dict(_copies(watch, heads))
        heads, counts = _kept_of_pages(watch, heads, copies)
    first_rows = dict(zip(counts, accumulate(counts.values(), initial=0), strict=False))
    total, done = sum(head.records for head in heads), 0
    parts = [Part() for _ in range(max(1, ceil(total / size)))]
    for _, group in groupby(sorted(heads, key=lambda head: head.site), key=lambda head: head.site):
        own, spread = list(group), set()
        for head in own:
            spread.add(number := done * len(parts) // total)
            part = parts[number]
            part.first_rows[head.id] = first_rows.get(head.id)
            part.kept |= {head.id: kept[head.id]} if head.id in kept else {}
            part.leaders |= {address: leaders[address] for address in head.claims if address in leaders}
            done += head.records
        single = (head for head in own if not head.is_list)
        sample = [head.id for head in nsmallest(SAMPLE, single, key=lambda head: digest(head.source))]
        for number in spread:
            parts[number].sample += sample
    return Division(copies, shops), parts


def _survey(watch: Watch) -> tuple[list[Head], dict[str, str]]:
    """Each page's head, and the leaders. Of addresses that may lead to one offer, the smallest leads."""
    store, pack, heads, groups = watch.store, watch.pack, [], UnionFind()
    is_catalogued = watch.request.pack != ANY
    for id_, page in stored_pages(store, store.findings.ids(watch.run.id)):
        is_list, claims = (
            page.drafts[0].text is not None,
            list(claims_of(pack, page) if is_catalogued else ()),
        )
        is_compared = is_catalogued and not (is_list or watch.request.site)
        likenesses = likenesses_of(stub_of(pack, page.drafts[0]), page.source) if is_compared else []
        head = page.source, page.seen, id_, page.site, normalised(page.source), is_list, len(page.drafts)
        heads.append(Head(*head, page.asked, likenesses, tuple(chain(*claims))))
        for linked in (own for own in claims if len(own) > 1):
            groups.union(*linked)
    for alias in store.catalogue.aliases({address for head in heads for address in head.claims}).items():
        groups.union(*alias)
    leaders = ((min(group), group) for group in groups.to_sets())
    return sorted(heads), {address: leader for leader, group in leaders for address in group - {leader}}


def _kept_of_pages(
    watch: Watch, heads: list[Head], copies: Mapping[str, str]
) -> tuple[list[Head], dict[str, int]]:
    """The pages that go into the catalogue, and how many rows each of those in the answer has."""
    rechecked = _rechecked(watch)
    # What stands at a withdrawn product's address is not what the run was asked to read.
    astray = {
        watch.at[address].entry.source for address, offer in watch.asked_for.items() if not offer.listed
    }
    heads = [
        head
        for head in heads
        if not (head.is_list and (head.asked in astray or head.asked in rechecked))
        and not (copies and watch.address(head.source) in copies)
    ]
    last_seen = defaultdict[str, float](float)
    for entry in (page.entry for page in watch.pages if page.entry.was_seen):
        if entry.source not in astray or not entry.final:
            address = normalised(entry.final or entry.source)
            last_seen[address] = max(last_seen[address], entry.seen or 0)
    answering = (head for head in heads if watch.request.follow or head.asked not in rechecked)
    newest = {head.address: head for head in answering if head.seen >= last_seen[head.address]}
    return heads, {head.id: head.records for head in newest.values()}


def _rechecked(watch: Watch) -> set[str]:
    return {page.entry.source for page in watch.pages if page.entry.role == "recheck"}


def likenesses_of(stub: Stub, url: str) -> list[str]:
    """The surest first: a title with a code, and a title with a price at one path, whatever the query."""
    if not host(url):
        return []
    place = address_parts(url)
    keys = [(stub.code,)] * bool(stub.code) + [(place.path, stub.price)]
    return [digest(site_at(url), stub.title, *key)[:16] for key in keys]


def _copies(watch: Watch, heads: list[Head]) -> Iterator[tuple[str, str]]:
    """Each address that nothing links to any more, with the linked one that shows its product now."""
    if not (rechecked := _rechecked(watch)):
        return
    linked = defaultdict[str, set[str]](set)
    for card in (one for page in watch.lists for one in page.cards if one.url):
        if watch.address(card.url) not in watch.at:
            linked[likenesses_of(card, card.url)[-1]].add(watch.address(card.url))
    for head in heads:
        if head.likenesses and head.asked not in rechecked:
            linked[head.likenesses[0]].add(watch.address(head.source))
    for head in (head for head in heads if head.asked in rechecked):
        others = {address for key in head.likenesses for address in linked.get(key, ())}
        if len(others) == 1 and (own := watch.address(head.source)) not in others:
            known = offers_at(watch.store.catalogue, [own, other := others.pop()])
            # Offers that were on sale side by side are two.
            if len({offer.id for offer in known.values()}) < 2:
                yield own, other


def _kept_of_shops(watch: Watch, inventory: Inventory, heads: list[Head]) -> tuple[Kept, dict[str, int]]:
    """The records that speak for their products, and how many of each page's are rows."""
    kept: Kept = defaultdict(list)
    for best, *others in inventory.products:
        card = next((one for one in (best, *others) if one.stub.card), None)
        listing = listing_of(watch.pack, card.page.url) if card else None
        kept[entry_id(watch.run.id, best.page.navigation.key)].append((best.number, listing))
    counts = {head.id: len(kept.get(head.id, ())) for head in heads}
    for page in watch.pages if watch.request.queries else ():
        if page.entry.role == "recheck" and page.own:
            kept[id_ := entry_id(watch.run.id, page.navigation.key)] = [(0, None)]
            counts.pop(id_, None)
    return {id_: sorted(own) for id_, own in kept.items()}, counts

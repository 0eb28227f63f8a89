"""Dividing a gathering into parts. One process does it, from a short head of each page and no records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from itertools import groupby
from math import ceil
from typing import NamedTuple

from crawler.urls import host, without_tracking
from suchlike.engine.reports import retried
from suchlike.jobs.extract.shop.coverage import take_stock, withdrawn
from suchlike.store import Store
from suchlike.store.database import OneOf
from suchlike.store.notes import Notes
from suchlike.store.packing import digest
from suchlike.store.runs import Run

# A site's template is learnt from this many of its pages, chosen by a hash of their addresses.
SAMPLE = 200
# The outcome is one document in the store.
MAX_INCONCLUSIVE = 20_000


class Head(NamedTuple):
    """`address` is the `source` without tracking, and `id` that of the page's findings."""

    source: str
    seen: float
    id: str
    site: str
    address: str
    is_list: bool
    records: int


def divide(store: Store, run: Run, notes: Notes, size: int) -> int:
    """Note the pages, sample and visits of each part of about `size` records. Return how many there are."""
    heads = sorted(Head(*head) for head in notes.read("heads"))
    inconclusive = _inconclusive(store, run, {head.source: head.is_list for head in heads})
    visits, last_seen = [], defaultdict[str, float](float)
    for entry in store.frontier.scan(run.id):
        if entry.was_seen and entry.seen and not (entry.final and {entry.final, entry.site} & inconclusive):
            times = (entry.seen, 0.0) if entry.final else (0.0, entry.seen)
            address = without_tracking(entry.final or entry.source)
            last_seen[address] = max(last_seen[address], entry.seen)
            visits += [(url, *times) for url in sorted({entry.source, address})]
    first_rows, rows = {}, 0
    if run.spec.get("site"):
        kept, shops = take_stock(store, run)
        notes.write(0, {"shops": shops})
        notes.define((f"kept {id_}", " ".join(map(str, sorted(own)))) for id_, own in kept.items())
        gone = withdrawn(store, run, shops, {head.source for head in heads})
        visits += [(url, 0.0, run.created) for url in gone if without_tracking(url) not in last_seen]
        counts = {head.id: len(kept.get(head.id, ())) for head in heads}
    else:
        newest = {head.address: head for head in heads if head.seen >= last_seen[head.address]}
        counts = {head.id: head.records for head in newest.values()}
    for id_, count in counts.items():
        first_rows[id_], rows = rows, rows + count

    total, done = sum(head.records for head in heads), 0
    parts = max(1, ceil(max(total, len(visits) / 2) / size))
    topics = defaultdict[str, list[object]](list)
    for _, group in groupby(sorted(heads, key=lambda head: head.site), key=lambda head: head.site):
        own, spread = list(group), set()
        for head in own:
            spread.add(part := done * parts // total)
            topics[f"pages {part}"].append((head.id, first_rows.get(head.id)))
            done += head.records
        single = (head for head in own if not head.is_list)
        sample = [head.id for head in nsmallest(SAMPLE, single, key=lambda head: digest(head.source))]
        for part in spread:
            topics[f"sample {part}"] += sample
    for number, visit in enumerate(visits):
        topics[f"visits {number % parts}"].append(visit)
    notes.write(0, {**topics, "inconclusive": sorted(inconclusive)[:MAX_INCONCLUSIVE]})
    notes.define(_leaders(notes.read("links")))
    return parts


def _leaders(links: Iterable[list[str]]) -> Iterator[tuple[str, str]]:
    """For each address that is linked to a smaller one, however indirectly, the smallest."""
    above: dict[str, str] = {}

    def leader(address: str) -> str:
        while (parent := above.get(address, address)) != address:
            above[address] = above.get(parent, parent)
            address = parent
        return address

    for linked in links:
        first, *others = sorted(set(map(leader, linked)))
        above |= dict.fromkeys(others, first)
    return ((address, leader(address)) for address in list(above))


def _inconclusive(store: Store, run: Run, is_list: dict[str, bool]) -> set[str]:
    """Lists on a host with unread pages, since a line may have moved to one of those. And hosts whose pages
    all gave nothing, as behind a notice of maintenance.
    """
    failing = store.frontier.tally(run.id, "site", **retried(store, run.id)).keys()
    giving = set(map(host, is_list))
    read = store.frontier.tally(run.id, "site", state="mined", origin=OneOf(["fetched", "reused"]))
    blank = {site for site, count in read.items() if count > 1 and site not in giving}
    return blank | {source for source, listed in is_list.items() if listed and host(source) in failing}

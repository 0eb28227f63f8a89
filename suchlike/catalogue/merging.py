"""Taking records into the catalogue. Doing so again changes nothing."""

import gc
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from extractor.records.pack import Pack
from ranker import matching
from ranker.matching import Sighting
from suchlike.catalogue.entries import price_of, rows_of
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.database import batched
from suchlike.store.packing import digest

# A title that this many offers have says too little to match them by.
MAX_BLOCK = 300
# Sorting by title brings an item's offers into one batch, so that it is written once.
SORTED_TOGETHER, BATCH = 200_000, 25_000
WAIT_SECONDS = 0.2


def merge(store: Store, pack: Pack, sightings: Iterable[Sighting]) -> None:
    """One process merges at a time."""
    while True:
        with store.leases.hold(["catalogue"]) as held:
            if held:
                for chunk in batched(sightings, SORTED_TOGETHER):
                    chunk.sort(key=lambda one: str(one.fields.get(pack.title)))
                    with _no_cycle_collection():
                        for batch in batched(chunk, BATCH):
                            _merge(store, pack, batch)
                return
        time.sleep(WAIT_SECONDS)


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """Merging makes no cycles, and each search for them would walk the whole chunk."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _merge(store: Store, pack: Pack, batch: list[Sighting]) -> None:
    """The offers are saved last, so that a merge that was cut short is done again in full."""
    catalogue = store.catalogue
    before = {offer.id: offer for offer in catalogue.offers("id", {one.id for one in batch})}
    current = {id_: Sighting(**offer.data) for id_, offer in before.items()}
    for one in batch:
        current[one.id] = _updated(pack, current.get(one.id), one)
    after = {id_: _by_itself(pack, one) for id_, one in current.items()}

    blocks = sorted({offer.block for offer in (*before.values(), *after.values())} - {""})
    sizes = catalogue.block_sizes(blocks)
    others = [
        o for o in catalogue.offers("block", (b for b in sizes if sizes[b] <= MAX_BLOCK)) if o.id not in after
    ]
    before |= {offer.id: offer for offer in others}
    members = defaultdict(list)
    for offer in (*after.values(), *(o._replace(data=Sighting(**o.data)) for o in others)):
        members[offer.block].append(offer)
    for block, offers in members.items():
        if (
            block
            and max(sizes[block], len(offers)) <= MAX_BLOCK
            and (len(offers) > 1 or offers[0].id not in after)
        ):
            keys = matching.items_of(pack, [(o.data, matching.signature(pack, o.data)) for o in offers])
            placed = (
                offer._replace(item=digest(pack.name, key)) for offer, key in zip(offers, keys, strict=True)
            )
            after |= {o.id: o for o in placed if o.id in after or o.item != before[o.id].item}

    items = {offer.item for offer in after.values()} | {
        before[id_].item for id_ in after.keys() & before.keys()
    }
    of_item = defaultdict(list)
    for offer in catalogue.offers("item", items):
        if offer.id not in after:
            of_item[offer.item].append(Sighting(**offer.data))
    for offer in after.values():
        of_item[offer.item].append(offer.data)
    catalogue.replace_items(
        sorted(items), [row for item in sorted(of_item) for row in rows_of(pack, item, of_item[item])]
    )
    catalogue.save_offers(after[id_] for id_ in sorted(after))


def _by_itself(pack: Pack, sighting: Sighting) -> StoredOffer:
    own = matching.signature(pack, sighting)
    block = matching.block_of(own)
    item = digest(pack.name, matching.alone(pack, sighting, own))
    return StoredOffer(sighting.id, item, block and digest(pack.name, block), sighting)


def _updated(pack: Pack, old: Sighting | None, new: Sighting) -> Sighting:
    """A line in a list brings a new price, but does not replace what the offer's own page said."""
    if old and (old.seen, not old.listed) > (new.seen, not new.listed):
        return old
    if old and new.listed and not old.listed:
        own = {name for name in new.fields if pack.fields[name].per_offer}
        fields = {name: value for name, value in old.fields.items() if name != pack.laid_out_as("struck")}
        fields |= {name: new.fields[name] for name in own}
        confidence = old.confidence | {name: new.confidence[name] for name in own}
        new = replace(old, seen=new.seen, fields=fields, confidence=confidence)
    identifiers = {str(one.fields.get(pack.identifier or "", "")) for one in (old or new, new)} - {""}
    history = (
        [change for change in old.history if change[0] < new.seen] if old and len(identifiers) < 2 else []
    )
    price, currency = price_of(pack, new)
    if price and not (history and tuple(history[-1][1:]) == (price, currency)):
        history.append((new.seen, price, currency))
    return replace(new, history=history)

"""Taking records into the catalogue. Doing so again changes nothing."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from extractor.records.pack import Pack
from ranker.records import matching
from ranker.records.matching import Sighting
from suchlike.jobs.catalogue.entries import rows_of
from suchlike.jobs.catalogue.offers import Changes
from suchlike.store import Store
from suchlike.store.catalogue import Catalogue, StoredOffer, Visit
from suchlike.store.database import batched
from suchlike.store.packing import digest

# A title that this many offers have says too little to match them by.
MAX_BLOCK = 300
# Sorting by title brings an item's offers into one batch, so that it is written once.
SORTED_TOGETHER, BATCH = 200_000, 25_000


def merge(store: Store, pack: Pack, sightings: Iterable[Sighting], visits: Iterable[Visit] = ()) -> None:
    """One process merges at a time. `visits` are the addresses that were seen, with or without offers."""
    catalogue = store.catalogue
    with store.leases.wait_for("catalogue"):
        epoch = catalogue.next_epoch()
        catalogue.save_kinds(pack.name, {name: field.kind for name, field in pack.fields.items()})
        for chunk in batched(sightings, SORTED_TOGETHER):
            chunk.sort(key=lambda one: str(one.fields.get(pack.title)))
            with _no_cycle_collection():
                for batch in batched(chunk, BATCH):
                    (changes := Changes(catalogue, pack)).take_sightings(batch)
                    _save(catalogue, epoch, pack, changes)
        for some in batched(visits, BATCH):
            latest = catalogue.visits(visit.id for visit in some)
            for visit in some:
                known = latest.get(visit.id, visit)
                latest[visit.id] = Visit(
                    visit.id, max(known.read, visit.read), max(known.missing, visit.missing)
                )
            catalogue.save_visits(epoch, latest.values())
            (changes := Changes(catalogue, pack)).take_visits(list(latest.values()))
            _save(catalogue, epoch, pack, changes)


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


def _save(catalogue: Catalogue, epoch: int, pack: Pack, changes: Changes) -> None:
    """The offers are saved last, so that a merge that was cut short is done again in full."""
    after = {id_: _by_itself(pack, one) for id_, one in changes.after.items()}
    touched = after.keys() | changes.absorbed
    before = {id_: offer for id_, offer in changes.before.items() if id_ in touched}

    blocks = sorted({offer.block for offer in (*before.values(), *after.values())} - {""})
    sizes = catalogue.block_sizes(blocks)
    others = [
        o
        for o in catalogue.offers("block", (b for b in sizes if sizes[b] <= MAX_BLOCK))
        if o.id not in touched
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

    touched |= after.keys()
    items = {offer.item for offer in after.values()} | {before[id_].item for id_ in touched & before.keys()}
    of_item = defaultdict(list)
    for offer in catalogue.offers("item", items):
        if offer.id not in touched:
            of_item[offer.item].append(Sighting(**offer.data))
    for offer in after.values():
        of_item[offer.item].append(offer.data)
    rows = [row for item in sorted(of_item) for row in rows_of(pack, item, of_item[item])]
    catalogue.replace_items(epoch, sorted(items), rows)
    catalogue.save_aliases(epoch, changes.aliases)
    catalogue.save_offers(epoch, (after[id_] for id_ in sorted(after)))
    catalogue.remove_offers(epoch, sorted(changes.absorbed))


def _by_itself(pack: Pack, sighting: Sighting) -> StoredOffer:
    own = matching.signature(pack, sighting)
    block = matching.block_of(own)
    item = digest(pack.name, matching.alone(pack, sighting, own))
    return StoredOffer(sighting.id, item, block and digest(pack.name, block), sighting)

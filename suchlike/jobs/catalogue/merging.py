"""Taking records into the catalogue, in steps that any number of processes may do at once.

No step holds a lock. Each reads, writes, and starts again if what it read has changed, so doing one twice
changes nothing. What a write puts out of date is noted as pending before it, so a kill loses nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from extractor.records.pack import Pack
from ranker.records import matching
from ranker.records.matching import Sighting
from suchlike.jobs.catalogue.entries import rows_of
from suchlike.jobs.catalogue.offers import Changes
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer, Visit
from suchlike.store.database import batched
from suchlike.store.leases import new_holder
from suchlike.store.notes import Notes
from suchlike.store.packing import digest, to_json
from suchlike.store.pending import Kind

T = TypeVar("T")

# A title that this many offers have says too little to match them by.
MAX_BLOCK = 300
# Sightings, visits or items that are held and written together.
BATCH = 2500


def merge(store: Store, pack: Pack, sightings: Iterable[Sighting], visits: Iterable[Visit] = ()) -> None:
    """All the steps, outside a run, for a store that nothing else merges into meanwhile.

    `visits` are the addresses that were seen, with or without offers.
    """
    (merging := Merging(store, pack, new_holder())).begin()
    for batch in batched(sightings, BATCH):
        merging.take_sightings(batch)
    merging.take_visits(visits)
    merging.match(0)
    merging.describe(0)


@dataclass(frozen=True)
class Merging:
    """The steps, in order. Each must be done for all `shards` before the next begins."""

    store: Store
    pack: Pack
    run_id: str
    shards: int = 1

    @property
    def _owner(self) -> str:
        return f"{self.run_id}/{self.pack.name}"

    def begin(self) -> None:
        catalogue, name = self.store.catalogue, self.pack.name
        kinds = {name: field.kind for name, field in self.pack.fields.items()}
        if not kinds.items() <= catalogue.kinds().get(name, {}).items():
            with self.store.leases.wait_for(f"pack/{name}"):
                catalogue.save_kinds(name, kinds)
        self.store.pending.adopt(self._owner)

    def take_sightings(self, sightings: list[Sighting], notes: Notes | None = None, part: int = 0) -> None:
        """Those that may be of one offer must come together.

        Which offers are one depends on what was known before. So the first attempt at a `part` keeps what it
        read in the `notes`, and any other starts from that, and writes the same.
        """
        catalogue, title = self.store.catalogue, self.pack.title
        ordered = sorted(sightings, key=lambda one: (str(one.fields.get(title)), one.source, one.seen))
        (changes := Changes(catalogue, self.pack)).read_for(ordered)
        first = epoch = catalogue.next_epoch()
        if notes:
            offers, aliases = list(changes.before.values()), list(changes.aliases_before.items())
            notes.write(part, {f"offers {epoch}": offers, f"aliases {epoch}": aliases})
            notes.define([(name := f"first at {part}", str(epoch))])
            if (first := int(notes.look_up([name]).get(name, epoch))) != epoch:
                changes.before = {row[0]: StoredOffer(*row) for row in notes.read(f"offers {first}")}
                changes.aliases_before = dict(notes.read(f"aliases {first}"))
        changes.take_sightings(ordered)
        if not self._save(changes, first):
            self._change(_take_afresh, ordered)
        elif first != epoch:
            self._change(Changes.judge, list(changes.after))

    def take_visits(self, visits: Iterable[Visit]) -> None:
        catalogue = self.store.catalogue
        for some in batched(visits, BATCH):
            catalogue.save_visits(some)
            self._change(Changes.take_visits, list(catalogue.visits({visit.id for visit in some}).values()))

    def match(self, shard: int) -> None:
        """Give the offers of each pending block their items."""
        catalogue = self.store.catalogue
        with self.store.pending.taken(self._owner, "block", shard) as blocks:
            for some in batched(blocks):
                while some:
                    epoch, moves = catalogue.next_epoch(), list(self._moves(some))
                    self._note("item", (item for offer, new in moves for item in (offer.item, new)))
                    catalogue.move_offers(epoch, (offer._replace(item=new) for offer, new in moves))
                    some = sorted({offer.block for offer, _ in moves})

    def describe(self, shard: int) -> None:
        """Write the searchable rows of each pending item."""
        catalogue = self.store.catalogue
        with self.store.pending.taken(self._owner, "item", shard) as items:
            for some in batched(items, BATCH):
                while True:
                    epoch, offers = catalogue.next_epoch(), catalogue.offers("item", some)
                    of_item = defaultdict(list)
                    for offer in offers:
                        of_item[offer.item].append(Sighting(**offer.data))
                    rows = [
                        row for item in sorted(of_item) for row in rows_of(self.pack, item, of_item[item])
                    ]
                    catalogue.replace_items(epoch, some, rows)
                    if catalogue.epochs("item", some) == {offer.id: offer.epoch for offer in offers}:
                        break

    def _note(self, kind: Kind, keys: Iterable[str]) -> None:
        self.store.pending.add(self._owner, kind, filter(None, keys), self.shards)

    def _change(self, take: Callable[[Changes, list[T]], None], news: list[T]) -> None:
        while news:
            take(changes := Changes(self.store.catalogue, self.pack), news)
            if self._save(changes, self.store.catalogue.next_epoch()):
                return

    def _save(self, changes: Changes, epoch: int) -> bool:
        """An absorbed offer goes last, once what it knew is safe in another."""
        catalogue, before = self.store.catalogue, changes.before
        after = [self._placed(one, before.get(id_)) for id_, one in sorted(changes.after.items())]
        absorbed = [before[id_] for id_ in changes.absorbed & before.keys()]
        touched = [*after, *absorbed, *(before[offer.id] for offer in after if offer.id in before)]
        self._note("block", (offer.block for offer in touched))
        self._note("item", (offer.item for offer in touched))
        # An offer that absorbs another is always written, so that two writers cannot each remove the other's.
        changed = (
            o for o in after if absorbed or o.id not in before or to_json(o[:4]) != to_json(before[o.id][:4])
        )
        return (
            catalogue.swap_offers(epoch, changed, {offer.id: offer.epoch for offer in before.values()})
            and catalogue.swap_aliases(epoch, changes.aliases, changes.aliases_before)
            and catalogue.remove_offers(absorbed)
            and not changes.is_overtaken()
        )

    def _placed(self, sighting: Sighting, known: StoredOffer | None) -> StoredOffer:
        """An offer that stays in its block keeps its item until the block is matched."""
        pack = self.pack
        own = matching.signature(pack, sighting)
        block = (key := matching.block_of(own)) and digest(pack.name, key)
        if known and block and known.block == block:
            return StoredOffer(sighting.id, known.item, block, sighting)
        return StoredOffer(
            sighting.id, digest(pack.name, matching.alone(pack, sighting, own)), block, sighting
        )

    def _moves(self, blocks: list[str]) -> Iterator[tuple[StoredOffer, str]]:
        """The offers that belong to another item than they have, each with that item."""
        pack = self.pack
        for offers in self._compared(blocks):
            sightings = (Sighting(**offer.data) for offer in offers)
            keys = matching.items_of(pack, [(one, matching.signature(pack, one)) for one in sightings])
            for offer, key in zip(offers, keys, strict=True):
                if (item := digest(pack.name, key)) != offer.item:
                    yield offer, item

    def _compared(self, blocks: list[str]) -> Iterator[list[StoredOffer]]:
        catalogue, members = self.store.catalogue, defaultdict(list)
        sizes = catalogue.block_sizes(blocks)
        for offer in catalogue.offers("block", (block for block in sizes if sizes[block] <= MAX_BLOCK)):
            members[offer.block].append(offer)
        yield from members.values()
        for block in (block for block in sizes if sizes[block] > MAX_BLOCK):
            yield from ([offer] for offer in catalogue.in_block(block))


def _take_afresh(changes: Changes, sightings: list[Sighting]) -> None:
    changes.read_for(sightings)
    changes.take_sightings(sightings)

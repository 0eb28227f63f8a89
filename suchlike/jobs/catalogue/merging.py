"""Taking records into the catalogue, in steps that any number of processes may do at once.

Only linking holds a lock. Each reads, writes, and starts again if what it read has changed, so doing one
twice changes nothing. What a write puts out of date is marked as pending before it, so a kill loses nothing.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

from extractor.records.pack import Pack
from ranker.records import matching
from ranker.records.sightings import Sighting
from ranker.records.traits import traits_of
from suchlike.jobs.catalogue.links import PRODUCT, Relinking, stored_pack
from suchlike.jobs.catalogue.offers import Changes
from suchlike.jobs.catalogue.rows import rows_of
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.checkpoints import Checkpoint
from suchlike.store.database import Row, batched
from suchlike.store.leases import new_holder
from suchlike.store.matches import REMOVED
from suchlike.store.pending import Kind
from suchlike.store.serialisation import digest, to_json
from suchlike.store.visits import Visit

T = TypeVar("T")

# A title that this many offers have says too little to match them by.
MAX_BLOCK = 300
# Sightings, visits or items that are held and written together.
BATCH = 2500


class Snapshot(NamedTuple):
    """Offers and aliases as they were read."""

    epoch: int
    offers: dict[str, StoredOffer]
    aliases: dict[str, str]


@contextmanager
def no_cycle_collection() -> Iterator[None]:
    """Merging makes no cycles, and each search for them would walk all that it holds."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@no_cycle_collection()
def merge(store: Store, pack: Pack, sightings: Iterable[Sighting], visits: Iterable[Visit] = ()) -> None:
    """All the steps, outside a run.

    `visits` are the addresses that were seen, with or without offers.
    """
    (merging := Merging(store, pack, new_holder())).begin()
    for batch in batched(sightings, BATCH):
        merging.take_sightings(batch)
    merging.take_visits(visits)
    merging.finish()


@dataclass(frozen=True)
class Merging:
    """`begin`, take the news, and `finish`.

    What is pending is worked off in `shards`, which bounds memory.
    """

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
        if catalogue.definition(name) != (definition := self.pack.model_dump()):
            with self.store.leases.wait_for(f"pack/{name}"):
                catalogue.save_pack(name, kinds, definition)
        self.store.pending.adopt(self._owner)

    def take_sightings(
        self, sightings: list[Sighting], first_read: Checkpoint[Snapshot] | None = None
    ) -> None:
        """Those that may be of one offer must come together.

        Which offers are one depends on what was known before. So a first attempt keeps what it read, and any
        other starts from that, and writes the same.
        """
        catalogue, title = self.store.catalogue, self.pack.title
        ordered = sorted(sightings, key=lambda one: (str(one.fields.get(title)), one.source, one.seen))
        (changes := Changes(self.store, self.pack)).read_for(ordered)
        first = epoch = catalogue.next_epoch()
        if first_read:
            read = Snapshot(epoch, changes.before, changes.aliases_before)
            first, changes.before, changes.aliases_before = first_read.first(read)
        changes.take_sightings(ordered)
        if not self._save(changes, first):
            self.change(_take_afresh, ordered)
        elif first != epoch:
            self.change(Changes.judge, list(changes.after))

    def take_visits(self, visits: Iterable[Visit]) -> None:
        for some in batched(visits, BATCH):
            self.store.visits.save(some)
            self.change(Changes.take_visits, some)

    def finish(self) -> None:
        for shard in range(self.shards):
            self.match(shard)
        self.link()
        for shard in range(self.shards):
            self.describe(shard)

    def match(self, shard: int) -> None:
        """Give the offers of each pending block their match keys."""
        with self.store.pending.taken(self._owner, "block", shard) as blocks:
            self._match(self.pack, blocks)

    def _match(self, pack: Pack, blocks: Iterable[str]) -> None:
        for some in batched(blocks):
            while some:
                epoch = self.store.catalogue.next_epoch()
                moves = list(_moves(pack, self._compared(pack, some)))
                self._give_match_keys(epoch, moves)
                some = sorted({offer.block for offer, _ in moves})

    def _give_match_keys(self, epoch: int, moves: list[tuple[StoredOffer, str]]) -> None:
        self._mark_pending("item", (item for offer, new in moves for item in (offer.item, new)))
        self.ask_for_links(name for offer, _ in moves for name in (offer.item, offer.match_key))
        moved = (o._replace(item=o.item and new, match_key=new, link_due=epoch) for o, new in moves)
        self.store.catalogue.move_offers(epoch, moved)

    def ask_for_links(self, keys: Iterable[str]) -> None:
        """For these offers, items or match keys.

        An offer that is described anew is linked without being named.
        """
        self.store.pending.add(self._owner, "link", filter(None, keys), 1)

    def link(self) -> None:
        """Join offers into items, around the offers that have changed."""
        with self.store.pending.taken(self._owner, "link", 0) as keys:
            has_matched = self._link(self.pack, keys)
        if has_matched:
            self.link()

    def _link(self, pack: Pack, keys: Collection[str]) -> bool:
        """Say whether offers of an earlier release were matched on the way, which asks for links in turn."""
        catalogue = self.store.catalogue
        if not (keys or catalogue.due_for_linking(pack.name)):
            return False
        with self.store.leases.wait_for(f"links/{pack.name}"):
            due = catalogue.due_for_linking(pack.name)
            if unindexed := [offer for offer, epoch in due.items() if epoch is None]:
                self._match_again(pack, unindexed)
                due = catalogue.due_for_linking(pack.name)
            links = Relinking(self.store, pack, due.keys(), keys)
            for some in batched(links.moves, BATCH):
                self._move(some)
            links.save()
            has_matched = bool(products := links.products()) and self._link(
                stored_pack(self.store, PRODUCT), products
            )
            catalogue.mark_linked(due)
        return has_matched or bool(unindexed)

    def _match_again(self, pack: Pack, ids: list[str]) -> None:
        """An earlier release may have given them one key on less evidence."""
        blocks = set()
        for some in batched(ids, BATCH):
            epoch, offers = self.store.catalogue.next_epoch(), self.store.catalogue.offers("id", some)
            blocks |= {offer.block for offer in offers if offer.block}
            self._give_match_keys(epoch, list(_moves(pack, ([offer] for offer in offers if not offer.block))))
        self._match(pack, sorted(blocks))

    def _move(self, moves: list[tuple[str, StoredOffer]]) -> None:
        catalogue, wanted = self.store.catalogue, {offer.id: offer for _, offer in moves}
        self._mark_pending("item", (item for left, offer in moves for item in (left, offer.item)))
        while late := [
            offer._replace(item=new.item, reason=new.reason)
            for offer in catalogue.offers("id", wanted)
            if (offer.item, offer.reason) != ((new := wanted[offer.id]).item, new.reason)
        ]:
            catalogue.move_offers(catalogue.next_epoch(), late)

    def describe(self, shard: int) -> None:
        """Write the searchable rows of each pending item."""
        catalogue, other_pack = self.store.catalogue, cache(partial(stored_pack, self.store))
        with self.store.pending.taken(self._owner, "item", shard) as items:
            for some in batched(items, BATCH):
                while True:
                    epoch, offers = catalogue.next_epoch(), catalogue.offers("item", some)
                    of_item = defaultdict(list)
                    for offer in offers:
                        of_item[offer.item].append(offer)
                    rows = [row for item in sorted(of_item) for row in self._rows(of_item[item], other_pack)]
                    catalogue.replace_items(epoch, some, rows)
                    if catalogue.epochs("item", some) == {offer.id: offer.epoch for offer in offers}:
                        break

    def _rows(self, offers: list[StoredOffer], other_pack: Callable[[str], Pack]) -> Iterator[Row]:
        """An item with offers of books and of products is a book."""
        name = min(offer.pack for offer in offers)
        pack = self.pack if name == self.pack.name else other_pack(name)
        return rows_of(pack, offers[0].item, [Sighting(**offer.data) for offer in offers])

    def _mark_pending(self, kind: Kind, keys: Iterable[str]) -> None:
        self.store.pending.add(self._owner, kind, filter(None, keys), self.shards)

    def change(self, take: Callable[[Changes, list[T]], None], news: list[T]) -> None:
        """Have the offers `take` the news, again and again until no other writer comes between."""
        while news:
            take(changes := Changes(self.store, self.pack), news)
            if self._save(changes, self.store.catalogue.next_epoch()):
                return

    def _save(self, changes: Changes, epoch: int) -> bool:
        """Aliases go first, so that an offer is found at its new address even if the run stops here for good.

        An absorbed offer goes last, once what it knew is safe in another.
        """
        catalogue, before = self.store.catalogue, changes.before
        placed = (self._placed(one, before.get(id_)) for id_, one in sorted(changes.after.items()))
        after = [
            o._replace(link_due=epoch) if _says_more(self.pack, o, before.get(o.id)) else o for o in placed
        ]
        absorbed = [before[id_] for id_ in changes.absorbed & before.keys()]
        touched = [*after, *absorbed, *(before[offer.id] for offer in after if offer.id in before)]
        self._mark_pending("block", (offer.block for offer in touched))
        self._mark_pending("item", (offer.item for offer in touched))
        left = [*absorbed, *(before[o.id] for o in after if o.link_due == epoch and o.id in before)]
        self.ask_for_links(name for offer in left for name in (offer.id, offer.item, offer.match_key))
        # An offer that absorbs another is always written, so that two writers cannot each remove the other's.
        changed = (
            o for o in after if absorbed or o.id not in before or to_json(o[:4]) != to_json(before[o.id][:4])
        )
        return (
            catalogue.swap_aliases(epoch, changes.aliases, changes.aliases_before)
            and catalogue.swap_offers(epoch, changed, {offer.id: offer.epoch for offer in before.values()})
            and catalogue.remove_offers(absorbed)
            and not changes.is_overtaken()
        )

    def _placed(self, sighting: Sighting, known: StoredOffer | None) -> StoredOffer:
        """An offer that stays in its block keeps its match key until the block is matched."""
        pack = self.pack
        own = matching.signature(pack, sighting)
        block = (key := matching.block_of(own)) and digest(pack.name, key)
        match_key = digest(pack.name, matching.alone(pack, sighting, own))
        if known and known.block == block and (block or known.match_key == match_key):
            return known._replace(data=sighting)
        item = REMOVED if known and known.item == REMOVED else match_key
        return StoredOffer(sighting.id, item, block, sighting, pack.name, match_key)

    def _compared(self, pack: Pack, blocks: list[str]) -> Iterator[list[StoredOffer]]:
        catalogue, members = self.store.catalogue, defaultdict(list)
        sizes = catalogue.block_sizes(blocks)
        for offer in catalogue.offers("block", (block for block in sizes if sizes[block] <= MAX_BLOCK)):
            members[offer.block].append(offer)
        yield from members.values()
        for block in (block for block in sizes if sizes[block] > MAX_BLOCK):
            equal = defaultdict(list)
            for offer in catalogue.in_block(block):
                one = Sighting(**offer.data)
                equal[matching.alone(pack, one, matching.signature(pack, one))].append(offer)
            yield from equal.values()


def _moves(pack: Pack, blocks: Iterable[list[StoredOffer]]) -> Iterator[tuple[StoredOffer, str]]:
    """The offers that should have another match key, each with that key."""
    for offers in blocks:
        sightings = (Sighting(**offer.data) for offer in offers)
        keys = matching.items_of(pack, [(one, matching.signature(pack, one)) for one in sightings])
        for offer, key in zip(offers, keys, strict=True):
            if (match_key := digest(pack.name, key)) != offer.match_key:
                yield offer, match_key


def _says_more(pack: Pack, offer: StoredOffer, known: StoredOffer | None) -> bool:
    """Of what the offer is. Prices and stock change daily, and are not worth linking it again for."""
    if not known or offer.match_key != known.match_key or offer.data.gone != known.data["gone"]:
        return True
    if offer.data.fields == known.data["fields"]:
        return False
    new, old = traits_of(pack, offer.data), traits_of(pack, Sighting(**known.data))
    return new != replace(old, price=new.price, currency=new.currency, is_offered=new.is_offered)


def _take_afresh(changes: Changes, sightings: list[Sighting]) -> None:
    changes.read_for(sightings)
    changes.take_sightings(sightings)

"""The catalogue: each shop's offers, and the items that they are of."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from suchlike.store.database import Between, Database, OneOf, Row, Where, batched
from suchlike.store.packing import to_json
from suchlike.store.schema import ALIASES, CATALOGUE, META, OFFERS, PACKS, VISITS, Table

_EPOCH = {"id": "catalogue epoch"}


class StoredOffer(NamedTuple):
    """Offers of one `block` are compared with each other to find their `item`."""

    id: str
    item: str
    block: str
    data: Any


class Visit(NamedTuple):
    """When an address was last read, and when it last answered that its page is gone; 0 for never."""

    id: str
    read: float
    missing: float


class Catalogue:
    """Writing needs the "catalogue" lease, and the `epoch` that was begun under it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def next_epoch(self) -> int:
        self._database.write(META, [_EPOCH | {"value": 0}], replace=False)
        while True:
            (last,) = self._database.find(META, _EPOCH)
            if self._database.update(META, last, {"value": last["value"] + 1}):
                return int(last["value"]) + 1

    def offers(self, column: str, values: Iterable[str]) -> list[StoredOffer]:
        """Those with one of these values for their id, item, block, page, asked address or listing."""
        rows = self._among(OFFERS, column, values)
        return [StoredOffer(row["id"], row["item"], row["block"], json.loads(row["data"])) for row in rows]

    def aliases(self, addresses: Iterable[str]) -> dict[str, str]:
        """The offer that each of these addresses last led to, where its id is another."""
        return {row["id"]: row["offer"] for row in self._among(ALIASES, "id", addresses)}

    def visits(self, addresses: Iterable[str]) -> dict[str, Visit]:
        rows = self._among(VISITS, "id", addresses)
        return {row["id"]: Visit(row["id"], row["read"], row["missing"]) for row in rows}

    def _among(self, table: Table, column: str, values: Iterable[str]) -> Iterator[Row]:
        for batch in batched(sorted(values)):
            yield from self._database.find(table, {column: OneOf(batch)})

    def block_sizes(self, blocks: Iterable[str]) -> Counter[str]:
        tallies = (
            self._database.tally(OFFERS, {"block": OneOf(batch)}, "block") for batch in batched(blocks)
        )
        return Counter({block: size for tally in tallies for (block,), size in tally.items()})

    def save_aliases(self, epoch: int, aliases: Mapping[str, str]) -> None:
        rows = [{"id": address, "offer": offer, "epoch": epoch} for address, offer in aliases.items()]
        self._database.write(ALIASES, rows, replace=True)

    def save_visits(self, epoch: int, visits: Iterable[Visit]) -> None:
        self._database.write(VISITS, [visit._asdict() | {"epoch": epoch} for visit in visits], replace=True)

    def save_offers(self, epoch: int, offers: Iterable[StoredOffer]) -> None:
        rows = [
            offer._asdict()
            | {name: getattr(offer.data, name) for name in ("page", "asked", "listing")}
            | {"data": to_json(offer.data), "epoch": epoch}
            for offer in offers
        ]
        self._database.write(OFFERS, rows, replace=True)

    def remove_offers(self, epoch: int, ids: Iterable[str]) -> None:
        for batch in batched(ids):
            self._database.delete(OFFERS, {"id": OneOf(batch), "epoch": Between(below=epoch + 1)})

    def replace_items(self, epoch: int, items: Iterable[str], rows: Sequence[Row]) -> None:
        """Make these the only rows of these items."""
        kept = {row["id"] for row in rows}
        stored = [row | {"data": to_json(row["data"]), "epoch": epoch} for row in rows]
        self._database.write(CATALOGUE, stored, replace=True)
        for batch in batched(items):
            known = self._database.find(CATALOGUE, {"item": OneOf(batch)}, columns=(), order="item")
            if stale := [row["id"] for row in known if row["id"] not in kept]:
                self._database.delete(CATALOGUE, {"id": OneOf(stale), "epoch": Between(below=epoch + 1)})

    def items(self, where: Where, limit: int, skip: int = 0) -> list[Row]:
        """The cheapest first."""
        rows = self._database.find(
            CATALOGUE, where, columns=("item", "rank", "data"), order="rank", limit=limit, skip=skip
        )
        return [row | {"data": json.loads(row["data"])} for row in rows]

    def kinds(self) -> dict[str, dict[str, str]]:
        """For each pack, the kind of each field."""
        return {row["id"]: json.loads(row["kinds"]) for row in self._database.scan(PACKS, {})}

    def save_kinds(self, pack: str, kinds: Mapping[str, str]) -> None:
        row = {"id": pack, "kinds": to_json(self.kinds().get(pack, {}) | dict(kinds))}
        self._database.write(PACKS, [row], replace=True)

    def is_empty(self) -> bool:
        return self._database.first(CATALOGUE, {}, columns=()) is None

"""The catalogue: each shop's offers, and the items that they are of."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from suchlike.store.database import Database, OneOf, Row, Where, batched
from suchlike.store.packing import to_json
from suchlike.store.schema import CATALOGUE, OFFERS


class StoredOffer(NamedTuple):
    """Offers of one `block` are compared with each other to find their `item`."""

    id: str
    item: str
    block: str
    data: Any


class Catalogue:
    def __init__(self, database: Database) -> None:
        self._database = database

    def offers(self, column: str, values: Iterable[str]) -> list[StoredOffer]:
        """Those with one of these values for their id, item or block."""
        batches = (self._database.find(OFFERS, {column: OneOf(batch)}) for batch in batched(sorted(values)))
        return [StoredOffer(**row | {"data": json.loads(row["data"])}) for rows in batches for row in rows]

    def block_sizes(self, blocks: Iterable[str]) -> Counter[str]:
        tallies = (
            self._database.tally(OFFERS, {"block": OneOf(batch)}, "block") for batch in batched(blocks)
        )
        return Counter({block: size for tally in tallies for (block,), size in tally.items()})

    def save_offers(self, offers: Iterable[StoredOffer]) -> None:
        rows = [offer._asdict() | {"data": to_json(offer.data)} for offer in offers]
        self._database.write(OFFERS, rows, replace=True)

    def replace_items(self, items: Iterable[str], rows: Sequence[Row]) -> None:
        """Make these the only rows of these items."""
        kept = {row["id"] for row in rows}
        self._database.write(CATALOGUE, [row | {"data": to_json(row["data"])} for row in rows], replace=True)
        for batch in batched(items):
            known = self._database.find(CATALOGUE, {"item": OneOf(batch)}, columns=(), order="item")
            if stale := [row["id"] for row in known if row["id"] not in kept]:
                self._database.delete(CATALOGUE, {"id": OneOf(stale)})

    def items(self, where: Where, limit: int, skip: int = 0) -> list[Row]:
        """The cheapest first."""
        rows = self._database.find(
            CATALOGUE, where, columns=("item", "rank", "data"), order="rank", limit=limit, skip=skip
        )
        return [row | {"data": json.loads(row["data"])} for row in rows]

    def is_empty(self) -> bool:
        return self._database.first(CATALOGUE, {}, columns=()) is None

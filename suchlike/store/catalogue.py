"""The catalogue: each shop's offers, and the items that they are of."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from suchlike.store.database import Between, Database, OneOf, Row, Table, Where, batched
from suchlike.store.schema import ALIASES, CATALOGUE, META, OFFERS, PACKS
from suchlike.store.serialisation import to_json

_EPOCH = {"id": "catalogue epoch"}


class StoredOffer(NamedTuple):
    """Offers of one `block` are compared, and those with an equal code or description get one `match_key`.

    An `item` has one such key or several, and `reason` says what else brought the offer into it.
    `link_due` is the epoch at which it was described anew, 0 once it is linked, and None if it was stored
    by a release that kept no index.
    """

    id: str
    item: str
    block: str
    data: Any
    pack: str
    match_key: str
    reason: str = ""
    epoch: int | None = None
    link_due: int | None = None


class Catalogue:
    """Any number of processes may write. Each marks its rows with an `epoch` that no other has.

    An offer or alias is changed only if it is still as it was read. Otherwise the writer must start again.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def next_epoch(self) -> int:
        self._database.write(META, [_EPOCH | {"value": 0}], replace=False)
        while True:
            (last,) = self._database.find(META, _EPOCH)
            if self._database.update(META, last, {"value": last["value"] + 1}):
                return int(last["value"]) + 1

    def offers(self, column: str, values: Iterable[str]) -> list[StoredOffer]:
        """Those with one of these values for their id, item, match key, block, page, asked address or
        listing.
        """
        return sorted(map(_offer, self._among(OFFERS, column, values)), key=lambda offer: offer.id)

    def ids_of_pack(self, pack: str) -> list[str]:
        return [row["id"] for row in self._database.scan(OFFERS, {"pack": pack}, columns=())]

    def ids(self, column: str, values: Iterable[str]) -> set[str]:
        """Of the same offers as `offers` gives."""
        return {row["id"] for row in self._among(OFFERS, column, values, ())}

    def of_site(self, pack: str, site: str) -> Iterator[StoredOffer]:
        rows = self._database.find(OFFERS, {"pack": pack, "site": site}, columns=(), order="site")
        return map(_offer, self._among(OFFERS, "id", (row["id"] for row in rows)))

    def shop_sizes(self, pack: str) -> Counter[str]:
        tally = self._database.tally(OFFERS, {"pack": pack}, "site")
        return Counter({site: size for (site,), size in tally.items()})

    def in_block(self, block: str) -> Iterator[StoredOffer]:
        ids = [row["id"] for row in self._among(OFFERS, "block", [block], ())]
        return map(_offer, self._among(OFFERS, "id", ids))

    def epochs(self, column: str, values: Iterable[str]) -> dict[str, int | None]:
        """Of the same offers as `offers` gives."""
        return {row["id"]: row["epoch"] for row in self._among(OFFERS, column, values, ("epoch",))}

    def aliases(self, addresses: Iterable[str]) -> dict[str, str]:
        """The offer that each of these addresses last led to, where its id is another."""
        return {row["id"]: row["offer"] for row in self._among(ALIASES, "id", addresses)}

    def _among(
        self, table: Table, column: str, values: Iterable[str], columns: Sequence[str] | None = None
    ) -> Iterator[Row]:
        for batch in batched(sorted(values)):
            yield from self._database.find(table, {column: OneOf(batch)}, columns=columns, order=column)

    def block_sizes(self, blocks: Iterable[str]) -> Counter[str]:
        tallies = (
            self._database.tally(OFFERS, {"block": OneOf(batch)}, "block") for batch in batched(blocks)
        )
        return Counter({block: size for tally in tallies for (block,), size in tally.items()})

    def swap_aliases(self, epoch: int, aliases: Mapping[str, str], read: Mapping[str, str]) -> bool:
        rows = [{"id": address, "offer": offer, "epoch": epoch} for address, offer in aliases.items()]
        return self._swap(ALIASES, rows, "offer", read)

    def swap_offers(self, epoch: int, offers: Iterable[StoredOffer], read: Mapping[str, int | None]) -> bool:
        rows = [
            offer._asdict()
            | {name: getattr(offer.data, name) for name in ("page", "asked", "listing", "site")}
            | {"data": to_json(offer.data), "epoch": epoch}
            for offer in offers
        ]
        return self._swap(OFFERS, rows, "epoch", read)

    def _swap(self, table: Table, rows: Sequence[Row], column: str, read: Mapping[str, object]) -> bool:
        """Write each row whose `column` is still as it was `read`, and say whether all now stand."""
        self._database.write(table, [row for row in rows if row["id"] not in read], replace=False)
        changes: list[tuple[Where, Row]] = [
            ({"id": row["id"], column: read[row["id"]]}, {name: row[name] for name in table.columns})
            for row in rows
            if row["id"] in read
        ]
        self._database.update_each(table, changes)
        wanted = {row["id"]: row[column] for row in rows}
        return wanted == {row["id"]: row[column] for row in self._among(table, "id", wanted, (column,))}

    def move_offers(self, epoch: int, offers: Iterable[StoredOffer]) -> None:
        """Give those that have not changed meanwhile their `item`, `match_key`, `reason` and `link_due`."""
        changes: list[tuple[Where, Row]] = [
            (
                {"id": o.id, "epoch": o.epoch},
                {
                    "item": o.item,
                    "match_key": o.match_key,
                    "reason": o.reason,
                    "link_due": o.link_due,
                    "epoch": epoch,
                },
            )
            for o in offers
        ]
        self._database.update_each(OFFERS, changes)

    def due_for_linking(self, pack: str) -> dict[str, int | None]:
        """The `link_due` of each offer that waits to be linked."""
        return {
            row["id"]: row["link_due"]
            for due in (None, Between(above=0))
            for row in self._database.find(
                OFFERS, {"pack": pack, "link_due": due}, columns=("link_due",), order="link_due"
            )
        }

    def mark_linked(self, due: Mapping[str, int | None]) -> None:
        """Unless they have been described anew meanwhile."""
        for batch in batched(sorted(due.items())):
            changes: list[tuple[Where, Row]] = [
                ({"id": offer, "link_due": epoch}, {"link_due": 0}) for offer, epoch in batch
            ]
            self._database.update_each(OFFERS, changes)

    def remove_offers(self, offers: Sequence[StoredOffer]) -> bool:
        """Remove those that are still as they were read, and say whether all are gone."""
        for offer in offers:
            self._database.delete(OFFERS, {"id": offer.id, "epoch": offer.epoch})
        return not self.epochs("id", (offer.id for offer in offers))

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
        return {
            row["id"]: json.loads(row["kinds"]) for row in self._database.scan(PACKS, {}, columns=("kinds",))
        }

    def definition(self, pack: str) -> Any:
        row = self._database.first(PACKS, {"id": pack})
        return row and json.loads(row["definition"] or "null")

    def save_pack(self, pack: str, kinds: Mapping[str, str], definition: object) -> None:
        row = {"id": pack, "kinds": to_json(self.kinds().get(pack, {}) | dict(kinds))}
        self._database.write(PACKS, [row | {"definition": to_json(definition)}], replace=True)

    def is_empty(self) -> bool:
        return self._database.first(CATALOGUE, {}, columns=()) is None


def _offer(row: Row) -> StoredOffer:
    return StoredOffer(*(row[name] for name in StoredOffer._fields))._replace(data=json.loads(row["data"]))

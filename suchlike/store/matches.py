"""What users have decided about the catalogue's offers, and the pairs that wait for their word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from suchlike.store.database import Database, OneOf, Row, batched
from suchlike.store.schema import DECISIONS, DOUBTS

# The item of an offer that a user has removed.
REMOVED = ""


class Matches:
    """A pack's rows are written under its lease."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def decisions(self, pack: str) -> dict[str, str]:
        """The item that a user has given each of these offers."""
        return {row["id"]: row["item"] for row in self._database.scan(DECISIONS, {"pack": pack})}

    def separations(self, pack: str) -> dict[str, set[str]]:
        """For each item that a user has decided on, the ids of the decisions that kept it from others."""
        separations = defaultdict[str, set[str]](set)
        for row in self._database.scan(DECISIONS, {"pack": pack}):
            separations[row["item"]].update(row["separations"].split())
        return dict(separations)

    def decide(self, pack: str, items: Mapping[str, str], separations: Mapping[str, str]) -> None:
        """Both are by offer. An offer keeps its earlier separations."""
        for batch in batched(items):
            known = self._database.find(DECISIONS, {"id": OneOf(batch)})
            earlier = {row["id"]: row["separations"] for row in known}
            was_in = {row["id"]: row["item"] or row["was_in"] for row in known}
            rows = [
                {
                    "id": offer,
                    "pack": pack,
                    "item": items[offer],
                    "was_in": None if items[offer] else was_in.get(offer),
                    "separations": f"{earlier.get(offer, '')} {separations.get(offer, '')}".strip(),
                }
                for offer in batch
            ]
            self._database.write(DECISIONS, rows, replace=True)

    def forget(self, offers: Iterable[str]) -> None:
        for batch in batched(offers):
            self._database.delete(DECISIONS, {"id": OneOf(batch)})

    def removed(self, limit: int, skip: int = 0) -> list[str]:
        rows = self._database.find(DECISIONS, {"item": REMOVED}, columns=("pack",), limit=limit, skip=skip)
        return [row["id"] for row in rows]

    def restore(self, offers: Iterable[str]) -> None:
        """Give those that are removed the decisions that they had before."""
        for batch in batched(offers):
            rows = self._database.find(DECISIONS, {"id": OneOf(batch), "item": REMOVED})
            decided = [row | {"item": row["was_in"], "was_in": None} for row in rows if row["was_in"]]
            self._database.write(DECISIONS, decided, replace=True)
            self.forget(row["id"] for row in rows if not row["was_in"])

    def doubts(self, limit: int, skip: int = 0) -> list[Row]:
        """The likeliest first."""
        return self._database.find(DOUBTS, {}, order="rank", limit=limit, skip=skip)

    def replace_doubts(self, pack: str, items: Iterable[str], doubts: Sequence[Row]) -> None:
        """Make these the only doubts about these items. Each has `a` and `b`, a `chance` and a `reason`."""
        rows = {}
        for doubt in doubts:
            key = f"{1 - doubt['chance']:.2f} {doubt['a']} {doubt['b']} {doubt['reason']}"
            rows[key] = doubt | {"id": key, "rank": key, "pack": pack}
        known = {
            row["id"]
            for batch in batched(items)
            for end in "ab"
            for row in self._database.find(DOUBTS, {end: OneOf(batch)}, columns=("pack",), order=end)
            if row["pack"] == pack
        }
        self._database.write(DOUBTS, [rows[key] for key in rows.keys() - known], replace=True)
        for batch in batched(known - rows.keys()):
            self._database.delete(DOUBTS, {"id": OneOf(batch)})

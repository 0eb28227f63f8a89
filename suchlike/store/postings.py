"""The inverted index of the catalogue's offers, by which matching finds an offer's neighbours."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from suchlike.store.database import Database, OneOf, batched
from suchlike.store.schema import OFFER_TERMS, POSTINGS
from suchlike.store.serialisation import to_json

# Rows to a write, so that a large import holds neither the database nor their text for long.
ROWS = 5000


class StoredIndex:
    """A pack's rows are written under its lease. No term has a line break."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def postings(self, pack: str, terms: Iterable[str]) -> Iterator[tuple[str, Any]]:
        """Of the terms that have any."""
        for batch in batched(sorted(terms)):
            where = {"id": OneOf([f"{pack}/{term}" for term in batch])}
            for row in self._database.find(POSTINGS, where, columns=("offers",)):
                yield row["id"].removeprefix(f"{pack}/"), json.loads(row["offers"])

    def save_postings(
        self, pack: str, epoch: int, postings: Iterable[tuple[str, Sequence[object] | None]]
    ) -> None:
        """A term with an empty list is forgotten."""
        for batch in batched(postings, ROWS):
            rows = [{"id": f"{pack}/{term}", "offers": to_json(own), "epoch": epoch} for term, own in batch]
            self._database.write(POSTINGS, [row for row in rows if row["offers"] != "[]"], replace=True)
            for ids in batched(row["id"] for row in rows if row["offers"] == "[]"):
                self._database.delete(POSTINGS, {"id": OneOf(ids)})

    def terms(self, offers: Iterable[str]) -> dict[str, list[str]]:
        """Under which each of these offers may be posted."""
        return {
            row["id"]: row["terms"].split("\n")
            for batch in batched(offers)
            for row in self._database.find(OFFER_TERMS, {"id": OneOf(batch)}, columns=("terms",))
        }

    def save_terms(self, epoch: int, terms: Iterable[tuple[str, Iterable[str]]]) -> None:
        """An offer without terms is forgotten."""
        for batch in batched(terms, ROWS):
            rows = [{"id": offer, "terms": "\n".join(own), "epoch": epoch} for offer, own in batch]
            self._database.write(OFFER_TERMS, [row for row in rows if row["terms"]], replace=True)
            for ids in batched(row["id"] for row in rows if not row["terms"]):
                self._database.delete(OFFER_TERMS, {"id": OneOf(ids)})

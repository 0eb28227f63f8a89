"""What each page of a run says of its products and of where more may be, for choosing the next round."""

from collections.abc import Iterator, Mapping
from typing import Any

from suchlike.store.database import Database
from suchlike.store.schema import NAVIGATION
from suchlike.store.serialisation import from_blob


class StoredNavigation:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, run_id: str, blobs: Mapping[str, bytes]) -> None:
        """By the ids of the pages' frontier entries."""
        rows = [{"id": id_, "run": run_id, "data": blob} for id_, blob in blobs.items()]
        self._database.write(NAVIGATION, rows, replace=True)

    def scan(self, run_id: str) -> Iterator[tuple[str, Any]]:
        return (
            (row["id"], from_blob(row["data"])) for row in self._database.scan(NAVIGATION, {"run": run_id})
        )

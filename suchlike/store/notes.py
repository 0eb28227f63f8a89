"""Notes: what the tasks of one gathering hand to each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from suchlike.store.database import Database, OneOf, batched
from suchlike.store.packing import pack, unpack
from suchlike.store.schema import NOTES


class Notes:
    """Those of the run's gathering that is known by `key`. A writer that writes again replaces its own."""

    def __init__(self, database: Database, run_id: str, key: str) -> None:
        self._database, self._run, self._key = database, run_id, key

    def write(self, writer: int, topics: Mapping[str, Sequence[object]]) -> None:
        rows = (
            {
                "id": f"{self._key}/{topic}/{writer:06}/{number:06}",
                "run": self._run,
                "topic": f"{self._key}/{topic}",
                "data": pack(some),
            }
            for topic, values in topics.items()
            for number, some in enumerate(batched(values))
        )
        for batch in batched(rows):
            self._database.write(NOTES, batch, replace=True)

    def read(self, topic: str) -> Iterator[Any]:
        rows = self._database.scan(NOTES, {"run": self._run, "topic": f"{self._key}/{topic}"})
        return (value for row in rows for value in unpack(row["data"]))

    def define(self, values: Iterable[tuple[str, str]]) -> None:
        """Keep values that are looked up by name."""
        for batch in batched(values):
            rows = [{"id": f"{self._key}={n}", "run": self._run, "data": v.encode()} for n, v in batch]
            self._database.write(NOTES, rows, replace=False)

    def look_up(self, names: Iterable[str]) -> dict[str, str]:
        batches = batched(f"{self._key}={name}" for name in names)
        rows = (row for batch in batches for row in self._database.find(NOTES, {"id": OneOf(batch)}))
        return {row["id"].partition("=")[2]: row["data"].decode() for row in rows}

    def clear(self) -> None:
        """Drop them, and those of the run's earlier gatherings."""
        for batch in batched(self._database.find(NOTES, {"run": self._run}, columns=())):
            ids = [row["id"] for row in batch if row["id"][: len(self._key)] <= self._key]
            self._database.delete(NOTES, {"id": OneOf(ids)})

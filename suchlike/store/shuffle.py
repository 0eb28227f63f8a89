"""The shuffle between two phases of a gathering: each part of the first writes to any part of the second."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from suchlike.store.database import Between, Database, batched
from suchlike.store.schema import SHUFFLE
from suchlike.store.serialisation import from_blob, to_blob


class Shuffle:
    """Its `name` starts with the id of its run."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name

    def write(self, writer: int, partitions: Mapping[int, Sequence[object]]) -> None:
        """A writer that writes again replaces its own."""
        rows = (
            {"id": f"{self._name}/{partition:06}/{writer:06}/{number:06}", "data": to_blob(some)}
            for partition, values in partitions.items()
            for number, some in enumerate(batched(values))
        )
        for batch in batched(rows):
            self._database.write(SHUFFLE, batch, replace=True)

    def read(self, partition: int) -> Iterator[Any]:
        prefix = f"{self._name}/{partition:06}/"
        rows = self._database.find(SHUFFLE, {"id": Between(prefix, f"{prefix}~")})
        return (value for row in rows for value in from_blob(row["data"]))

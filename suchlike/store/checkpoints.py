"""Checkpoints: values that a run works out once, so that a second attempt finds what the first did."""

import secrets
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from suchlike.store.database import Between, Database
from suchlike.store.schema import CHECKPOINTS
from suchlike.store.serialisation import MAX_BLOB_BYTES, from_blob, to_blob

T = TypeVar("T")


class Checkpoint(Generic[T]):
    """A value of any size, written once. Its `name` starts with the id of its run."""

    def __init__(self, database: Database, name: str, shape: type[T]) -> None:
        self._database, self._name = database, name
        self._shape: Any = shape

    def exists(self) -> bool:
        return bool(self._database.count(CHECKPOINTS, {"id": self._name}))

    def get(self) -> T | None:
        if not (head := self._database.first(CHECKPOINTS, {"id": self._name})):
            return None
        blob = head["data"]
        if head["rest"]:
            blob += b"".join(row["data"] for row in self._database.find(CHECKPOINTS, _below(head["rest"])))
        value: T = _adapter(self._shape).validate_python(from_blob(blob))
        return value

    def keep(self, value: T) -> None:
        """Unless there is one. The row under the name goes last, and so says that the rest is there."""
        blob, rest = to_blob(value), f"{self._name}/{secrets.token_hex(4)}/"
        first, *others = (blob[at : at + MAX_BLOB_BYTES] for at in range(0, len(blob), MAX_BLOB_BYTES))
        rows = [{"id": f"{rest}{number:06}", "data": data} for number, data in enumerate(others)]
        self._database.write(CHECKPOINTS, rows, replace=False)
        head = {"id": self._name, "data": first, "rest": rest if others else None}
        self._database.write(CHECKPOINTS, [head], replace=False)

    def first(self, value: T) -> T:
        """Keep the value, and return the one that was kept first."""
        self.keep(value)
        kept = self.get()
        return value if kept is None else kept

    def drop(self) -> None:
        self._database.delete(CHECKPOINTS, {"id": self._name})


def _below(prefix: str) -> dict[str, Between]:
    return {"id": Between(prefix, f"{prefix}~")}


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)

"""The blocks and items of the catalogue whose offers have changed, until they are worked out again."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal
from zlib import crc32

from suchlike.store.database import Database, OneOf, batched
from suchlike.store.runs import Runs
from suchlike.store.schema import PENDING
from suchlike.store.serialisation import from_blob, to_blob

# The keys of a "link" are offers or items that must be linked again, though they may be gone by then.
Kind = Literal["block", "link", "item"]


def shard_of(key: str, shards: int) -> int:
    return crc32(key.encode()) % shards


class Pending:
    """An `owner` is a run's id and a pack's name, with a slash between."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, owner: str, kind: Kind, keys: Iterable[str], shards: int) -> None:
        of_shard = defaultdict(list)
        for key in set(keys):
            of_shard[shard_of(key, shards)].append(key)
        rows = [
            {"id": secrets.token_hex(12), "owner": owner, "kind": kind, "shard": shard, "data": to_blob(some)}
            for shard, own in of_shard.items()
            for some in batched(own)
        ]
        self._database.write(PENDING, rows, replace=False)

    @contextmanager
    def taken(self, owner: str, kind: Kind, shard: int) -> Iterator[list[str]]:
        """The shard's keys, which stay pending if the block does not end well."""
        rows = self._database.find(PENDING, {"owner": owner, "kind": kind, "shard": shard})
        yield sorted({key for row in rows for key in from_blob(row["data"])})
        for batch in batched(row["id"] for row in rows):
            self._database.delete(PENDING, {"id": OneOf(batch)})

    def adopt(self, owner: str) -> None:
        """Take over what this run, or one that has stopped, left undone for the same pack."""
        for (other,) in self._database.tally(PENDING, {}, "owner"):
            run_id, _, name = other.partition("/")
            if other == owner or (
                name == owner.partition("/")[2] and not Runs(self._database).is_running(run_id)
            ):
                self._database.update(PENDING, {"owner": other}, {"owner": owner, "shard": 0})

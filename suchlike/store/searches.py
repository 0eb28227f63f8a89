"""The searches of each run. They double as a cache, since searching again costs money and captchas."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from suchlike.store.database import Between, Database, Row
from suchlike.store.schema import SEARCHES
from suchlike.store.serialisation import to_json

# After any other outcome, even "empty", the engine may do better next time.
ANSWERED = "results"


@dataclass(frozen=True)
class StoredSearch:
    """`outcome` is None until it has run. Searches with one `key` would get the same answer.

    `found` counts its `urls`. Where the engine's terms forbid keeping those, there is no key, and they are
    dropped as soon as they are queued.
    """

    id: str
    run: str
    engine: str
    query: str
    quota: int
    key: str | None = None
    outcome: str | None = None
    note: str = ""
    urls: list[str] = field(default_factory=list)
    found: int = 0
    searched: float | None = None


class Searches:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, searches: Iterable[StoredSearch], *, replace: bool) -> None:
        rows = [vars(search) | {"urls": to_json(search.urls)} for search in searches]
        self._database.write(SEARCHES, rows, replace=replace)

    def of_run(self, run_id: str) -> list[StoredSearch]:
        return list(map(_search, self._database.find(SEARCHES, {"run": run_id})))

    def answered(self, key: str, since: float) -> StoredSearch | None:
        where = {"key": key, "searched": Between(above=since), "outcome": ANSWERED}
        row = self._database.first(SEARCHES, where, order="-searched")
        return _search(row) if row else None


def _search(row: Row) -> StoredSearch:
    return StoredSearch(**row | {"urls": json.loads(row["urls"])})

"""Frontier: the pages that a run is to read, and how far each has come."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from suchlike.store.database import Database, OneOf, Row, batched
from suchlike.store.schema import FRONTIER
from suchlike.store.serialisation import digest
from suchlike.store.vitals import stamped

# queued (to download) -> ready (to mine) -> mined; or failed, with a cause.
State = Literal["queued", "ready", "mined", "failed"]
# What a page was asked for as: one that the user or a search engine named, one that a link or sitemap led to,
# a page of a shop's own search, a known offer's address that nothing led to, or a sitemap.
Role = Literal["start", "link", "results", "recheck", "sitemap"]
Origin = Literal["fetched", "reused", "file"]

# Work that has killed its process this many times is not tried again.
MAX_ATTEMPTS = 3
# The causes by which a server says that a page is gone. After any other, it was only not seen.
MISSING = ("HTTP 404", "HTTP 410")
REFUSED = "refused by the store"
# The cause of a mined page that gave nothing, and was rendered without some of its data, as the header notes.
# If the header says that its own data is missing, so is the page.
LACKS_DATA, LACKS_DATA_HEADER = "its data did not load", "x-suchlike-lacks-data"
CRASHED = "crashed its worker"


@dataclass(frozen=True)
class FrontierEntry:
    """`source` is the URL or path that users see. The bytes are in the stored `page` or the `file` URI.

    `seen` is when the page, or its failure, was so: the time of the fetch, of the WARC record or of the
    file's last change. `final` is where its redirects ended, once it has been read. Of a host's
    queued pages, those with the lowest `priority` are fetched first. `depth` counts the links that were
    followed to a page, or the sitemaps that led to a sitemap.
    """

    id: str
    run: str
    source: str
    host: str
    state: State
    role: Role = "start"
    round: int = 1
    depth: int = 0
    priority: int = 0
    origin: Origin | None = None
    page: str | None = None
    file: str | None = None
    cause: str | None = None
    attempts: int = 0
    seen: float | None = None
    final: str | None = None
    collected: float | None = None
    ended: float | None = None

    @property
    def was_seen(self) -> bool:
        """Whether the run knows what is at this address: it read the page, or was told that there is none."""
        return (self.final is not None and self.cause != LACKS_DATA) or self.cause in MISSING


def entry_id(run_id: str, source: str) -> str:
    """Entries sort alike in every run, whatever order they arrived in."""
    return f"{run_id}/{digest(source)}"


def arrival(page_id: str, origin: Origin, seen: float) -> Row:
    return {"state": "ready", "origin": origin, "page": page_id, "attempts": 0, "cause": None, "seen": seen}


def failure(cause: str) -> Row:
    return {"state": "failed", "cause": cause}


class Frontier:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, entries: Iterable[FrontierEntry]) -> None:
        """Add those that the run does not have yet."""
        for batch in batched(entries):
            self._database.write(FRONTIER, list(map(vars, batch)), replace=False)

    def get(self, ids: Sequence[str]) -> list[FrontierEntry]:
        return [FrontierEntry(**row) for row in self._database.find(FRONTIER, {"id": OneOf(ids)})]

    def unknown(self, run_id: str, sources: Sequence[str]) -> list[str]:
        """Those of `sources` that the run has no entry for."""
        batches = batched(entry_id(run_id, source) for source in sources)
        known = {entry.source for batch in batches for entry in self.get(batch)}
        return [source for source in sources if source not in known]

    def scan(self, run_id: str, **where: object) -> Iterator[FrontierEntry]:
        return (FrontierEntry(**row) for row in self._database.scan(FRONTIER, {"run": run_id, **where}))

    def part(self, run_id: str, limit: int, skip: int = 0, **where: object) -> list[FrontierEntry]:
        rows = self._database.find(FRONTIER, {"run": run_id, **where}, limit=limit, skip=skip)
        return [FrontierEntry(**row) for row in rows]

    def ids(self, run_id: str, state: State, limit: int) -> list[str]:
        rows = self._database.find(FRONTIER, {"run": run_id, "state": state}, columns=(), limit=limit)
        return [row["id"] for row in rows]

    def next_of(self, run_id: str, host: str, limit: int, *, from_end: bool = False) -> list[FrontierEntry]:
        """By priority, or `from_end` backwards."""
        where, order = (
            {"run": run_id, "state": "queued", "host": host},
            "-priority" if from_end else "priority",
        )
        return [
            FrontierEntry(**row) for row in self._database.find(FRONTIER, where, order=order, limit=limit)
        ]

    def change(self, state: State, changes: Mapping[str, Row]) -> None:
        """Apply each entry's change if the entry is still in `state`, so that doing it twice is harmless."""
        self._database.update_each(
            FRONTIER,
            [({"id": id_, "state": state}, stamped(state, row, time.time())) for id_, row in changes.items()],
        )

    def change_all(self, run_id: str, where: Row, values: Row) -> int:
        return self._database.update(FRONTIER, {"run": run_id, **where}, values)

    def count(self, run_id: str, **where: object) -> int:
        return self._database.count(FRONTIER, {"run": run_id, **where})

    def tally(self, run_id: str, column: str, **where: object) -> Counter[str]:
        counts = self._database.tally(FRONTIER, {"run": run_id, **where}, column)
        return Counter({value: count for (value,), count in counts.items()})

"""The parts in which a run adds its sources to a corpus, and how far each has come."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from suchlike.store.database import Database, Row, batched
from suchlike.store.schema import CORPUS_PARTS
from suchlike.store.serialisation import from_blob, to_blob, to_json

_PROGRESS = ("size", "done", "position", "most", "suspect", "tries", "seconds", "read", "counts", "is_whole")


@dataclass
class CorpusPart:
    """Its records before `position` are stored. They are the share `done` of its `size` in bytes, if known.

    `read` of them were pages, and it may read `most`. `counts` has the records by outcome or cause of
    failure. The records up to `suspect` were being mined when it was last heard of, and the next has
    had so many `tries` by itself.
    """

    number: int
    size: int = 0
    done: float = 0.0
    position: int = 0
    most: int | None = None
    suspect: int = 0
    tries: int = 0
    seconds: float = 0.0
    read: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    is_whole: bool = False


class CorpusParts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, run_id: str, key: str, sources: Iterable[tuple[object, int]]) -> None:
        """Each source with its size. Those that the run has stay as they are."""
        for batch in batched(enumerate(sources), 100):
            rows = [
                _row(CorpusPart(number, size))
                | {"id": _id(run_id, number), "run": run_id, "corpus": key, "source": to_blob(source)}
                for number, (source, size) in batch
            ]
            self._database.write(CORPUS_PARTS, rows, replace=False)

    def get(self, run_id: str, number: int) -> tuple[CorpusPart, str, Any] | None:
        """The part, its corpus's key, and its source."""
        row = self._database.first(CORPUS_PARTS, {"id": _id(run_id, number)})
        return (_part(row), row["corpus"], from_blob(row["source"])) if row else None

    def scan(self, run_id: str) -> Iterator[CorpusPart]:
        return map(_part, self._database.scan(CORPUS_PARTS, {"run": run_id}, columns=_PROGRESS))

    def save(self, run_id: str, part: CorpusPart) -> bool:
        """False if it is gone, with its run or its corpus."""
        return bool(self._database.update(CORPUS_PARTS, {"id": _id(run_id, part.number)}, _row(part)))

    def runs_of(self, key: str) -> list[str]:
        """Those that are adding to a corpus, or were when they stopped."""
        return [run for (run,) in self._database.tally(CORPUS_PARTS, {"corpus": key}, "run")]

    def clear(self, run_id: str) -> None:
        self._database.delete(CORPUS_PARTS, {"run": run_id})


def _id(run_id: str, number: int) -> str:
    return f"{run_id}/{number:08}"


def _row(part: CorpusPart) -> Row:
    return {name: vars(part)[name] for name in _PROGRESS} | {
        "counts": to_json(part.counts),
        "is_whole": int(part.is_whole),
    }


def _part(row: Row) -> CorpusPart:
    decoded = {"counts": json.loads(row["counts"]), "is_whole": bool(row["is_whole"])}
    return CorpusPart(int(row["id"].partition("/")[2]), **{name: row[name] for name in _PROGRESS} | decoded)

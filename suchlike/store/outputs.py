"""What runs produce: findings for each page, then the rows of the answer."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from suchlike.store.database import Between, Database, OneOf, batched
from suchlike.store.runs import Run, Runs
from suchlike.store.schema import FINDINGS, ROWS
from suchlike.store.serialisation import from_blob, to_json


class Findings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, run: Run, blobs: Mapping[str, bytes]) -> None:
        """Keep findings, as blobs, by entry id.

        Mining a page again replaces them, unless in an earlier round.
        """
        rows = [{"id": id_, "run": run.id, "data": data, "epoch": run.round} for id_, data in blobs.items()]
        self._database.write(FINDINGS, rows, replace=True)

    def drop_before(self, run_id: str, round_: int) -> None:
        self._database.delete(FINDINGS, {"run": run_id, "epoch": Between(below=round_)})

    def scan(self, run_id: str) -> Iterator[Any]:
        return (from_blob(row["data"]) for row in self._database.scan(FINDINGS, {"run": run_id}))

    def ids(self, run_id: str) -> Iterator[str]:
        return (row["id"] for row in self._database.scan(FINDINGS, {"run": run_id}, columns=()))

    def each(self, ids: Iterable[str]) -> Iterator[tuple[str, Any]]:
        for batch in batched(ids, 100):
            found = {row["id"]: row["data"] for row in self._database.find(FINDINGS, {"id": OneOf(batch)})}
            yield from ((id_, from_blob(found[id_])) for id_ in batch if id_ in found)

    def count(self, run_id: str) -> int:
        return self._database.count(FINDINGS, {"run": run_id})


def answer_key(run: Run) -> str:
    return f"{run.id}.{run.epoch:06}"


@dataclass(frozen=True)
class WrittenRows:
    """Rows that are in the store already, under the key `answer`, so that publishing need not copy them."""

    database: Database
    answer: str

    def __iter__(self) -> Iterator[tuple[bool, object]]:
        rows = self.database.scan(ROWS, {"run": self.answer})
        return ((bool(row["accepted"]), json.loads(row["data"])) for row in rows)


class ResultRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def publish(self, run: Run, rows: Iterable[tuple[bool, object]], outcome: object) -> None:
        """End the run with these rows, each with whether it is accepted; those first.

        They are written beside its present answer, which they replace in one step when all are there.
        """
        if isinstance(rows, WrittenRows):
            answer = rows.answer
        else:
            self.write(answer := answer_key(run), enumerate(rows))
        # The answer that is about to go may be halfway through an export, so it stays until the next.
        self._database.delete(ROWS, {"run": Between(run.answer or run.id, answer)})
        self._database.delete(ROWS, {"run": Between(run.id, run.answer or run.id)})
        Runs(self._database).conclude(run, answer, outcome)

    def write(self, answer: str, numbered: Iterable[tuple[int, tuple[bool, object]]]) -> None:
        """Add rows to an answer that is not yet published."""
        for batch in batched(numbered):
            stored = [
                {
                    "id": _row_id(answer, number),
                    "run": answer,
                    "accepted": int(accepted),
                    "data": to_json(row),
                }
                for number, (accepted, row) in batch
            ]
            self._database.write(ROWS, stored, replace=True)

    def scan(self, run: Run, *, only_accepted: bool) -> Iterator[Any]:
        return (json.loads(row["data"]) for row in self._database.scan(ROWS, _where(run, only_accepted)))

    def part(self, run: Run, start: int, stop: int) -> list[Any]:
        """The rows from `start` up to `stop`, counted from 0. It takes no longer far down a long answer."""
        answer = run.answer
        ids = Between(_row_id(answer, start - 1) if start > 0 else f"{answer}/", _row_id(answer, stop))
        return [json.loads(row["data"]) for row in self._database.find(ROWS, {"run": answer, "id": ids})]

    def at(self, run: Run, numbers: Iterable[int]) -> list[Any]:
        ids = OneOf([_row_id(run.answer, number) for number in numbers])
        return [json.loads(row["data"]) for row in self._database.find(ROWS, {"id": ids})]

    def count(self, run: Run, *, only_accepted: bool) -> int:
        last = self._database.first(ROWS, _where(run, only_accepted), columns=(), order="-id")
        return int(last["id"].partition("/")[2]) + 1 if last else 0


def _row_id(answer: str | None, number: int) -> str:
    return f"{answer}/{number:010}"


def _where(run: Run, only_accepted: bool) -> dict[str, object]:
    return {"run": run.answer, "accepted": 1} if only_accepted else {"run": run.answer}

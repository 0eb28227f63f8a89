"""What runs produce: findings for each page, then the rows of the answer."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from suchlike.store.database import Between, Database, OneOf, batched
from suchlike.store.packing import to_json, unpack
from suchlike.store.schema import FINDINGS, ROWS


class Findings:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, run_id: str, packed: Mapping[str, bytes]) -> None:
        """Keep packed findings by item id. Mining a page again replaces them."""
        rows = [{"id": id_, "run": run_id, "data": data} for id_, data in packed.items()]
        self._database.write(FINDINGS, rows, replace=True)

    def scan(self, run_id: str) -> Iterator[Any]:
        return (found for _, found in self.with_ids(run_id))

    def with_ids(self, run_id: str) -> Iterator[tuple[str, Any]]:
        return ((row["id"], unpack(row["data"])) for row in self._database.scan(FINDINGS, {"run": run_id}))

    def each(self, ids: Iterable[str]) -> Iterator[Any]:
        for batch in batched(ids):
            found = {row["id"]: row["data"] for row in self._database.find(FINDINGS, {"id": OneOf(batch)})}
            yield from (unpack(found[id_]) for id_ in batch if id_ in found)

    def count(self, run_id: str) -> int:
        return self._database.count(FINDINGS, {"run": run_id})


class ResultRows:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(self, run_id: str, rows: Iterable[tuple[bool, object]]) -> None:
        """Make these the answer, in this order. Each comes with whether it is accepted; those first."""
        last = ""
        for batch in batched(enumerate(rows)):
            stored = [
                {
                    "id": _row_id(run_id, number),
                    "run": run_id,
                    "accepted": int(accepted),
                    "data": to_json(row),
                }
                for number, (accepted, row) in batch
            ]
            self._database.write(ROWS, stored, replace=True)
            last = _row_id(run_id, batch[-1][0])
        self._database.delete(ROWS, {"run": run_id, "id": Between(above=last)})

    def scan(self, run_id: str, *, only_accepted: bool) -> Iterator[Any]:
        return (json.loads(row["data"]) for row in self._database.scan(ROWS, _where(run_id, only_accepted)))

    def part(self, run_id: str, start: int, stop: int) -> list[Any]:
        """The rows from `start` up to `stop`, counted from 0. It takes no longer far down a long answer."""
        ids = Between(_row_id(run_id, start - 1) if start > 0 else f"{run_id}/", _row_id(run_id, stop))
        return [json.loads(row["data"]) for row in self._database.find(ROWS, {"run": run_id, "id": ids})]

    def at(self, run_id: str, numbers: Iterable[int]) -> list[Any]:
        ids = OneOf([_row_id(run_id, number) for number in numbers])
        return [json.loads(row["data"]) for row in self._database.find(ROWS, {"id": ids})]

    def count(self, run_id: str, *, only_accepted: bool) -> int:
        last = self._database.first(ROWS, _where(run_id, only_accepted), columns=(), order="-id")
        return int(last["id"].partition("/")[2]) + 1 if last else 0


def _row_id(run_id: str, number: int) -> str:
    return f"{run_id}/{number:010}"


def _where(run_id: str, only_accepted: bool) -> dict[str, object]:
    return {"run": run_id, "accepted": 1} if only_accepted else {"run": run_id}

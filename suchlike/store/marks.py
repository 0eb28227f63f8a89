"""What the user said of rows. A concept's runs share their marks, and any other run has its own."""

import json
from dataclasses import dataclass
from typing import Literal

from suchlike.store.concepts import concept_id
from suchlike.store.database import Database, OneOf, Row
from suchlike.store.runs import Run
from suchlike.store.schema import MARKS
from suchlike.store.serialisation import digest, to_json

MarkKind = Literal["name", "alias", "list", "site", "sense", "pair"]


@dataclass(frozen=True)
class Mark:
    """`names` is a name; an alias, and if it is right its row's name; a list's page and its names; a site;
    some members of a sense; or the two terms of a pair. A mark on an alias says nothing of its row.
    """

    names: list[str]
    right: bool
    kind: MarkKind


def mark_key(kind: MarkKind, subject: str) -> str:
    """For an alias, a list, a site or a sense. A name's key is its own, and has no colon."""
    return f"{subject}:{kind}"


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, run: Run) -> dict[str, Mark]:
        """By key, in the keys' order."""
        rows = sorted(self._database.scan(MARKS, {"scope": _scope(run)}), key=lambda row: row["key"])
        return {row["key"]: _mark(row) for row in rows}

    def find(self, run: Run, key: str) -> Mark | None:
        row = self._database.first(MARKS, {"id": digest(_scope(run), key)})
        return _mark(row) if row else None

    def count(self, run: Run) -> int:
        return self._database.count(MARKS, {"scope": _scope(run)})

    def put(self, run: Run, key: str, mark: Mark) -> None:
        row = {"scope": _scope(run), "key": key, "names": to_json(mark.names), "right": int(mark.right)}
        self._database.write(MARKS, [row | {"kind": mark.kind, "id": digest(_scope(run), key)}], replace=True)

    def remove(self, run: Run, keys: list[str]) -> None:
        self._database.delete(MARKS, {"id": OneOf([digest(_scope(run), key) for key in keys])})


def _mark(row: Row) -> Mark:
    return Mark(json.loads(row["names"]), bool(row["right"]), row["kind"])


def _scope(run: Run) -> str:
    return f"concept/{concept_id(run.concept)}" if run.concept else run.id

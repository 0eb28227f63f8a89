"""Concepts: named definitions of runs, each with the time at which it is next due."""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from suchlike.errors import UsageError
from suchlike.store.database import Between, Database, Row
from suchlike.store.schema import CONCEPTS, RUNS
from suchlike.store.serialisation import to_json

# No name starts so.
_ASIDE = " "


@dataclass(frozen=True)
class Concept:
    """`id` is the name without regard to case. `due` is None if there is no schedule."""

    id: str
    name: str
    definition: dict[str, Any]
    due: float | None
    last_run: str | None


class Concepts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, name: str, definition: dict[str, Any], due: float | None) -> None:
        values = {"definition": to_json(definition), "due": due}
        self._database.write(CONCEPTS, [values | {"id": concept_id(name), "name": name}], replace=False)
        self._database.update(CONCEPTS, {"id": concept_id(name)}, values)

    def find(self, name: str) -> Concept | None:
        row = self._database.first(CONCEPTS, {"id": concept_id(name)})
        return _concept(row) if row else None

    def get(self, name: str) -> Concept:
        if concept := self.find(name):
            return concept
        raise UsageError(f"There is no concept {name!r}. `suchlike concept list` shows them.")

    def all(self) -> list[Concept]:
        return [
            _concept(row) for row in self._database.scan(CONCEPTS, {}) if not row["id"].startswith(_ASIDE)
        ]

    def set_aside(self, concept: Concept) -> None:
        """Remove it, so that it can be restored."""
        row = vars(concept) | {
            "id": f"{_ASIDE}{concept.id} {secrets.token_hex(4)}",
            "definition": to_json(concept.definition),
            "due": None,
        }
        self._database.write(CONCEPTS, [row], replace=True)
        self.remove(concept)

    def aside(self) -> list[Concept]:
        return list(map(_concept, self._database.find(CONCEPTS, {"id": Between(_ASIDE, "!")})))

    def due(self, now: float) -> list[Concept]:
        return list(map(_concept, self._database.find(CONCEPTS, {"due": Between(below=now)}, order="due")))

    def begin(self, concept: Concept, run_id: str, due: float | None) -> bool:
        """Record its new run, unless another was recorded or it was changed since `concept` was read."""
        unchanged = {"id": concept.id, "last_run": concept.last_run, "due": concept.due}
        return bool(self._database.update(CONCEPTS, unchanged, {"last_run": run_id, "due": due}))

    def adopt_runs(self, concept: Concept) -> None:
        """Give it the runs of a removed concept whose name differed only in case."""
        for (name,) in self._database.tally(RUNS, {}, "concept"):
            if name and concept_id(name) == concept.id:
                self._database.update(RUNS, {"concept": name}, {"concept": concept.name})

    def remove(self, concept: Concept) -> None:
        self._database.delete(CONCEPTS, {"id": concept.id})


def concept_id(name: str) -> str:
    return " ".join(name.casefold().split())


def _concept(row: Row) -> Concept:
    return Concept(**row | {"definition": json.loads(row["definition"])})

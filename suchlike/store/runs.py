"""Runs: what was asked for, and how it ended."""

import json
import secrets
import time
from dataclasses import dataclass
from typing import Any, Literal

from suchlike.errors import UsageError
from suchlike.store.database import Between, Database, OneOf, Row
from suchlike.store.packing import to_json
from suchlike.store.schema import FINDINGS, ITEMS, ROWS, RUNS, SEARCHES, TASKS

State = Literal["preparing", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Run:
    """`spec` is the request and `outcome` what the job noted at the end, both as JSON values."""

    id: str
    job: str
    concept: str | None
    state: State
    round: int
    created: float
    finished: float | None
    spec: dict[str, Any]
    outcome: dict[str, Any]
    error: str | None


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, job: str, spec: object, concept: str | None = None, run_id: str | None = None) -> Run:
        run_id = run_id or new_run_id()
        row = {"id": run_id, "job": job, "concept": concept, "state": "preparing", "round": 0}
        row_data = {"created": time.time(), "spec": to_json(spec), "outcome": "{}"}
        self._database.write(RUNS, [row | row_data], replace=False)
        return self.get(run_id)

    def find(self, run_id: str) -> Run | None:
        row = self._database.first(RUNS, {"id": run_id})
        return _run(row) if row else None

    def is_running(self, run_id: str) -> bool:
        return bool(self._database.count(RUNS, {"id": run_id, "state": "running"}))

    def get(self, name: str) -> Run:
        """The run with this id, the only one whose id starts so, or for "last" the newest."""
        name = name.strip().lower()
        if run := self.find(name) or (name == "last" and next(iter(self.newest(limit=1)), None)):
            return run
        rows = self._database.find(RUNS, {"id": Between(name, name + "~")}, limit=2)
        if len(rows) != 1 or not name:
            problem = "Several runs start with" if rows else "There is no run"
            raise UsageError(f"{problem} {name!r}. `suchlike runs list` shows them.")
        return _run(rows[0])

    def newest(self, *, limit: int | None = None, skip: int = 0, **where: object) -> list[Run]:
        return list(map(_run, self._database.find(RUNS, where, order="-created", limit=limit, skip=skip)))

    def move(self, run_id: str, old: list[State], new: State, error: str | None = None) -> bool:
        """Change the state if it is one of `old`. Of several callers, one succeeds."""
        finished = None if new in ("preparing", "running") else time.time()
        values = {"state": new, "finished": finished, "error": error}
        return bool(self._database.update(RUNS, {"id": run_id, "state": OneOf(old)}, values))

    def note(self, run_id: str, outcome: object) -> None:
        self._database.update(RUNS, {"id": run_id}, {"outcome": to_json(outcome)})

    def delete(self, run_id: str) -> None:
        """Remove the run and its results. Its pages stay."""
        self.move(run_id, ["preparing", "running", "done"], "cancelled")
        for table in (TASKS, ROWS, FINDINGS, ITEMS, SEARCHES):
            self._database.delete(table, {"run": run_id})
        self._database.delete(RUNS, {"id": run_id})


def new_run_id() -> str:
    return secrets.token_hex(5)


def _run(row: Row) -> Run:
    return Run(**row | {"spec": json.loads(row["spec"]), "outcome": json.loads(row["outcome"])})

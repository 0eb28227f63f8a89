"""Runs: what was asked for, and how it ended."""

import json
import secrets
import time
from dataclasses import dataclass
from typing import Any, Literal

from suchlike.errors import UsageError
from suchlike.store.database import Between, Database, OneOf, Row
from suchlike.store.packing import to_json
from suchlike.store.schema import FINDINGS, ITEMS, MARKS, ROWS, RUNS, SEARCHES, TASKS

State = Literal["preparing", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Run:
    """`spec` is the request and `outcome` what the job noted at the end, both as JSON values.

    `round` is 0 until it has been prepared. A `cluster` run has all its pages in the store, so any worker
    can take it on.
    """

    id: str
    job: str
    concept: str | None
    state: State
    round: int
    cluster: bool
    created: float
    finished: float | None
    spec: dict[str, Any]
    outcome: dict[str, Any]
    error: str | None


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, job: str, spec: object, concept: str | None = None, *, cluster: bool = False) -> Run:
        run_id = secrets.token_hex(5)
        run = Run(run_id, job, concept, "preparing", 0, cluster, time.time(), None, {}, {}, None)
        row = vars(run) | {"cluster": int(cluster), "spec": to_json(spec), "outcome": "{}"}
        self._database.write(RUNS, [row], replace=False)
        return _run(row)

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

    def unfinished(self, concept: str) -> Run | None:
        return next(iter(self.newest(limit=1, concept=concept, state=OneOf(["preparing", "running"]))), None)

    def move(self, run_id: str, old: list[State], new: State, error: str | None = None) -> bool:
        """Change the state if it is one of `old`. Of several callers, one succeeds."""
        finished = None if new in ("preparing", "running") else time.time()
        values = {"state": new, "finished": finished, "error": error}
        return bool(self._database.update(RUNS, {"id": run_id, "state": OneOf(old)}, values))

    def begin_round(self, run_id: str, number: int) -> None:
        self._database.update(RUNS, {"id": run_id, "round": Between(below=number)}, {"round": number})

    def note(self, run_id: str, outcome: object) -> None:
        self._database.update(RUNS, {"id": run_id}, {"outcome": to_json(outcome)})

    def cancel(self, run_id: str) -> bool:
        """Stop the run if it is unfinished. Crawls in hand notice within seconds."""
        cancelled = self.move(run_id, ["preparing", "running"], "cancelled")
        self._database.delete(TASKS, {"run": run_id})
        return cancelled

    def delete(self, run_id: str) -> None:
        """Remove the run and its results. Its pages stay."""
        self.move(run_id, ["preparing", "running", "done"], "cancelled")
        for table in (TASKS, ROWS, FINDINGS, ITEMS, SEARCHES):
            self._database.delete(table, {"run": run_id})
        self._database.delete(MARKS, {"scope": run_id})
        self._database.delete(RUNS, {"id": run_id})


def _run(row: Row) -> Run:
    decoded: Row = {name: json.loads(row[name]) for name in ("spec", "outcome")}
    decoded["cluster"] = bool(row["cluster"])
    return Run(**row | decoded)

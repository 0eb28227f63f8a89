"""Runs: what was asked for, and how it ended."""

import json
import secrets
import shutil
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from extractor.messages import _, from_stored, joined
from suchlike import settings
from suchlike.errors import LeaseLost, UsageError
from suchlike.store.concepts import Concepts
from suchlike.store.database import Between, Database, OneOf, Row
from suchlike.store.deliveries import Deliveries
from suchlike.store.schema import (
    CHECKPOINTS,
    CORPUS_PARTS,
    DELIVERIES,
    FINDINGS,
    FRONTIER,
    LINKS,
    MARKS,
    NAVIGATION,
    ROWS,
    RUNS,
    SEARCHES,
    SHUFFLE,
    SLOTS,
    TASKS,
)
from suchlike.store.serialisation import message_column, message_in, to_json

State = Literal["preparing", "running", "done", "failed", "cancelled"]
GOING: list[State] = ["preparing", "running"]
# A condition on `answer`: there is one.
ANSWERED = Between(above="")
# So many earlier answers are kept for a diff that is owed. What older ones knew is noted with these.
ANSWERS_IN_A_DIFF = 2


@dataclass(frozen=True)
class Run:
    """`spec` is the request, `job_state` what the job remembers between steps, and `outcome` what it says of
    its answer.

    `answer` is the key of its rows. It stays while the run is ranked again, until a new one is finished.
    `epoch` rises each time a process takes a step, and only the latest may write.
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
    job_state: dict[str, Any]
    epoch: int
    answer: str | None
    about: str

    @property
    def warnings(self) -> list[str]:
        return list(map(from_stored, self.outcome.get("warnings", ())))


def new_run_id() -> str:
    """With a letter first, no table or spreadsheet takes it for a number."""
    return secrets.choice("abcdef") + secrets.token_hex(5)[1:]


class Runs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        job: str,
        spec: object,
        about: Sequence[str] = (),
        concept: str | None = None,
        *,
        cluster: bool = False,
    ) -> Run:
        run_id, name = new_run_id(), ", ".join(about[:5]) + ", …" * (len(about) > 5)
        run = Run(
            run_id, job, concept, "preparing", 0, cluster, time.time(), None, {}, {}, None, {}, 0, None, name
        )
        row = vars(run) | {"cluster": int(cluster), "spec": to_json(spec), "outcome": "{}", "job_state": "{}"}
        self._database.write(RUNS, [row], replace=False)
        return _run(row)

    def find(self, run_id: str) -> Run | None:
        row = self._database.first(RUNS, {"id": run_id})
        return _run(row) if row else None

    def is_running(self, run_id: str) -> bool:
        return bool(self._database.count(RUNS, {"id": run_id, "state": "running"}))

    def on_cluster(self) -> list[str]:
        """The ids of the runs that workers may take on."""
        return [
            row["id"]
            for row in self._database.find(
                RUNS, {"state": "running", "cluster": 1}, columns=(), order="created"
            )
        ]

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
        return next(iter(self.newest(limit=1, concept=concept, state=OneOf(GOING))), None)

    def move(self, run_id: str, old: list[State], new: State, error: str | None = None) -> bool:
        """Change the state if it is one of `old`. Of several callers, one succeeds."""
        finished = None if new in GOING else time.time()
        values = {"state": new, "finished": finished, "error": message_column(error)}
        return bool(self._database.update(RUNS, {"id": run_id, "state": OneOf(old)}, values))

    def set_running(self, run_id: str) -> None:
        """Begin the first round of a run that is prepared."""
        self._database.update(RUNS, {"id": run_id, "round": 0}, {"round": 1})
        self.move(run_id, ["preparing"], "running")

    def next_epoch(self, run: Run) -> Run:
        """Become the only process that may change the job's state and answer."""
        self._change(run, {"epoch": run.epoch + 1})
        return replace(run, epoch=run.epoch + 1)

    def save_state(self, run: Run, job_state: dict[str, Any], round_: int) -> Run:
        self._change(run, {"job_state": to_json(job_state), "round": round_})
        return replace(run, job_state=job_state, round=round_)

    def drop_scratch(self, first: str, last: str) -> None:
        """Remove the checkpoints and shuffles whose names start with `first`, `last` or anything between."""
        for table in (CHECKPOINTS, SHUFFLE):
            self._database.delete(table, {"id": Between(first, f"{last}~")})

    def conclude(self, run: Run, answer: str, outcome: object) -> None:
        """End the run with this answer, in one step."""
        ended = {"state": "done", "finished": time.time(), "error": None}
        self._change(run, ended | {"answer": answer, "outcome": to_json(outcome or {})})

    def _change(self, run: Run, values: Row) -> None:
        if not self._database.update(RUNS, {"id": run.id, "epoch": run.epoch, "state": OneOf(GOING)}, values):
            raise LeaseLost(f"Run {run.id} was cancelled, or another process has taken it over.")

    def stop(self, run_id: str, state: Literal["failed", "cancelled"], error: str | None = None) -> bool:
        """End the run if it is unfinished. One that had an answer is done again, with that answer."""
        note = joined([error or _("Run {run} was cancelled.", run=run_id), _("Its earlier answer stands.")])
        answered = {"id": run_id, "state": OneOf(GOING), "answer": ANSWERED}
        values = {"state": "done", "finished": time.time(), "error": message_column(note)}
        ended = bool(self._database.update(RUNS, answered, values)) or self.move(run_id, GOING, state, error)
        self._database.delete(SLOTS, {"run": run_id})
        return ended

    def cancel(self, run_id: str) -> bool:
        """Crawls in hand notice within seconds."""
        cancelled = self.stop(run_id, "cancelled")
        self._database.delete(TASKS, {"run": run_id})
        return cancelled

    def owing(self, run: Run) -> Run | None:
        """The run, this or a later one, that needs this one's answer for a delivery that it still owes."""
        concept = Concepts(self._database).find(run.concept) if run.concept and run.answer else None
        if not (concept and concept.definition.get("outlets")):
            return None
        later = {"concept": run.concept, "created": Between(above=run.created)}
        rows = self._database.find(
            RUNS, later | {"answer": ANSWERED}, order="created", limit=ANSWERS_IN_A_DIFF + 1
        )
        answers = [run, *map(_run, rows)]
        going = self.unfinished(concept.name) if len(rows) < ANSWERS_IN_A_DIFF else None
        for one in filter(None, [*answers[: ANSWERS_IN_A_DIFF + 1], going]):
            if delivery := Deliveries(self._database).find(one.id):
                # The newest answer is owed even after the last attempt, and again whenever it is replaced.
                is_unsent = delivery.error or delivery.answer != one.answer
                if delivery.due is not None or (one is answers[-1] and is_unsent):
                    return one
        return None

    def delete(self, run_id: str, *, force: bool = False) -> None:
        """Remove the run and its results. Its pages stay. Only `force` drops a delivery that is owed."""
        if not force and (run := self.find(run_id)) and (owing := self.owing(run)):
            raise UsageError(
                f"Run {run_id} is needed for what run {owing.id} has yet to deliver. "
                f"`suchlike runs resume {owing.id}` tries that now, and --force deletes it anyway."
            )
        emptied = {"state": "cancelled", "finished": time.time(), "answer": None}
        self._database.update(RUNS, {"id": run_id}, emptied)
        self._database.delete(ROWS, {"run": Between(run_id, f"{run_id}~")})
        for table in (TASKS, NAVIGATION, SLOTS, LINKS, FINDINGS, FRONTIER, SEARCHES, CORPUS_PARTS):
            self._database.delete(table, {"run": run_id})
        self.drop_scratch(run_id, run_id)
        shutil.rmtree(settings.downloads_of(run_id), ignore_errors=True)
        self._database.delete(MARKS, {"scope": run_id})
        self._database.delete(DELIVERIES, {"id": run_id})
        self._database.delete(RUNS, {"id": run_id})


def _run(row: Row) -> Run:
    decoded: Row = {name: json.loads(row[name]) for name in ("spec", "outcome", "job_state")}
    decoded |= {"cluster": bool(row["cluster"]), "error": message_in(row["error"])}
    return Run(**row | decoded)

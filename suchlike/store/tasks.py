"""Tasks: the pieces of a run's present stage. A task exists until it is done."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from suchlike.store.database import Between, Database, FencedDatabase, OneOf, Row, batched
from suchlike.store.fencing import LEASE_SECONDS, Fence, Lease
from suchlike.store.leases import new_holder
from suchlike.store.schema import TASKS
from suchlike.store.serialisation import to_json

# Crawling is a stage, but has no tasks: its work is in the slots.
Stage = Literal["search", "crawl", "mine", "step", "gather"]
QUEUES = ("crawl", "mine", "rank")
QUEUE_OF: dict[Stage, str] = {
    "search": "crawl",
    "crawl": "crawl",
    "mine": "mine",
    "step": "rank",
    "gather": "rank",
}


def public_name(stage: Stage) -> str:
    """In Flower and in a run's progress, a job's steps go by the name of their queue."""
    return QUEUE_OF[stage] if stage == "step" else stage


@dataclass(frozen=True)
class Task:
    """`part` is the frontier entries to mine, the number of a part to gather, or the round that a step
    follows.

    `attempts` counts earlier claims.
    """

    id: str
    run: str
    stage: Stage
    part: Any
    holder: str | None
    until: float
    attempts: int
    sent: float


class Tasks:
    def __init__(self, database: Database, fence: Fence) -> None:
        self._database = FencedDatabase(database, fence)
        self._unfenced = database
        self._fence = fence

    def add(self, run_id: str, stage: Stage, parts: Sequence[object]) -> None:
        prefix = f"{run_id}/{stage}/{new_holder()[:6]}"
        fresh = {"run": run_id, "stage": stage, "until": 0.0, "attempts": 0, "sent": 0.0}
        for batch in batched(enumerate(parts)):
            rows = [fresh | {"id": f"{prefix}/{number:06}", "part": to_json(part)} for number, part in batch]
            self._database.write(TASKS, rows, replace=False)

    def first(self, run_id: str) -> Task | None:
        row = self._database.first(TASKS, {"run": run_id})
        return _task(row) if row else None

    def of_run(self, run_id: str) -> list[Task]:
        return list(map(_task, self._database.find(TASKS, {"run": run_id})))

    def free(self, run_id: str, limit: int, **where: object) -> list[Task]:
        """Tasks that no living process holds."""
        unheld = {"run": run_id, "until": Between(below=time.time()), **where}
        return list(map(_task, self._database.find(TASKS, unheld, limit=limit)))

    def held(self, run_id: str) -> int:
        return self._database.count(TASKS, {"run": run_id, "until": Between(above=time.time())})

    @contextmanager
    def claim(self, task_id: str, holder: str) -> Iterator[Task | None]:
        """Hold the task while the block runs, or yield None if it is done or held.

        The task is done when the block ends, and free again if the block raises. Once it is cancelled or
        taken over, the block's writes raise `LeaseLost`.
        """
        row = self._database.first(TASKS, {"id": task_id})
        now = time.time()
        if not row or not self._database.update(
            TASKS,
            {"id": task_id, "until": Between(below=now), "attempts": row["attempts"]},
            {"holder": holder, "until": now + LEASE_SECONDS, "attempts": row["attempts"] + 1},
        ):
            yield None
            return
        mine = {"id": task_id, "holder": holder}
        lease = Lease(
            lambda until: bool(self._unfenced.update(TASKS, mine, {"until": until})), now + LEASE_SECONDS
        )
        try:
            with self._fence.under(lease):
                yield _task(row)
        except BaseException:
            # Only a claim that ends in death counts as an attempt.
            self._unfenced.update(TASKS, mine, _FREE | {"attempts": row["attempts"]})
            raise
        self._unfenced.delete(TASKS, mine)

    def note_progress(self, run_id: str, stage: Stage, part: object) -> None:
        """The deaths of a long task's earlier holders no longer count against it."""
        self._database.update(
            TASKS,
            {"run": run_id, "stage": stage, "part": to_json(part), "attempts": Between(above=1)},
            {"attempts": 1},
        )

    def mark_sent(self, task_ids: Sequence[str], when: float) -> None:
        self._database.update(TASKS, {"id": OneOf(task_ids)}, {"sent": when})

    def release(self, holder: str) -> int:
        """Free the tasks of a holder that is known to be dead."""
        return self._database.update(TASKS, {"holder": holder}, _FREE)

    def clear(self, run_id: str) -> None:
        self._database.delete(TASKS, {"run": run_id})


_FREE: Row = {"holder": None, "until": 0.0, "sent": 0.0}


def _task(row: Row) -> Task:
    return Task(**row | {"part": json.loads(row["part"])})

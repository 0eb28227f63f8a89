"""Slots: one for each host on which a run has pages queued. One crawler at a time draws from a slot."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from suchlike.store.database import Between, Database, OneOf, Row, batched
from suchlike.store.fencing import LEASE_SECONDS
from suchlike.store.runs import Run
from suchlike.store.schema import SLOTS


@dataclass(frozen=True)
class Slot:
    """It is free from `until` on: the end of its holder's lease or, without one, when it is next due.

    Stored pages newer than `fresh_after` are reused. `failed_for` is how long its host had been failing when
    it was handed back, and `trouble` why its holder has paused.
    """

    id: str
    run: str
    host: str
    private: int
    cluster: int
    fresh_after: float
    holder: str | None = None
    until: float = 0.0
    failed_for: float = 0.0
    trouble: str | None = None


class Slots:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, run: Run, hosts: Iterable[str], fresh_after: float, *, private: bool) -> None:
        for batch in batched(hosts):
            slots = (
                Slot(f"{run.id}/{host}", run.id, host, int(private), int(run.cluster), fresh_after)
                for host in batch
            )
            self._database.write(SLOTS, list(map(vars, slots)), replace=False)

    def of_run(self, run_id: str, limit: int, **where: object) -> list[Slot]:
        """Those that are free soonest come first."""
        among = {"run": run_id, "private": OneOf([0, 1]), **where}
        return [Slot(**row) for row in self._database.find(SLOTS, among, order="until", limit=limit)]

    def free(self, run_id: str, limit: int, **where: object) -> list[Slot]:
        return self.of_run(run_id, limit, until=Between(below=time.time()), **where)

    def held(self, run_id: str, limit: int) -> list[Slot]:
        return self.of_run(run_id, limit, until=Between(above=time.time()), holder=Between(above=""))

    def in_hand(self, run_id: str) -> bool:
        """Whether any is held, or was put off until its host is due."""
        return bool(self.of_run(run_id, 1, until=Between(above=time.time())))

    def backlog(self, run_id: str) -> tuple[int, int]:
        """How many wait for a crawler, and how many are held. Those that were put off are neither."""
        among, now = {"run": run_id, "private": OneOf([0, 1])}, time.time()
        free = self._database.count(SLOTS, among | {"until": Between(below=now)})
        held = {"until": Between(above=now), "holder": Between(above="")}
        return free, self._database.count(SLOTS, among | held)

    def on_cluster(self, limit: int) -> int:
        return len(self._database.find(SLOTS, {"cluster": 1}, columns=(), limit=limit))

    def take(self, run_id: str, holder: str, limit: int, *, private: bool) -> list[Slot]:
        if not (free := self.free(run_id, limit, private=int(private))):
            return []
        ids, now = {"id": OneOf([slot.id for slot in free])}, time.time()
        taken = {"holder": holder, "until": now + LEASE_SECONDS, "trouble": None}
        self._database.update(SLOTS, {**ids, "until": Between(below=now)}, taken)
        return [Slot(**row) for row in self._database.find(SLOTS, {**ids, "holder": holder})]

    def renew(self, holder: str, ids: Iterable[str], until: float, trouble: str | None) -> set[str]:
        """Return those that are still the holder's."""
        mine: Row = {"id": OneOf(list(ids)), "holder": holder}
        self._database.update(SLOTS, mine, {"until": until, "trouble": trouble})
        return {row["id"] for row in self._database.find(SLOTS, mine, columns=())}

    def hand_back(self, slot: Slot, due: float, failed_for: float) -> None:
        values = {"holder": None, "until": due, "failed_for": failed_for, "trouble": None}
        self._database.update(SLOTS, {"id": slot.id, "holder": slot.holder}, values)

    def close(self, slot: Slot) -> None:
        self._database.delete(SLOTS, {"id": slot.id, "holder": slot.holder})

    def clear(self, run_id: str) -> None:
        self._database.delete(SLOTS, {"run": run_id})

    def release(self, holder: str) -> None:
        """Free the slots of a holder that is known to be dead."""
        self._database.update(SLOTS, {"holder": holder}, {"holder": None, "until": 0.0, "trouble": None})

"""Lanes: one for each host on which a run has pages queued. One crawler at a time draws from a lane."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from suchlike.store.database import Between, Database, OneOf, Row, batched
from suchlike.store.fencing import LEASE_SECONDS
from suchlike.store.runs import Run
from suchlike.store.schema import LANES


@dataclass(frozen=True)
class Lane:
    """It is free from `until` on: the end of its holder's lease or, without one, when it is next due.

    Stored pages newer than `fresh_after` are reused. `failed_for` is how long its host had been failing when
    it was handed back, and `trouble` why its holder has paused.
    """

    id: str
    run: str
    site: str
    private: int
    cluster: int
    fresh_after: float
    holder: str | None = None
    until: float = 0.0
    failed_for: float = 0.0
    trouble: str | None = None


class Lanes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, run: Run, sites: Iterable[str], fresh_after: float, *, private: bool) -> None:
        for batch in batched(sites):
            lanes = (
                Lane(f"{run.id}/{site}", run.id, site, int(private), int(run.cluster), fresh_after)
                for site in batch
            )
            self._database.write(LANES, list(map(vars, lanes)), replace=False)

    def of_run(self, run_id: str, limit: int, **where: object) -> list[Lane]:
        """Those that are free soonest come first."""
        among = {"run": run_id, "private": OneOf([0, 1]), **where}
        return [Lane(**row) for row in self._database.find(LANES, among, order="until", limit=limit)]

    def free(self, run_id: str, limit: int, **where: object) -> list[Lane]:
        return self.of_run(run_id, limit, until=Between(below=time.time()), **where)

    def held(self, run_id: str, limit: int) -> list[Lane]:
        return self.of_run(run_id, limit, until=Between(above=time.time()), holder=Between(above=""))

    def in_hand(self, run_id: str) -> bool:
        """Whether any is held, or was put off until its host is due."""
        return bool(self.of_run(run_id, 1, until=Between(above=time.time())))

    def backlog(self, run_id: str) -> tuple[int, int]:
        """How many wait for a crawler, and how many are held. Those that were put off are neither."""
        among, now = {"run": run_id, "private": OneOf([0, 1])}, time.time()
        free = self._database.count(LANES, among | {"until": Between(below=now)})
        held = {"until": Between(above=now), "holder": Between(above="")}
        return free, self._database.count(LANES, among | held)

    def on_cluster(self, limit: int) -> int:
        return len(self._database.find(LANES, {"cluster": 1}, columns=(), limit=limit))

    def take(self, run_id: str, holder: str, limit: int, *, private: bool) -> list[Lane]:
        if not (free := self.free(run_id, limit, private=int(private))):
            return []
        ids, now = {"id": OneOf([lane.id for lane in free])}, time.time()
        taken = {"holder": holder, "until": now + LEASE_SECONDS, "trouble": None}
        self._database.update(LANES, {**ids, "until": Between(below=now)}, taken)
        return [Lane(**row) for row in self._database.find(LANES, {**ids, "holder": holder})]

    def renew(self, holder: str, ids: Iterable[str], until: float, trouble: str | None) -> set[str]:
        """Return those that are still the holder's."""
        mine: Row = {"id": OneOf(list(ids)), "holder": holder}
        self._database.update(LANES, mine, {"until": until, "trouble": trouble})
        return {row["id"] for row in self._database.find(LANES, mine, columns=())}

    def hand_back(self, lane: Lane, due: float, failed_for: float) -> None:
        values = {"holder": None, "until": due, "failed_for": failed_for, "trouble": None}
        self._database.update(LANES, {"id": lane.id, "holder": lane.holder}, values)

    def close(self, lane: Lane) -> None:
        self._database.delete(LANES, {"id": lane.id, "holder": lane.holder})

    def clear(self, run_id: str) -> None:
        self._database.delete(LANES, {"run": run_id})

    def release(self, holder: str) -> None:
        """Free the lanes of a holder that is known to be dead."""
        self._database.update(LANES, {"holder": holder}, {"holder": None, "until": 0.0, "trouble": None})

"""What is owed of a run's answer to its concept's files and webhook."""

import json
import math
from dataclasses import dataclass, field

from suchlike.store.database import Between, Database, Row
from suchlike.store.schema import DELIVERIES
from suchlike.store.serialisation import message_column, message_in, to_json


@dataclass(frozen=True)
class Delivery:
    """`id` is the run's. `done` names the places that have its `answer`. With no `due`, nothing is tried."""

    id: str
    answer: str | None = None
    due: float | None = 0.0
    attempts: int = 0
    done: list[str] = field(default_factory=list)
    error: str | None = None


class Deliveries:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, delivery: Delivery) -> None:
        self._database.write(
            DELIVERIES,
            [vars(delivery) | {"done": to_json(delivery.done), "error": message_column(delivery.error)}],
            replace=True,
        )

    def find(self, run_id: str) -> Delivery | None:
        if not (row := self._database.first(DELIVERIES, {"id": run_id})):
            return None
        decoded: Row = {"done": json.loads(row["done"]), "error": message_in(row["error"])}
        return Delivery(**row | decoded)

    def due(self, now: float) -> list[str]:
        rows = self._database.find(DELIVERIES, {"due": Between(below=now)}, columns=(), order="due")
        return [row["id"] for row in rows]

    def pending(self) -> set[str]:
        """The runs for which something will be tried, now or later."""
        return set(self.due(math.inf))

    def hasten(self, run_id: str) -> None:
        """Make it due now if it has failed."""
        self._database.update(DELIVERIES, {"id": run_id, "error": Between(above="")}, {"due": 0.0})

    def trouble(self, run_id: str) -> str | None:
        delivery = self.find(run_id)
        return delivery.error if delivery else None

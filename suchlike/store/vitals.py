"""What the store can tell of how work is going. Pages are only ever reached through an index."""

from collections import Counter

from suchlike.store.database import Between, Database, Row
from suchlike.store.schema import CONCEPTS, FRONTIER, RUNS, TASKS


def stamped(old_state: str, change: Row, now: float) -> Row:
    """A page's change, with the time at which it was `collected` or `ended`, if it now is."""
    new_state = change.get("state")
    if new_state in ("ready", "failed") and old_state not in ("ready", "mined"):
        change = change | {"collected": now}
    return change | {"ended": now} if new_state in ("mined", "failed") else change


def collected_since(database: Database, run_id: str, since: float) -> int:
    return database.count(FRONTIER, {"run": run_id, "collected": Between(above=since)})


def mined_since(database: Database, run_id: str, since: float) -> int:
    return database.count(FRONTIER, {"run": run_id, "state": "mined", "ended": Between(above=since)})


def latest_failures(database: Database, run_id: str, limit: int) -> Counter[tuple[str, str]]:
    """By host and cause."""
    where = {"run": run_id, "state": "failed"}
    rows = database.find(FRONTIER, where, columns=("host", "cause"), order="-ended", limit=limit)
    return Counter((row["host"] or "", row["cause"] or "") for row in rows)


def tasks_of(database: Database, run_id: str) -> list[Row]:
    """Without their parts, which can be long."""
    return database.find(TASKS, {"run": run_id}, columns=("stage", "until", "sent"))


def runs_in(database: Database, state: str) -> int:
    return database.count(RUNS, {"state": state})


def concepts_due_before(database: Database, moment: float) -> int:
    return database.count(CONCEPTS, {"due": Between(below=moment)})

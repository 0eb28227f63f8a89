"""Hosts: who may send to each, its pace, and its robots.txt. All runs and workers share them."""

import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

from crawler.pace import LONGEST_PAUSE, Pace
from suchlike.store.database import Between, Database, OneOf, Row
from suchlike.store.schema import HOSTS, ROBOTS
from suchlike.store.serialisation import to_json


class Hosts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def take(self, name: str, holder: str, until: float) -> Pace | None:
        """Lease the host and return its pace. If another holds it, tell that one that it is wanted."""
        if not (row := self._database.first(HOSTS, {"id": name})):
            row = {"id": name, "holder": None, "until": 0.0, "wanted": 0, "pace": to_json(Pace())}
            self._database.write(HOSTS, [row], replace=False)
        if row["holder"] not in (None, holder) and row["until"] > time.time():
            if not row["wanted"]:
                self._database.update(HOSTS, {"id": name}, {"wanted": 1})
            return None
        pace = _pace(row)
        if row["holder"]:
            # It never handed the host back, so it may have been sending until its lease ended.
            pace = replace(pace, last_contact=min(row["until"], time.time()))
        unchanged = {column: row[column] for column in ("id", "holder", "until")}
        taken = {"holder": holder, "until": until, "wanted": 0, "pace": to_json(pace)}
        return pace if self._database.update(HOSTS, unchanged, taken) else None

    def renew(self, holder: str, names: Iterable[str], until: float) -> dict[str, bool]:
        """Those that are still the holder's, each with whether another wants it."""
        mine: Row = {"id": OneOf(list(names)), "holder": holder}
        self._database.update(HOSTS, mine, {"until": until})
        return {
            row["id"]: bool(row["wanted"]) for row in self._database.find(HOSTS, mine, columns=("wanted",))
        }

    def save_pace(self, name: str, holder: str, pace: Pace) -> None:
        self._database.update(HOSTS, {"id": name, "holder": holder}, {"pace": to_json(pace)})

    def hand_back(self, name: str, holder: str, pace: Pace) -> None:
        values = {"holder": None, "until": time.time(), "pace": to_json(pace)}
        self._database.update(HOSTS, {"id": name, "holder": holder}, values)

    def release(self, holder: str) -> None:
        """End the leases of a holder that is known to be dead."""
        self._database.update(HOSTS, {"holder": holder}, {"until": time.time()})

    def states(self, names: Sequence[str]) -> dict[str, tuple[str | None, Pace]]:
        """The holder, if any, and the pace of each host that is known."""
        rows, now = self._database.find(HOSTS, {"id": OneOf(names)}), time.time()
        return {row["id"]: (row["holder"] if row["until"] > now else None, _pace(row)) for row in rows}

    def robots(self, key: str) -> tuple[bytes, float] | None:
        """A robots.txt that has not expired, and when it will."""
        row = self._database.first(ROBOTS, {"id": key, "expires": Between(above=time.time())})
        return (row["body"], row["expires"]) if row else None

    def keep_robots(self, key: str, body: bytes, expires: float) -> None:
        self._database.write(ROBOTS, [{"id": key, "body": body, "expires": expires}], replace=True)

    def forget_old(self) -> None:
        self._database.delete(ROBOTS, {"expires": Between(below=time.time())})
        self._database.delete(HOSTS, {"until": Between(0.0, time.time() - LONGEST_PAUSE)})


def _pace(row: Row) -> Pace:
    return Pace(**json.loads(row["pace"]))

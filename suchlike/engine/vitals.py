"""How a run is getting on: its pace, the time left, what fails, and why it waits."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.waiting import why_waiting
from suchlike.store import Store, vitals
from suchlike.store.database import OneOf
from suchlike.store.frontier import State
from suchlike.store.runs import GOING, Run

WINDOW_SECONDS = 60.0
# In its first window a run's pace is mostly its start, until it has mined this share of what is left.
TELLING_SHARE = 0.25
# Enough to show which hosts are in trouble, and quick to read however many pages have failed.
FAILURES_READ = 10_000
FAILURES_LISTED = 20
_SKIPS = (OVER_BUDGET, "not HTML")


@dataclass(frozen=True)
class HostFailures:
    host: str
    cause: str
    pages: int


@dataclass(frozen=True)
class Waiting:
    """`reason` is one of a few fixed words. `message` is `phrase` with `values` in its braces."""

    reason: str
    message: str
    phrase: str
    values: dict[str, str]


@dataclass(frozen=True)
class Vitals:
    """The rates are pages a second over the last minute, and `seconds_left` is for the pages known so far.

    `failures` has the commonest pairs of host and cause among the latest 10,000 failed pages.
    """

    collected_per_second: float
    mined_per_second: float
    seconds_left: int | None
    failures: list[HostFailures]
    waiting: Waiting | None


def page_counts(store: Store, run_id: str) -> dict[str, int]:
    """Its cost grows with the run: it walks an index."""
    return {state: store.frontier.count(run_id, state=state) for state in get_args(State)}


def skipped_count(store: Store, run_id: str) -> int:
    """The pages in the state `failed` with which nothing went wrong. It reads every page in that state."""
    return store.frontier.count(run_id, state="failed", cause=OneOf(_SKIPS))


def vitals_of(store: Store, run: Run, pages: Mapping[str, int]) -> Vitals:
    """`pages` counts the run's pages by state."""
    if run.state not in GOING:
        return Vitals(0.0, 0.0, None, failures(store, run.id), None)
    now = time.time()
    span = min(WINDOW_SECONDS, max(1.0, now - run.created))
    collecting = vitals.collected_since(store.database, run.id, now - span) / span
    mining = vitals.mined_since(store.database, run.id, now - span) / span
    wait, waiting = why_waiting(store, run), (pages.get("queued", 0), pages.get("ready", 0))
    is_early = span < WINDOW_SECONDS and mining * span < TELLING_SHARE * sum(waiting)
    return Vitals(
        round(collecting, 2),
        round(mining, 2),
        None if is_early else _seconds_left(*waiting, collecting, mining),
        failures(store, run.id),
        Waiting(wait.reason, str(wait), wait.phrase, wait.values) if wait else None,
    )


def failures(store: Store, run_id: str) -> list[HostFailures]:
    counts = vitals.latest_failures(store.database, run_id, FAILURES_READ)
    found = [HostFailures(host, cause, n) for (host, cause), n in counts.items() if cause not in _SKIPS]
    return sorted(found, key=lambda one: (-one.pages, one.host, one.cause))[:FAILURES_LISTED]


def _seconds_left(queued: int, ready: int, collecting: float, mining: float) -> int | None:
    """The slower of the two decides. There is no telling while the pages in front stand still."""
    if not (collecting if queued else ready and mining):
        return None
    return round(max(queued / collecting if queued else 0, (queued + ready) / mining if mining else 0))

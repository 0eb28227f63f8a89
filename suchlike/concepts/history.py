"""How a concept's answer changes from run to run."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from extractor.names import fold
from suchlike.errors import UsageError
from suchlike.pipeline.jobs import job_of
from suchlike.pipeline.reports import state_of
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.database import Between
from suchlike.store.runs import Run

# Concepts change slowly. Losing this share at once points at a block, an outage or a redesign.
SUDDEN_DROP = 0.3


@dataclass(frozen=True)
class Change:
    """The accepted rows that `new` has and `old` has not, and the reverse."""

    old: str
    new: str
    joined: list[str]
    left: list[str]
    sudden_drop: bool


def previous(store: Store, run: Run) -> Run | None:
    """The concept's last answer before this run."""
    earlier = {"concept": run.concept, "job": run.job, "state": "done", "created": Between(below=run.created)}
    return next(iter(store.runs.newest(limit=1, skip=0, **earlier)), None) if run.concept else None


def latest(store: Store, concept: Concept) -> Run | None:
    return next(iter(store.runs.newest(limit=1, concept=concept.name, state="done")), None)


def drop_warning(store: Store, run: Run) -> str | None:
    if run.state != "done" or not (old := previous(store, run)):
        return None
    before, after = (store.rows.count(each.id, only_accepted=True) for each in (old, run))
    return f"Sudden drop: from {before} rows to {after}." if _dropped(before, after) else None


def change(store: Store, old: Run, new: Run) -> Change:
    for run in (old, new):
        if run.state != "done":
            raise UsageError(f"Run {run.id} has no answer to compare.")
    if old.job != new.job:
        raise UsageError(f"Run {old.id} is of `{old.job}` and {new.id} of `{new.job}`.")
    before, after = (
        list(map(job_of(run).names_of, store.rows.scan(run.id, only_accepted=True))) for run in (old, new)
    )
    return Change(
        old.id, new.id, _only_in(after, before), _only_in(before, after), _dropped(len(before), len(after))
    )


def describe(store: Store, concept: Concept) -> dict[str, object]:
    """A concept in a line, for lists."""
    zone = ZoneInfo(concept.definition["timezone"])
    run = next(iter(store.runs.newest(limit=1, concept=concept.name)), None)
    answer = latest(store, concept)
    return {
        "name": concept.name,
        "schedule": concept.definition["schedule"],
        "timezone": zone.key,
        "next": datetime.fromtimestamp(concept.due, zone).isoformat(timespec="minutes")
        if concept.due
        else None,
        "run": run.id if run else None,
        "state": state_of(store, run) if run else None,
        "rows": store.rows.count(answer.id, only_accepted=True) if answer else None,
        "warning": (run.error if run else None) or (drop_warning(store, answer) if answer else None),
    }


def _dropped(before: int, after: int) -> bool:
    return after < (1 - SUDDEN_DROP) * before


def _only_in(rows: list[list[str]], others: list[list[str]]) -> list[str]:
    """A row that merely goes by another of its names has not moved."""
    known = {fold(name) for names in others for name in names}
    return [names[0] for names in rows if known.isdisjoint(map(fold, names))]

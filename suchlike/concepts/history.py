"""How a concept's answer changes from run to run."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from extractor.names import fold
from suchlike.errors import UsageError
from suchlike.exports.runs import presenter_of
from suchlike.pipeline.reports import state_of
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.database import Between
from suchlike.store.runs import Run

# Concepts change slowly. Losing this share at once points at a block, an outage or a redesign.
SUDDEN_DROP = 0.3
# After this many smaller answers, the smaller size is taken for the truth.
ANSWERS_REMEMBERED = 5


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
    return next(iter(_earlier(store, run, limit=1)), None)


def latest(store: Store, concept: Concept) -> Run | None:
    return next(iter(store.runs.newest(limit=1, concept=concept.name, state="done")), None)


def before_the_drop(store: Store, run: Run) -> Run | None:
    """If this answer is far smaller than one of the last few, the newest such. Empty ones are not counted."""
    if run.state != "done":
        return None
    after = store.rows.count(run.id, only_accepted=True)
    sizes = ((old, store.rows.count(old.id, only_accepted=True)) for old in _earlier(store, run))
    recent = islice(((old, size) for old, size in sizes if size), ANSWERS_REMEMBERED)
    return next((old for old, size in recent if _dropped(size, after)), None)


def drop_warning(store: Store, run: Run) -> str | None:
    if not (old := before_the_drop(store, run)):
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
        list(map(presenter_of(run).names_of, store.rows.scan(run.id, only_accepted=True)))
        for run in (old, new)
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


def _earlier(store: Store, run: Run, limit: int | None = None) -> list[Run]:
    where = {"concept": run.concept, "job": run.job, "state": "done", "created": Between(below=run.created)}
    return store.runs.newest(limit=limit, skip=0, **where) if run.concept else []


def last_good_answers(store: Store) -> set[str]:
    """For each concept that has dropped, the run to go back to."""
    answers = filter(None, (latest(store, concept) for concept in store.concepts.all()))
    return {old.id for answer in answers if (old := before_the_drop(store, answer))}


def _dropped(before: int, after: int) -> bool:
    return after < (1 - SUDDEN_DROP) * before


def _only_in(rows: list[list[str]], others: list[list[str]]) -> list[str]:
    """A row that merely goes by another of its names has not moved."""
    known = {fold(name) for names in others for name in names}
    return [names[0] for names in rows if known.isdisjoint(map(fold, names))]

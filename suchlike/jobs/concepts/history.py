"""How a concept's answer changes from run to run."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from crawler.urls import without_tracking
from extractor.names import fold
from suchlike.engine.reports import state_of
from suchlike.errors import UsageError
from suchlike.jobs.job import RunExport
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.database import Between, Row
from suchlike.store.runs import ANSWERED, Run

# Concepts change slowly. Losing this share at once points at a block, an outage or a redesign.
SUDDEN_DROP = 0.3
# After this many smaller answers, the smaller size is taken for the truth.
ANSWERS_REMEMBERED = 5


@dataclass(frozen=True)
class Change:
    """The accepted rows that `new` has and `old` has not, and the reverse.

    A row has `left` only if the new run saw its pages, or it was marked wrong. Otherwise it is `unseen`.
    """

    old: str
    new: str
    joined: list[str]
    left: list[str]
    unseen: list[str]
    sudden_drop: bool


@dataclass(frozen=True)
class ConceptLine:
    """A concept in a line, for lists."""

    name: str
    schedule: str | None
    timezone: str
    next: str | None
    run: str | None
    state: str | None
    rows: int | None
    warning: str | None


def previous(store: Store, run: Run) -> Run | None:
    """The concept's last answer before this run."""
    return next(iter(_earlier(store, run, limit=1)), None)


def latest(store: Store, concept: Concept) -> Run | None:
    return next(iter(store.runs.newest(limit=1, concept=concept.name, answer=ANSWERED)), None)


def before_the_drop(store: Store, run: Run) -> Run | None:
    """If this answer is far smaller than one of the last few, the newest such. Empty ones are not counted."""
    if not run.answer:
        return None
    after = store.rows.count(run, only_accepted=True)
    sizes = ((old, store.rows.count(old, only_accepted=True)) for old in _earlier(store, run))
    recent = islice(((old, size) for old, size in sizes if size), ANSWERS_REMEMBERED)
    return next((old for old, size in recent if _dropped(size, after)), None)


def drop_warning(store: Store, run: Run) -> str | None:
    if not (old := before_the_drop(store, run)):
        return None
    before, after = (store.rows.count(each, only_accepted=True) for each in (old, run))
    return f"Sudden drop: from {before} rows to {after}." if _dropped(before, after) else None


def change(store: Store, old: Run, new: Run) -> Change:
    for run in (old, new):
        if not run.answer:
            raise UsageError(f"Run {run.id} has no answer to compare.")
    if old.job != new.job:
        raise UsageError(f"Run {old.id} is of `{old.job}` and {new.id} of `{new.job}`.")
    export = job_named(new.job).export(store, new)
    before, after = (list(store.rows.scan(run, only_accepted=True)) for run in (old, new))
    left, unseen = _departures(export, old, _only_in(before, after, export))
    # What the old run did not see may have been there all along.
    overlooked = _overlooked(store, old, before)
    left += _departures(export, old, _only_in(overlooked, after, export))[0]
    joined = _only_in(after, before + overlooked, export)
    # A line in a list and its own page are two rows of one name.
    came, went, missed = (
        list(dict.fromkeys(export.names_of(row)[0] for row in rows))
        for rows in (joined, left, _only_in(unseen, left, export))
    )
    return Change(old.id, new.id, came, went, missed, _dropped(len(before), len(after)))


def _departures(new: RunExport, old: Run, lost: list[Row]) -> tuple[list[Row], list[Row]]:
    """Of these rows, which the new run lacks, those that have left and those that it did not see."""
    seen, marks = _seen_again(new.store, old, new.run) if lost else set(), new.store.marks.of(new.run)
    parts: tuple[list[Row], list[Row]] = ([], [])
    for row in lost:
        has_left = new.would_show(row, seen) or (bool(marks) and new.verdict_on(row, marks) is False)
        parts[not has_left].append(row)
    return parts


def _overlooked(store: Store, run: Run, rows: list[Row]) -> list[Row]:
    """The rows of the concept's answer before this run that it did not see."""
    if not (earlier := previous(store, run)):
        return []
    export = job_named(run.job).export(store, run)
    lost = _only_in(list(store.rows.scan(earlier, only_accepted=True)), rows, export)
    return _departures(export, earlier, lost)[1]


def _seen_again(store: Store, old: Run, new: Run) -> set[str]:
    """The pages that the new run read or found gone, also by where they led in the old one."""
    items = (item for item in store.frontier.scan(new.id) if item.was_seen)
    seen = {without_tracking(url) for item in items for url in (item.source, item.final) if url}
    moved = (item for item in store.frontier.scan(old.id) if without_tracking(item.source) in seen)
    return seen | {without_tracking(item.final) for item in moved if item.final}


def describe(store: Store, concept: Concept) -> ConceptLine:
    zone = ZoneInfo(concept.definition["timezone"])
    run = next(iter(store.runs.newest(limit=1, concept=concept.name)), None)
    answer = latest(store, concept)
    return ConceptLine(
        name=concept.name,
        schedule=concept.definition["schedule"],
        timezone=zone.key,
        next=datetime.fromtimestamp(concept.due, zone).isoformat(timespec="minutes") if concept.due else None,
        run=run.id if run else None,
        state=state_of(store, run) if run else None,
        rows=store.rows.count(answer, only_accepted=True) if answer else None,
        warning=(run.error if run else None) or (drop_warning(store, answer) if answer else None),
    )


def _earlier(store: Store, run: Run, limit: int | None = None) -> list[Run]:
    where = {
        "concept": run.concept,
        "job": run.job,
        "answer": ANSWERED,
        "created": Between(below=run.created),
    }
    return store.runs.newest(limit=limit, skip=0, **where) if run.concept else []


def last_good_answers(store: Store) -> set[str]:
    """For each concept that has dropped, the run to go back to."""
    answers = filter(None, (latest(store, concept) for concept in store.concepts.all()))
    return {old.id for answer in answers if (old := before_the_drop(store, answer))}


def _dropped(before: int, after: int) -> bool:
    return after < (1 - SUDDEN_DROP) * before


def _only_in(rows: list[Row], others: list[Row], export: RunExport) -> list[Row]:
    """A row that merely goes by another of its names has not moved."""
    known = {fold(name) for row in others for name in export.names_of(row)}
    return [row for row in rows if known.isdisjoint(map(fold, export.names_of(row)))]

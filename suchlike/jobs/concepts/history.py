"""How a concept's answer changes from run to run."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from crawler.urls import without_tracking
from suchlike.engine.reports import state_of
from suchlike.errors import UsageError
from suchlike.jobs.concepts.comparing import ChangedValue, differences, paired
from suchlike.jobs.entries import Comparable
from suchlike.jobs.job import RunExport
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.database import Between
from suchlike.store.runs import ANSWERED, Run

# Concepts change slowly. Losing this share at once points at a block, an outage or a redesign.
SUDDEN_DROP = 0.3
# After this many smaller answers, the smaller size is taken for the truth.
ANSWERS_REMEMBERED = 5


@dataclass(frozen=True)
class Change:
    """The accepted rows that `new` has and `old` has not, the reverse, and the values that differ.

    A row has `left` only if the new run saw its pages, or it was marked wrong. Otherwise it is `unseen`.
    """

    old: str
    new: str
    joined: list[str]
    left: list[str]
    unseen: list[str]
    changed: list[ChangedValue]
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
    before, after = _things(store, old), list(export.comparables())
    now, seen = paired(before, after), _seen_again(store, old, new)
    left, unseen = _departures(export, seen, now.lost)
    # What the old run did not see may have been there all along.
    back = paired(_overlooked(store, old, before), now.gained)
    left += _departures(export, seen, paired(back.lost, after).lost)[0]
    changed = (
        one
        for was, thing in now.pairs + back.pairs
        for one in differences(was, thing)
        if seen.issuperset(map(without_tracking, was.rests_on.get(one.field, ())))
    )
    sizes = (store.rows.count(run, only_accepted=True) for run in (old, new))
    came, went, missed = map(_names, (back.gained, left, unseen))
    return Change(old.id, new.id, came, went, missed, list(dict.fromkeys(changed)), _dropped(*sizes))


def _things(store: Store, run: Run) -> list[Comparable]:
    return list(job_named(run.job).export(store, run).comparables())


def _names(things: list[Comparable]) -> list[str]:
    """Pages that name one address as their own are one thing."""
    return [name for name, _ in dict.fromkeys((one.name, one.url) for one in things)]


def _departures(
    new: RunExport, seen: set[str], lost: list[Comparable]
) -> tuple[list[Comparable], list[Comparable]]:
    """Of these things, which the new run lacks, those that have left and those that it did not see."""
    marks = new.store.marks.of(new.run)
    parts: tuple[list[Comparable], list[Comparable]] = ([], [])
    for one in lost:
        has_left = new.would_show(one.row, seen) or (bool(marks) and new.verdict_on(one.row, marks) is False)
        parts[not has_left].append(one)
    return parts


def _overlooked(store: Store, run: Run, things: list[Comparable]) -> list[Comparable]:
    """The things of the concept's answer before this run that it did not see."""
    if not (earlier := previous(store, run)) or not (lost := paired(_things(store, earlier), things).lost):
        return []
    return _departures(job_named(run.job).export(store, run), _seen_again(store, earlier, run), lost)[1]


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
    warnings = [drop_warning(store, answer), store.deliveries.trouble(answer.id)] if answer else []
    return ConceptLine(
        name=concept.name,
        schedule=concept.definition["schedule"],
        timezone=zone.key,
        next=datetime.fromtimestamp(concept.due, zone).isoformat(timespec="minutes") if concept.due else None,
        run=run.id if run else None,
        state=state_of(store, run) if run else None,
        rows=store.rows.count(answer, only_accepted=True) if answer else None,
        warning=(run.error if run else None) or " ".join(filter(None, warnings)) or None,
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

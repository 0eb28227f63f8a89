"""How a concept's answer changes from run to run."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from extractor.messages import _, joined
from suchlike.engine.reports import state_of
from suchlike.errors import UsageError
from suchlike.jobs.concepts.last_known import answers_before, last_known, step
from suchlike.jobs.entities import Entity
from suchlike.results import Change
from suchlike.store import Store
from suchlike.store.concepts import Concept
from suchlike.store.runs import ANSWERED, Run

# Concepts change slowly. Losing this share at once points at a block, an outage or a redesign.
SUDDEN_DROP = 0.3
# After this many smaller answers, the smaller size is taken for the truth.
ANSWERS_REMEMBERED = 5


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
    return next(iter(answers_before(store, run, limit=1)), None)


def latest(store: Store, concept: Concept) -> Run | None:
    return next(iter(store.runs.newest(limit=1, concept=concept.name, answer=ANSWERED)), None)


def before_the_drop(store: Store, run: Run) -> Run | None:
    """If this answer is far smaller than one of the last few, the newest such. Empty ones are not counted."""
    if not run.answer:
        return None
    after = store.rows.count(run, only_accepted=True)
    sizes = ((old, store.rows.count(old, only_accepted=True)) for old in answers_before(store, run))
    recent = islice(((old, size) for old, size in sizes if size), ANSWERS_REMEMBERED)
    return next((old for old, size in recent if _dropped(size, after)), None)


def drop_warning(store: Store, run: Run) -> str | None:
    if not (old := before_the_drop(store, run)):
        return None
    before, after = (store.rows.count(each, only_accepted=True) for each in (old, run))
    return (
        _("Sudden drop: from {before} rows to {after}.", before=before, after=after)
        if _dropped(before, after)
        else None
    )


def change_of(store: Store, first: str, second: str | None) -> Change:
    """From one run to another, or to a concept's or a run's answer from the one before."""
    concept = None if second else store.concepts.find(first)
    new = latest(store, concept) if concept else store.runs.get(second or first)
    old = store.runs.get(first) if second else new and previous(store, new)
    if not (old and new):
        raise UsageError(
            f"{first} has no earlier answer of the same concept. Name two runs, the older first."
        )
    return change(store, old, new)


def change(store: Store, old: Run, new: Run) -> Change:
    for run in (old, new):
        if not run.answer:
            raise UsageError(f"Run {run.id} has no answer to compare.")
    if old.job != new.job:
        raise UsageError(f"Run {old.id} is of `{old.job}` and {new.id} of `{new.job}`.")
    known = last_known(store, old)
    now = step(store, known, old, new)
    # A shop that is never read whole must still have its news told.
    is_blind = known.partial and not (known.partial >= ANSWERS_REMEMBERED and now.known.partial)
    # A card alone does not tell a new product from one that has left its old address.
    has_moved = any(not one.listed for one in now.unseen)
    came, found = (
        _names([o for o in now.gained if bool(is_blind or (o.listed and has_moved)) == unsure])
        for unsure in (False, True)
    )
    sizes = (store.rows.count(run, only_accepted=True) for run in (old, new))
    return Change(
        old.id, new.id, came, _names(now.left), _names(now.unseen), now.changed, _dropped(*sizes), found
    )


def _names(entities: list[Entity]) -> list[str]:
    """Pages that name one address as their own are one entity."""
    return [name for name, _ in dict.fromkeys((one.name, one.url) for one in entities)]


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
        warning=(run.error if run else None) or joined(warnings) or None,
    )


def last_good_answers(store: Store) -> set[str]:
    """For each concept that has dropped, the run to go back to."""
    answers = filter(None, (latest(store, concept) for concept in store.concepts.all()))
    return {old.id for answer in answers if (old := before_the_drop(store, answer))}


def _dropped(before: int, after: int) -> bool:
    return after < (1 - SUDDEN_DROP) * before

"""What a concept knew after each answer: the answer's entities, and those that it has not seen since.

Each state follows from the one before. It is worked out when first needed, and then kept with its run.
"""

from itertools import pairwise
from typing import NamedTuple

from crawler.urls import normalised
from suchlike.jobs.concepts.comparing import differences, paired, updated
from suchlike.jobs.entities import Entity
from suchlike.jobs.registry import job_named
from suchlike.results import ChangedValue
from suchlike.store import Store
from suchlike.store.checkpoints import Checkpoint
from suchlike.store.database import Between
from suchlike.store.runs import ANSWERED, Run


class Known(NamedTuple):
    """`unseen` entities were not in the last answer.

    `partial` counts the answers so far, if none was whole.
    """

    entities: list[Entity]
    unseen: list[Entity]
    partial: int


class Step(NamedTuple):
    """How an answer differs from what was known before it, and what is `known` after it."""

    gained: list[Entity]
    left: list[Entity]
    unseen: list[Entity]
    changed: list[ChangedValue]
    known: Known


def answers_before(store: Store, run: Run, limit: int | None = None) -> list[Run]:
    """The concept's, newest first."""
    where = {
        "concept": run.concept,
        "job": run.job,
        "answer": ANSWERED,
        "created": Between(below=run.created),
    }
    return store.runs.newest(limit=limit, skip=0, **where) if run.concept else []


def last_known(store: Store, run: Run) -> Known:
    runs = [run]
    while not (known := _checkpoint(store, runs[-1]).get()) and (
        earlier := answers_before(store, runs[-1], 1)
    ):
        runs += earlier
    old = runs.pop()
    if not known:
        export = job_named(old.job).export(store, old)
        known = Known(list(export.entities()), [], int(export.is_partial()))
    for new in reversed(runs):
        known, old = step(store, known, old, new).known, new
    if runs:
        _checkpoint(store, run).keep(known)
    return known


def step(store: Store, known: Known, old: Run, new: Run) -> Step:
    export = job_named(new.job).export(store, new)
    before = export.identified([*known.entities, *known.unseen])
    overlooked = set(map(id, before[len(known.entities) :]))
    now = paired(before, export.identified(list(export.entities())))
    seen, marks = _seen_again(store, old, new), store.marks.of(new)
    left, unseen = list[Entity](), list[Entity]()
    # Two entities may since have turned out to be one offer.
    present = {entity.offer for _, entity in now.pairs}
    lost = list(
        {one.offer or id(one): one for one in now.lost if not (one.offer and one.offer in present)}.values()
    )
    for one, is_proved in zip(lost, export.lacks(lost, seen), strict=True):
        has_left = is_proved or (bool(marks) and export.verdict_on(one.row, marks) is False)
        (left if has_left else unseen).append(one)
    changed = (
        one
        for was, entity in now.pairs
        for one in differences(was, entity)
        if seen.issuperset(map(normalised, was.rests_on.get(one.field, ())))
    )
    is_partial = export.is_partial()
    told = [one for one in unseen if is_partial or id(one) not in overlooked]
    entities = [*(updated(*pair) for pair in now.pairs), *now.gained, *now.renamed]
    after = Known(entities, unseen, known.partial + 1 if known.partial and is_partial else 0)
    gained = [one for one in now.gained if not (one.offer and one.offer in present)]
    return Step(gained, left, told, list(dict.fromkeys(changed)), after)


def outlive(store: Store, going: list[Run]) -> None:
    """Before these runs are deleted, have the answer after each keep what it knows from them."""
    ids = {run.id for run in going}
    for concept in {run.concept for run in going if run.concept and run.answer}:
        runs = store.runs.newest(concept=concept, answer=ANSWERED)[::-1]
        for earlier, run in pairwise(runs):
            if earlier.id in ids and run.id not in ids:
                last_known(store, run)


def _seen_again(store: Store, old: Run, new: Run) -> set[str]:
    """The pages that the new run read or found gone, also by where they led in the old one.

    After a retry that failed or was cancelled, its pages are no longer those of its answer.
    """
    entries = (
        entry
        for entry in store.frontier.scan(new.id)
        if entry.was_seen and not (new.error or new.state != "done")
    )
    seen = {normalised(url) for entry in entries for url in (entry.source, entry.final) if url}
    moved = (entry for entry in store.frontier.scan(old.id) if normalised(entry.source) in seen)
    return seen | {normalised(entry.final) for entry in moved if entry.final}


def _checkpoint(store: Store, run: Run) -> Checkpoint[Known]:
    return Checkpoint(store.database, f"{run.id}/known/{run.answer}", Known)

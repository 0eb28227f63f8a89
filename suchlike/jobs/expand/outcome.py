"""A finished expansion: its outcome, and its rows as the marks leave them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Self

from extractor.messages import _
from suchlike.engine.reports import collected
from suchlike.errors import require
from suchlike.jobs.expand import rounds
from suchlike.jobs.expand.marks import as_marked
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.results import Expansion, Instance, Sense
from suchlike.store import Store
from suchlike.store.runs import Run


@dataclass(frozen=True)
class ExpandOutcome:
    """The fields of `Expansion` that the ranking gives."""

    seed_matches: dict[str, int]
    completeness: float | None = None
    stray_seeds: list[str] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)

    @classmethod
    def of(cls, run: Run) -> Self:
        require(run.job == "expand", f"Run {run.id} is not an expansion.")
        require(
            run.answer,
            _("Run {run} has no answer yet. `suchlike runs resume {run}` finishes it.", run=run.id),
        )
        return cls(**{**run.outcome, "senses": [Sense(**sense) for sense in run.outcome.get("senses", ())]})


def instances_of(store: Store, run: Run, *, everything: bool) -> Iterable[Instance]:
    """Marks hold at once, before any re-rank."""
    marks = store.marks.of(run)
    rows = (Instance(**row) for row in store.rows.scan(run, only_accepted=not (everything or marks)))
    if not marks:
        return rows
    return (row for row in as_marked(rows, marks, ExpandRequest.of(run).seeds) if everything or row.accepted)


def expansion_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Expansion:
    """The accepted rows, or with `everything` all of them; at most `top`."""
    outcome = ExpandOutcome.of(run)
    instances = list(islice(instances_of(store, run, everything=everything), top))
    return Expansion(run.id, instances, collected(store, run.id), rounds=rounds.done(run), **vars(outcome))


def accepted_count(store: Store, run: Run) -> int:
    if not store.marks.count(run):
        return store.rows.count(run, only_accepted=True)
    return sum(1 for _ in instances_of(store, run, everything=False))


def has_wrong_sources(store: Store, run: Run) -> bool:
    """Whether a list or a site is marked wrong."""
    return any(mark.kind in ("list", "site") and not mark.right for mark in store.marks.of(run).values())

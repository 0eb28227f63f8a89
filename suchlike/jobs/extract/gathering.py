"""How an extraction's findings become its records, and reach the catalogue: phase by phase, in parts."""

from dataclasses import dataclass, field, replace
from typing import Any

from suchlike.engine.collect.targets import add_urls
from suchlike.engine.jobs import Answer
from suchlike.jobs.extract.dividing import divide
from suchlike.jobs.extract.phases import PHASES, Phases
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.outputs import WrittenRows, answer_key
from suchlike.store.packing import digest
from suchlike.store.runs import Run

# A part takes about a second and some tens of megabytes.
PAGES_PER_PART, RECORDS_PER_PART = 1000, 2500


@dataclass(frozen=True)
class ExtractOutcome:
    """Pages and hosts that were read, but from which a record's absence says nothing.

    `shops` has the fields of each `ShopCoverage`.
    """

    inconclusive: list[str] = field(default_factory=list)
    shops: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class GatherProgress:
    """The run's `work`. `key` is that of the answer being written, and `pages` tells if they have changed."""

    key: str
    pages: str
    phase: str
    parts: int


def gather(store: Store, run: Run) -> Answer | None:
    """Go on from the noted phase. One that has a single part is done here, and any other in tasks."""
    tallies = (sorted(map(str, store.frontier.tally(run.id, name).items())) for name in ("state", "cause"))
    pages = digest(str([run.round, *tallies]))
    now = GatherProgress(**run.work) if run.work.get("pages") == pages else _begin(store, run, pages)
    while True:
        phases = Phases(store, run, now.key, now.parts)
        if undone := phases.undone(now.phase):
            store.runs.note(run, now)
            if now.parts > 1:
                store.tasks.add(run.id, "gather", [[now.key, now.phase, part] for part in undone])
                return None
            phases.do(now.phase, 0)
        if now.phase == PHASES[-1]:
            return _end(store, run, phases, now.key)
        parts = divide(store, run, phases.notes, RECORDS_PER_PART) if now.phase == "survey" else now.parts
        now = replace(now, phase=PHASES[PHASES.index(now.phase) + 1], parts=parts)


def gather_part(store: Store, run: Run, part: Any) -> None:
    key, phase, number = part
    if (run.work.get("key"), run.work.get("phase")) == (key, phase):
        Phases(store, run, key, run.work["parts"]).do(phase, number)


def _begin(store: Store, run: Run, pages: str) -> GatherProgress:
    store.runs.note(run, {})
    phases, parts = Phases(store, run, answer_key(run), 1), 0
    if phases.catalogued:
        phases.merging.begin()
    for ids in batched(store.findings.ids(run.id), PAGES_PER_PART):
        phases.notes.write(0, {f"findings {parts}": ids})
        parts += 1
    return GatherProgress(answer_key(run), pages, PHASES[0], max(1, parts))


def _end(store: Store, run: Run, phases: Phases, key: str) -> Answer | None:
    dropped = sorted(set(phases.notes.read("dropped")))
    outcome = ExtractOutcome(list(phases.notes.read("inconclusive")), list(phases.notes.read("shops")))
    store.runs.note(run, {})
    phases.notes.clear()
    if unasked := store.frontier.unknown(run.id, dropped):
        add_urls(store, run.id, unasked, depth=ExtractRequest.of(run).follow)
        return None
    return Answer(WrittenRows(store.database, key), outcome)

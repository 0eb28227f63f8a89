"""What a job is, and starting and finishing its runs."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from extractor.messages import _
from suchlike.engine import recovery, runners
from suchlike.engine.jobs import Answer, Stages
from suchlike.engine.requests import Request
from suchlike.errors import SuchlikeError, UsageError, require
from suchlike.formats.writing.formats import Export
from suchlike.jobs.entities import Entity
from suchlike.store import Store
from suchlike.store.marks import Mark, MarkKind
from suchlike.store.runs import Run

StoredRow = Mapping[str, Any]


class RunExport(Export):
    """A run's accepted rows, or with `everything` all of them; at most `top`."""

    # Whether only the pages with findings were of use.
    uses_findings = True

    def __init__(self, store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> None:
        require(
            run.answer,
            _("Run {run} has no answer yet. `suchlike runs resume {run}` finishes it.", run=run.id),
        )
        self.store, self.run, self.everything, self.top = store, run, everything, top

    @abstractmethod
    def summary(self) -> Iterator[str]:
        """The closing lines."""

    @abstractmethod
    def entities(self) -> Iterator[Entity]:
        """The entities that the accepted rows tell of, each once."""

    def save(self) -> None:
        """Write the files that the request names. The caller's process does it, since workers cannot."""

    def identified(self, entities: list[Entity]) -> list[Entity]:
        """Entities of any run, as they are known today."""
        return entities

    def lacks(self, entities: list[Entity], seen: Set[str]) -> list[bool]:
        """For each entity that this run lacks, whether it has proof of that, having `seen` these pages."""
        return [True] * len(entities)

    def is_partial(self) -> bool:
        """Whether the answer may lack entities only because their pages were not read."""
        return False

    def verdict_on(self, row: StoredRow, marks: Mapping[str, Mark]) -> bool | None:
        """Whether the user marked a row right or wrong."""
        return None


@dataclass(frozen=True)
class Job:
    """`stages` are those of a job that reads pages, or else a function that gives the answer here and now.

    `set_mark` stores a mark, given its names, right, wrong or neither, their aliases, and its kind.
    """

    name: str
    request: type[Request]
    stages: Stages | Callable[[Any], Answer]
    export: type[RunExport]
    set_mark: Callable[[Store, Run, list[str], bool | None, Sequence[str], MarkKind], None] | None = None

    @property
    def reads_pages(self) -> bool:
        return isinstance(self.stages, Stages)

    def start(self, store: Store, request: Request, concept: str | None = None) -> Run:
        """Enter a run. If the job reads pages, nothing works on it until it is launched or finished."""
        request = request.resolved()
        if isinstance(self.stages, Stages):
            return runners.create(store, self.name, request, concept)
        answer = self.stages(request)
        run = store.runs.add(self.name, request.model_dump(), request.about(), concept)
        store.rows.publish(run, answer.rows, answer.outcome)
        return store.runs.get(run.id)

    def finish(self, store: Store, run: Run) -> Run:
        return runners.finish(store, run.id, self.stages) if isinstance(self.stages, Stages) else run

    def mark(
        self,
        store: Store,
        run: Run,
        kind: MarkKind,
        names: list[str],
        right: bool | None,
        aliases: Sequence[str] = (),
    ) -> None:
        if not self.set_mark:
            raise UsageError("Only expansions and synonym pairs can be marked.")
        self.set_mark(store, run, names, right, aliases, kind)

    def rank_again(self, store: Store, run: Run) -> Run:
        """Set the run going with its marks, if they need that to take full effect."""
        if self.reads_pages and run.state == "done":
            recovery.rank_again(store, run)
        return store.runs.get(run.id)

    def reopen(self, store: Store, run: Run) -> None:
        if self.reads_pages:
            recovery.reopen(store, run)
        elif not run.answer:
            raise SuchlikeError(
                _(
                    "Run {run} was cut short. Give the `suchlike {job}` command again.",
                    run=run.id,
                    job=run.job,
                )
            )

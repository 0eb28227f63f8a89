"""What the engine needs of a job: how a page is read, and what comes next once all pages in hand are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from suchlike.engine.document import Document
from suchlike.store import Store
from suchlike.store.links import Link
from suchlike.store.runs import Run


class Found(NamedTuple):
    """A page's findings, as dataclasses or JSON values. Pages with one `key` count once.

    Its `navigation` is kept for choosing the next round, even if the findings are None.
    """

    key: str
    findings: object
    navigation: object = None


class JobState(BaseModel):
    """What a job remembers from one step to the next. A new run has each field's default."""

    model_config = ConfigDict(frozen=True)

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls.model_validate(run.job_state)


@dataclass(frozen=True)
class Round:
    """More pages: the results of `queries`, each with its quota; `links`; and entries to mine again."""

    state: JobState = field(default_factory=JobState)
    queries: Mapping[str, int] = field(default_factory=dict)
    links: Sequence[Link] = ()
    mine_again: Iterable[str] = ()


@dataclass(frozen=True)
class Parts:
    """The job's `gather` is to be called for each of these numbers, in any order and in parallel.

    A part `is_isolated` if it may crash its process, as mining a page may. It then always gets a task.
    """

    state: JobState
    numbers: Sequence[int]
    is_isolated: bool = False


@dataclass(frozen=True)
class Answer:
    """Rows, each with whether it is accepted and those first, and the job's outcome: what it says of them.

    It `needs_pages` unless it also rests on something besides the run's frontier, such as a corpus.
    """

    rows: Iterable[tuple[bool, object]]
    outcome: object = None
    needs_pages: bool = True


Step = Round | Parts | Answer
Reader = Callable[[Run], Callable[[Document], Found | None]]
Gather = Callable[[Store, Run, int], None]


@dataclass(frozen=True)
class Stages:
    """`step` is asked whenever the run has nothing left to do, until it gives the answer. It may be asked
    twice.

    They are sent to other processes, so all must be modules' functions.
    """

    reader: Reader
    step: Callable[[Store, Run], Step]
    gather: Gather | None = None

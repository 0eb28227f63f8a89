"""What sets one kind of run apart from another: how a page is read, and how the findings are gathered."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol, cast

from suchlike.store import Store
from suchlike.store.runs import Run

PACKAGES = {"expand": "suchlike.expansion", "extract": "suchlike.extraction", "synonyms": "suchlike.synonyms"}


@dataclass(frozen=True)
class Document:
    """A decoded page. `source` is its path, or its URL after redirects, and `site` its host if known.

    `asked` is the URL before redirects, and `seen` the time at which the page was so.
    """

    source: str
    site: str
    markup: str
    asked: str
    seen: float


@dataclass(frozen=True)
class Answer:
    """Rows, each with whether it is accepted and those first, and what the job says of them as a whole."""

    rows: Iterable[tuple[bool, object]]
    outcome: object


class Job(Protocol):
    """The `job` module of a job's package."""

    def reader(self, run: Run) -> Callable[[Document], object | None]:
        """The function that gives a page's findings, as dataclasses or JSON values, or None."""

    def findings_key(self, document: Document) -> str:
        """Pages with one key count once."""

    def gather(self, store: Store, run: Run) -> Answer | None:
        """The run's answer, or None if it has given the run more to do."""


def reads_pages(run: Run) -> bool:
    """Synonyms come from tables. That job has no stages, and its run only keeps the answer."""
    return run.job != "synonyms"


def job_of(run: Run) -> Job:
    return cast(Job, import_module(f"{PACKAGES[run.job]}.job"))

"""What sets one kind of run apart from another: how a page is read, and how the findings are gathered."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Protocol, cast

from suchlike.store import Store
from suchlike.store.runs import Run

_MODULES = {"expand": "suchlike.expansion.job"}


@dataclass(frozen=True)
class Document:
    """A decoded page. `source` is its path, or its URL after redirects, and `site` its host if known."""

    source: str
    site: str
    markup: str


class Job(Protocol):
    """A module with these functions."""

    def reader(self, run: Run) -> Callable[[Document], object | None]:
        """The function that gives a page's findings, as dataclasses or JSON values, or None."""

    def gather(self, store: Store, run: Run) -> bool:
        """Store the run's answer and return True, or give the run more to do and return False."""

    def names_of(self, row: Any) -> list[str]:
        """What a stored row is called, and whatever else would identify it in another run."""


def job_of(run: Run) -> Job:
    return cast(Job, import_module(_MODULES[run.job]))

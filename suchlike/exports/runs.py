"""The export and the closing lines of any finished run."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, Protocol, cast

from suchlike.exports.formats import Export
from suchlike.pipeline.jobs import PACKAGES
from suchlike.store import Store
from suchlike.store.runs import Run


class Presenter(Protocol):
    """The `export` module of a job's package."""

    def export(self, store: Store, run: Run, *, everything: bool, top: int | None) -> Export: ...

    def summary(self, store: Store, run: Run) -> Iterator[str]: ...

    def names_of(self, row: Any) -> list[str]:
        """What a stored row is called, and whatever else would identify it in another run."""

    def pages_of(self, row: Any) -> list[str]:
        """The pages that a stored row was read from."""


def presenter_of(run: Run) -> Presenter:
    return cast(Presenter, import_module(f"{PACKAGES[run.job]}.export"))

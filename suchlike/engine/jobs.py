"""What the engine needs of a job: how a page is read, and how the findings are gathered."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from suchlike.engine.document import Document
from suchlike.store import Store
from suchlike.store.links import Link
from suchlike.store.runs import Run


class Found(NamedTuple):
    """A page's findings, as dataclasses or JSON values. Pages with one `key` count once.

    `leads` are kept for the job's `steer`, even if the findings are None.
    """

    key: str
    findings: object
    leads: object = None


@dataclass(frozen=True)
class Answer:
    """Rows, each with whether it is accepted and those first, and the job's outcome: what it says of them."""

    rows: Iterable[tuple[bool, object]]
    outcome: object = None


Reader = Callable[[Run], Callable[[Document], Found | None]]
GatherPart = Callable[[Store, Run, Any], None]


@dataclass(frozen=True)
class Stages:
    """`reader` is sent to mining processes, so it must be a module's function. `gather` gives the answer, or
    None if it has given the run more to do. That may be "gather" tasks, for which `gather_part` is called in
    parallel, so it too must be a module's function. Before that, `steer` may choose another wave of links.
    """

    reader: Reader
    gather: Callable[[Store, Run], Answer | None]
    gather_part: GatherPart | None = None
    steer: Callable[[Store, Run], list[Link]] | None = None

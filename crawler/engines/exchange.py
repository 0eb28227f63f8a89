"""What passes between an engine and whoever does its downloading."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from crawler.items import SearchOutcome

# The parameters that select a page of results. The first page's are empty.
Cursor = Mapping[str, str]


@dataclass(frozen=True)
class Call:
    """A request for one page of results: a POST if it has a form, else a GET."""

    url: str
    form: Mapping[str, str] | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Reply:
    """A response. `location` is the target of a redirect that was not followed."""

    text: str = field(repr=False)
    status: int = 200
    url: str = ""
    location: str = ""


@dataclass(frozen=True)
class ResultPage:
    """What one response held. `next` is None on the last page."""

    outcome: SearchOutcome
    urls: list[str] = field(default_factory=list)
    next: Cursor | None = None
    note: str = ""

"""What the spiders take and what they yield. Importing this does not import Scrapy."""

from dataclasses import dataclass, field
from typing import Literal

SearchOutcome = Literal["results", "empty", "blocked", "unrecognised", "unreachable"]


@dataclass(frozen=True)
class Target:
    """A URL to fetch, with the validators of a copy that is already held.

    `final_url` is the address that gave the validators, if that is not `url`. The frontier knows it by its
    `ticket`.
    """

    url: str
    etag: str | None = None
    last_modified: str | None = None
    final_url: str | None = None
    html_only: bool = True
    ticket: str = ""


@dataclass(frozen=True)
class Search:
    """One query for one engine. `language` is an ISO 639-1 code."""

    engine: str
    query: str
    quota: int
    language: str


@dataclass
class Fetched:
    """An HTML page. `url` is the target's, letter for letter; header names are in lower case."""

    url: str
    final_url: str
    headers: dict[str, str]
    body: bytes = field(repr=False)


@dataclass
class Unchanged:
    """The server says that the copy already held is current."""

    url: str


@dataclass
class Missed:
    """A target that gave no page. `cause` is a short phrase that summaries count by."""

    url: str
    cause: str


Download = Fetched | Unchanged | Missed


@dataclass
class Piece:
    """The file that holds the next bytes of a download, and the size of the whole."""

    path: str
    size: int


@dataclass
class Posted:
    """A webhook's status, and the start of its answer."""

    status: int
    answer: str


@dataclass
class Searched:
    """How a search ended, with the URLs that it gave up to then, best first."""

    search: Search
    outcome: SearchOutcome
    urls: list[str]
    note: str = ""

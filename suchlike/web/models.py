"""What the API takes and gives. No request has a place for a path or for `allow_private`."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from suchlike.catalogue.search import Query, fields_of
from suchlike.concepts.history import Change
from suchlike.expansion.spec import ExpandSpec, checked_exclusions, checked_seeds
from suchlike.extraction.spec import ExtractSpec
from suchlike.results import Collected
from suchlike.specs import (
    DEFAULT_MAX_AGE,
    DEFAULT_RESULTS,
    DEFAULT_ROUNDS,
    EXTRACT_MAX_AGE,
    Method,
    Records,
    Sources,
    make_sources,
)

T = TypeVar("T")
MAX_OFFSET, MAX_LIMIT = 10**9, 1000
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT)]


class Page(BaseModel, Generic[T]):
    """`next` is the offset of the next page, if there is one."""

    items: list[T]
    next: int | None


def page_of(found: list[T], offset: int, limit: int) -> Page[T]:
    """`found` has one more than `limit` if there is a next page."""
    return Page(items=found[:limit], next=offset + limit if len(found) > limit else None)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _NewRun(_Strict):
    queries: list[str] | dict[str, int] = []
    urls: list[str] = []
    engines: list[str] = []
    results: int = DEFAULT_RESULTS
    follow: int = 0
    budget: int | None = None
    max_age: float = DEFAULT_MAX_AGE

    def _sources(self, seeds: list[str], allow_private: bool) -> Sources:
        given = self.model_dump(include=set(_NewRun.model_fields))
        return make_sources(seeds=seeds, allow_private=allow_private, **given)


class NewExpansion(_NewRun):
    job: Literal["expand"]
    seeds: str | list[str]
    exclude: str | list[str] = []
    rounds: int = DEFAULT_ROUNDS
    method: Method = "default"

    def spec(self, allow_private: bool) -> ExpandSpec:
        seeds, exclude = checked_seeds(self.seeds), checked_exclusions(self.exclude)
        return ExpandSpec(seeds, self.method, self._sources(seeds, allow_private), exclude, self.rounds)


class NewExtraction(_NewRun):
    job: Literal["extract"]
    pack: Literal["book", "product"]
    records: Records = "auto"
    max_age: float = EXTRACT_MAX_AGE

    def spec(self, allow_private: bool) -> ExtractSpec:
        return ExtractSpec(self.pack, self.records, self._sources([], allow_private))


NewRun = Annotated[NewExpansion | NewExtraction, Field(discriminator="job")]


class NewMark(_Strict):
    """One name, or the two terms of a pair. A `right` of null takes the mark away."""

    names: list[str]
    right: bool | None


class Fault(BaseModel):
    detail: str


class RunLine(BaseModel):
    """`rows` counts the accepted ones, once the run is done."""

    run: str
    started: str
    job: str
    state: str
    rows: int | None
    concept: str | None
    about: str
    error: str | None


class RunState(RunLine):
    """`pages` counts the run's pages by state, and `notes` say what the user should know or do.

    It is `resumable` if it has ended without an answer, or with pages or searches to try again.
    """

    stage: str | None
    pages: dict[str, int]
    collected: Collected
    notes: list[str]
    resumable: bool


class ConceptLine(BaseModel):
    name: str
    schedule: str | None
    timezone: str
    next: str | None
    run: str | None
    state: str | None
    rows: int | None
    warning: str | None


class ConceptState(ConceptLine):
    """`change` is between its last two answers."""

    change: Change | None


class Search(BaseModel):
    """`field` is NAME=TEXT."""

    q: str = ""
    field: list[str] = []
    pack: str = ""
    min_price: str = ""
    max_price: str = ""
    currency: str = ""
    since: str = ""
    until: str = ""

    def query(self) -> Query:
        limits = (self.pack, self.min_price, self.max_price, self.currency, self.since, self.until)
        pack, low, high, currency, since, until = (text.strip() or None for text in limits)
        return Query(self.q, fields_of(self.field), pack, low, high, currency, since, until)


class SearchPage(Search):
    offset: Offset = 0
    limit: Limit = 50


class SearchExport(Search):
    format: str = "csv"


def faults(errors: Iterable[Mapping[str, Any]]) -> str:
    """What pydantic found wrong, in a line."""
    named = (
        (".".join(part for part in error["loc"][1:] if isinstance(part, str)), error["msg"])
        for error in islice(errors, 5)
    )
    return " ".join(f"{name[:60]}: {message}." if name else f"{message}." for name, message in named)

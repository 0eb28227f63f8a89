"""What the API takes and gives."""

from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from suchlike.engine.vitals import Vitals
from suchlike.jobs.catalogue.deciding import Decision
from suchlike.jobs.catalogue.search import Query, fields_of
from suchlike.jobs.concepts.history import ConceptLine
from suchlike.jobs.registry import page_jobs
from suchlike.results import Change, Collected, RunLine
from suchlike.store.marks import MarkKind

T = TypeVar("T")
MAX_OFFSET, MAX_LIMIT = 10**9, 1000
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT)]


class Paginated(BaseModel, Generic[T]):
    """`next` is the offset of the next page, if there is one."""

    items: list[T]
    next: int | None


def page_of(found: list[T], offset: int, limit: int) -> Paginated[T]:
    """`found` has one more than `limit` if there is a next page."""
    return Paginated(items=found[:limit], next=offset + limit if len(found) > limit else None)


def new_run_schema() -> dict[str, Any]:
    """Each job's request, less what only a local caller may set."""
    schemas = []
    for name, job in page_jobs().items():
        schema = job.request.model_json_schema()
        offered = (one for one in job.request.options() if not one.is_local)
        properties = {
            one.name: schema["properties"][one.name] | {"description": one.option.help} for one in offered
        }
        schemas.append(
            {"title": name, "type": "object", "additionalProperties": False}
            | {
                "properties": {"job": {"const": name}} | properties,
                "required": ["job", *schema.get("required", ())],
            }
        )
    return {"requestBody": {"content": {"application/json": {"schema": {"oneOf": schemas}}}}}


class NewMark(BaseModel):
    """`names` is a name, an alias (with its row's name if it is right), a list's id, a site, a sense's number
    or members, or the terms of a pair. A `right` of null takes the mark away.
    """

    model_config = ConfigDict(extra="forbid")

    names: list[str]
    right: bool | None
    kind: MarkKind = "name"


class Fault(BaseModel):
    detail: str


@dataclass(frozen=True)
class RunState(RunLine):
    """`pages` counts the run's pages by state, and `notes` say what the user should know or do.

    It is `resumable` if it has ended without an answer, or with pages or searches to try again.
    """

    stage: str | None
    pages: dict[str, int]
    collected: Collected
    notes: list[str]
    resumable: bool
    vitals: Vitals


@dataclass(frozen=True)
class ConceptState(ConceptLine):
    """`change` is between its last two answers."""

    change: Change | None


class CatalogueSearch(BaseModel):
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


class NewDecision(BaseModel):
    """`ids` are those of items or offers, or offers' addresses."""

    decision: Decision
    ids: list[str]


class SearchPage(CatalogueSearch):
    offset: Offset = 0
    limit: Limit = 50


class SearchExport(CatalogueSearch):
    format: str = "csv"

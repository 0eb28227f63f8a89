"""What a search for synonyms is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Self, get_args

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from ranker.synonyms.terms import Relation
from suchlike.engine.requests import Caller, Option, Request, listed, located
from suchlike.errors import require
from suchlike.formats.reading.columns import ROLES
from suchlike.store.runs import Run

RELATIONS = get_args(Relation)


def _path(given: object, info: ValidationInfo) -> str:
    return str(located(given, info))


def _columns(given: object) -> dict[str, str]:
    """A mapping, or texts such as query=kw."""
    if not isinstance(given, Mapping):
        for text in (texts := listed(given)):
            require(text.partition("=")[2].strip(), f"Write --column as ROLE=NAME, not {text!r}.")
        given = {role.strip().lower(): name for role, _, name in (text.partition("=") for text in texts)}
    for role in given:
        require(role in ROLES, f"There is no column {role!r} to name. Choose from {', '.join(ROLES)}.")
    return {role: str(name).strip() for role, name in given.items()}


def _relations(given: object) -> list[str]:
    names = [name.strip().lower() for text in listed(given) for name in text.split(",")]
    for name in names:
        require(name in RELATIONS, f"There is no relation {name!r}. Choose from {', '.join(RELATIONS)}.")
    return names


def _file(help: str) -> Option:
    return Option(help, "FILE", path=True)


File = Annotated[str | None, BeforeValidator(_path)]


class Filters(Request):
    """Which pairs are accepted. A later export of the run may choose otherwise."""

    relations: Annotated[
        list[str],
        BeforeValidator(_relations),
        Option("Accept only these: equivalent, correction or narrower.", "NAME", ("--relation",)),
    ] = []
    min_score: Annotated[float, Field(ge=0, lt=1), Option("Accept pairs that score above this.", "SCORE")] = (
        0.5
    )
    inflections: Annotated[bool, Option("Also accept what a stemmer joins, such as plurals.")] = False


def refiltered(
    run: Run, relations: list[str] | None, min_score: float | None, inflections: bool | None
) -> Run:
    """The run as if it had been given these filters. None keeps its own."""
    given = {"relations": relations or None, "min_score": min_score, "inflections": inflections}
    filters = Filters.checked(given, Caller("python")).model_dump(exclude_unset=True)
    require(not filters or run.job == "synonyms", "Only a run of `synonyms` can be filtered afterwards.")
    return replace(run, spec=run.spec | filters)


class SynonymsRequest(Filters):
    """
    suchlike synonyms --titles titles.txt --clicks clicks.csv
    suchlike synonyms --clicks log.xlsx --format solr -o synonyms.txt
    """

    titles: Annotated[File, _file("Product titles: one to a line, or a table.")] = None
    queries: Annotated[File, _file("Queries: one to a line, or a table.")] = None
    clicks: Annotated[File, _file("A table of query and item, and perhaps title and count.")] = None
    labels: Annotated[File, _file("A table of a, b and label (1 or 0) to learn from.")] = None
    pairs: Annotated[File, _file("Judge just these pairs: a table of a and b.")] = None
    columns: Annotated[
        dict[str, str],
        BeforeValidator(_columns),
        Option("Name or number a column, as in query=kw.", "ROLE=NAME", ("--column",), local=True),
    ] = {}
    model: Annotated[File, _file("Use this saved model instead of training one.")] = None
    save_model: Annotated[File, _file("Save the model as JSON.")] = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require(self.about(), "Nothing to read: give --titles, --clicks or --queries.")
        if self.save_model:
            target = Path(self.save_model).resolve()
            require(target.parent.is_dir() and not target.is_dir(), f"Cannot write {self.save_model}.")
            inputs = filter(None, (*self.about(), self.labels, self.pairs))
            require(
                all(target != Path(path).resolve() for path in inputs), f"{self.save_model} is also an input."
            )
        return self

    def about(self) -> list[str]:
        return list(filter(None, (self.titles, self.queries, self.clicks)))

"""The concept file, and the run that it asks for."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from suchlike.concepts import cron
from suchlike.errors import UsageError
from suchlike.expansion.spec import ExpandSpec, checked_exclusions, checked_seeds
from suchlike.extraction.spec import ExtractSpec, checked_pack
from suchlike.inputs.synonyms import read_synonyms
from suchlike.inputs.toml import read_toml, validated
from suchlike.specs import (
    DEFAULT_RESULTS,
    DEFAULT_ROUNDS,
    Method,
    Records,
    Sources,
    make_sources,
    quotas_of,
    require,
)


class Definition(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80)
    seeds: list[str] = []
    # Only a concept of records has a pack. Once read, a pack file is kept here whole.
    pack: str | dict[str, Any] | None = None
    records: Records = "auto"
    exclude: list[str] = []
    # A file's name until it is read, and then its groups of names.
    synonyms: str | list[list[str]] = []
    rounds: int = DEFAULT_ROUNDS
    method: Method = "default"
    queries: dict[str, int] = {}
    engines: list[str] = []
    urls: list[str] = []
    follow: int = 0
    budget: int | None = None
    # A concept is run again to see what has changed, so by default every page is asked for.
    max_age: float = 0
    allow_private: bool = False
    schedule: str | None = None
    timezone: str = "UTC"

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, values: dict[str, Any]) -> dict[str, Any]:
        plain = {key.lower().replace("-", "_"): value for key, value in values.items()}
        plain = {"exclude" if key == "not" else key: value for key, value in plain.items()}
        if len(plain) < len(values):
            raise ValueError("a key is given twice, in different spellings")
        return plain

    @field_validator("name")
    @classmethod
    def _printable(cls, name: str) -> str:
        if not (name := " ".join(name.split())).isprintable():
            raise ValueError("it holds characters that are not text")
        if {".", ".."} & set(name.split("/")):
            raise ValueError("it could not be part of an address")
        return name

    @field_validator("seeds", "exclude", mode="before")
    @classmethod
    def _split(cls, seeds: object) -> object:
        return checked_seeds(seeds) if isinstance(seeds, str) else seeds

    @field_validator("engines", "urls", mode="before")
    @classmethod
    def _several(cls, values: object) -> object:
        return [values] if isinstance(values, str) else values

    @field_validator("method", "records", mode="before")
    @classmethod
    def _lower(cls, word: object) -> object:
        return word.lower() if isinstance(word, str) else word

    @field_validator("queries", mode="before")
    @classmethod
    def _with_quotas(cls, queries: object) -> object:
        if not isinstance(queries, dict):
            return quotas_of(queries, DEFAULT_RESULTS) if isinstance(queries, str | list) else queries
        if strays := sorted(queries.keys() & cls.model_fields.keys()):
            raise ValueError(f"move {strays[0]} above [queries], where it would be taken for a query")
        return queries

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        return cron.zone_name(name)

    @field_validator("schedule")
    @classmethod
    def _cron(cls, schedule: str | None) -> str | None:
        return cron.checked(schedule) if schedule else None

    def next_due(self, after: float) -> float | None:
        return cron.next_time(self.schedule, self.timezone, after) if self.schedule else None

    @property
    def job(self) -> str:
        return "extract" if self.pack else "expand"

    def request(self) -> object:
        """The job's spec. Engines that are not named are chosen now, by this process's settings."""
        if self.pack:
            require(
                not (self.seeds or self.exclude or self.synonyms), "A concept has either seeds or a pack."
            )
            return ExtractSpec(self.pack, self.records, self._sources([]))
        seeds = checked_seeds(self.seeds)
        exclude = checked_exclusions(self.exclude)
        synonyms = self.synonyms if isinstance(self.synonyms, list) else []
        return ExpandSpec(seeds, self.method, self._sources(seeds), exclude, self.rounds, synonyms)

    def _sources(self, seeds: list[str]) -> Sources:
        keys = {"queries", "engines", "urls", "follow", "budget", "max_age", "allow_private"}
        return make_sources(seeds=seeds, **self.model_dump(include=keys))


def read_definition(path: Path) -> Definition:
    """Read a concept file, and check it as far as starting a run would."""
    definition = validated(Definition, read_toml(path), path)
    try:
        if definition.pack:
            require(
                isinstance(definition.pack, str), "pack must be book, product or the path of a pack file."
            )
            definition = definition.model_copy(
                update={"pack": checked_pack(str(definition.pack), path.parent)}
            )
        if isinstance(definition.synonyms, str):
            groups = read_synonyms(path.parent / definition.synonyms)
            definition = definition.model_copy(update={"synonyms": groups})
        definition.request()
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return definition

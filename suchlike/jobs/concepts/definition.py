"""The concept file: a name and a schedule, beside the options of a job."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator

from suchlike.engine.requests import Caller, Request
from suchlike.errors import UsageError, require
from suchlike.formats.reading.toml import read_toml, validated
from suchlike.jobs.concepts import cron
from suchlike.jobs.concepts.outlets import OUTLET_KEYS, Outlets, outlets_of
from suchlike.jobs.job import Job
from suchlike.jobs.registry import job_named, page_jobs

_OWN_KEYS = ("name", "schedule", "timezone")


class Definition(BaseModel):
    """`options` are the job's request, with the contents of any file that it names but its pages."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80)
    schedule: str | None = None
    timezone: str = "UTC"
    job: str
    options: dict[str, Any]
    outlets: Outlets | None = None

    @field_validator("name")
    @classmethod
    def _printable(cls, name: str) -> str:
        if not (name := " ".join(name.split())).isprintable():
            raise ValueError("it holds characters that are not text")
        if {".", ".."} & set(name.split("/")):
            raise ValueError("it could not be part of an address")
        return name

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

    def request(self) -> Request:
        return job_named(self.job).request.checked(self.options, Caller("concept"))


def read_definition(path: Path) -> Definition:
    """Read a concept file, and check it as far as starting a run would."""
    written = read_toml(path)
    try:
        values = _plain_keys(written)
        own = {key: values.pop(key) for key in _OWN_KEYS if key in values}
        given = {key: values.pop(key) for key in OUTLET_KEYS if key in values}
        job = _job_for(values)
        keys = {*job.request.model_fields, *_OWN_KEYS, *OUTLET_KEYS}
        for stray in sorted(
            keys & values["queries"].keys() if isinstance(values.get("queries"), dict) else ()
        ):
            raise UsageError(f"move {stray} above [queries], where it would be taken for a query.")
        # A concept is run again to see what has changed, so by default every page is asked for.
        request = job.request.checked({"max_age": 0} | values, Caller("concept", path.parent))
        request.resolved()
        if given:
            files = (
                one
                for one in job.request.options()
                if one.option.path or one.option.table or one.option.suggestions
            )
            named = (values.get(one.name) for one in files)
            inputs = [*(one for one in named if isinstance(one, str)), *request.model_dump()["pages"]]
            own["outlets"] = outlets_of(given, path, inputs, job.export.formats)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    return validated(Definition, own | {"job": job.name, "options": request.model_dump()}, path)


def _plain_keys(written: dict[str, Any]) -> dict[str, Any]:
    """A key may also be spelt as its flag is: `not` is `exclude`."""
    options = (one for job in page_jobs().values() for one in job.request.options())
    names = {flag.lstrip("-"): one.name for one in options for flag in one.option.flags}
    plain = {names.get(key.lower(), key.lower().replace("-", "_")): value for key, value in written.items()}
    require(len(plain) == len(written), "a key is given twice, in different spellings.")
    return plain


def _job_for(values: dict[str, Any]) -> Job:
    """The one with an option that tells it, or else the first."""
    jobs = page_jobs().values()
    telling = {job.name: {one.name for one in job.request.options() if one.option.tells_job} for job in jobs}
    chosen = max(jobs, key=lambda job: len(telling[job.name] & values.keys()))
    for job in jobs:
        for key in sorted(
            values.keys() & job.request.model_fields.keys() - chosen.request.model_fields.keys()
        ):
            raise UsageError(f"{key} is an option of {job.name}, and this concept is one of {chosen.name}.")
    return chosen

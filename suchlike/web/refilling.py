"""A run's request as the text of its form, so that it can be edited and run again."""

import csv
import io
import re
from contextlib import suppress
from typing import Any

from suchlike.engine.requests import Declared, Request
from suchlike.errors import UsageError
from suchlike.jobs.registry import job_named, page_jobs
from suchlike.store.runs import Run

# What `resolved` fills in. Left in the form, the old seeds' query would be asked for the new seeds.
_DERIVED = ("engines", "language", "budget", "queries")


def can_refill(run: Run) -> bool:
    """A form cannot name the files that a run read."""
    if run.job not in page_jobs() or not run.spec or isinstance(run.spec.get("pack"), dict):
        return False
    return not any(run.spec.get(one.name) for one in job_named(run.job).request.options() if one.option.path)


def form_of(run: Run) -> dict[str, str]:
    return form_of_options(run.job, _as_given(job_named(run.job).request.model_construct(**run.spec)))


def form_of_options(job: str, options: dict[str, Any]) -> dict[str, str]:
    """A pack from a file has no text."""
    kind = job_named(job).request
    values = kind.model_construct(**options).model_dump()
    values["queries"] = [
        query if quota == values["results"] else f"{query}@{quota}"
        for query, quota in values["queries"].items()
    ]
    offered = (one for one in kind.options() if not one.is_local and not isinstance(values[one.name], dict))
    return {
        one.name: _text(one, values[one.name]) for one in offered if values[one.name] not in (one.default, [])
    }


def _as_given(request: Request) -> dict[str, Any]:
    stored = request.model_dump()
    for name in _DERIVED:
        without = request.model_copy(update={name: type(request).model_fields[name].default})
        with suppress(UsageError):
            if without.resolved().model_dump() == stored:
                request = without
    return request.model_dump()


def _text(one: Declared, value: Any) -> str:
    if one.option.table:
        writer = csv.DictWriter(text := io.StringIO(), list({name: 0 for row in value for name in row}))
        writer.writeheader()
        writer.writerows(value)
        return text.getvalue()
    if one.shape != "several":
        return str(value)
    if not one.option.hint:
        return "\n".join(value)
    return ", ".join(f'"{name}"' if re.search("[,，、;；|]", name) else name for name in value)

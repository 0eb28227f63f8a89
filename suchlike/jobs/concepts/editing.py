"""A concept as a form gives it. A form names no file, so what the concept's own file named is kept."""

from typing import Any

from pydantic import ValidationError

from crawler.urls import host
from extractor.messages import _
from suchlike.engine.requests import Caller
from suchlike.errors import UsageError, require
from suchlike.jobs.concepts.definition import Definition
from suchlike.jobs.concepts.outlets import Outlets
from suchlike.jobs.registry import job_named

_NO_OUTLETS = Outlets(folder="", output=[], diff_output=[], webhook=None, inputs=[])
_FAULTS = {
    "name": _("A concept's name has 1 to 80 characters."),
    "schedule": _(
        "A schedule is @daily or the like, or minute, hour, day, month and weekday, as in 30 3 * * 1."
    ),
    "timezone": _("That is not a time zone. Write one such as Asia/Shanghai or UTC."),
}


def edited(
    known: Definition | None,
    job: str,
    name: str,
    schedule: str,
    timezone: str,
    webhook: str | None,
    options: dict[str, Any],
    *,
    allow_private: bool,
) -> Definition:
    """An empty `webhook` keeps the `known` one, and None takes it away."""
    kind, before = job_named(job).request, known.options if known else {}
    kept = {one.name: before[one.name] for one in kind.options() if one.is_local and one.name in before}
    if isinstance(before.get("pack"), dict) and not options.keys() & ("pack", "example"):
        kept["pack"], options = before["pack"], options | {"pack": "product"}
    kept["allow_private"] = allow_private or before.get("allow_private", False)
    request = kind.checked({"max_age": 0} | options, Caller("http")).model_copy(update=kept)
    request.resolved()
    require(not webhook or host(webhook), _("{url} is not an http:// or https:// URL.", url=repr(webhook)))
    if known and kept["allow_private"] and not allow_private:
        is_same = request.model_dump() == kind.model_construct(**before).model_dump() and not webhook
        require(
            is_same, _("This concept may read private addresses, so only its schedule can be changed here.")
        )
    outlets = known.outlets if known else None
    if webhook or (webhook is None and outlets):
        outlets = (outlets or _NO_OUTLETS).model_copy(update={"webhook": webhook})
    timing = {
        "name": known.name if known else name,
        "schedule": schedule or None,
        "timezone": timezone or "UTC",
    }
    try:
        return Definition.model_validate(
            timing | {"job": job, "options": request.model_dump(), "outlets": outlets}
        )
    except ValidationError as error:
        raise UsageError(_FAULTS[str(error.errors()[0]["loc"][0])]) from None

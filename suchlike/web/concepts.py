"""The concepts' pages: listing, making, editing, running and removing them."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from extractor.messages import _
from suchlike.errors import SuchlikeError, require
from suchlike.jobs.concepts import schedule
from suchlike.jobs.concepts.definition import Definition
from suchlike.jobs.concepts.editing import edited
from suchlike.web.forms import Posted, fields_of, options_in, posted
from suchlike.web.models import Offset
from suchlike.web.refilling import can_refill, form_of, form_of_options
from suchlike.web.rendering import render
from suchlike.web.service import Served

router = APIRouter(include_in_schema=False)
PER_PAGE = 25
_JOBS = ("expand", "extract")
_OWN = ("name", "schedule", "timezone", "webhook", "no_webhook", "editing")


@router.get("/concepts")
def concepts(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    values = {"concepts": service.concepts(offset, PER_PAGE), "removed": service.store.concepts.aside()}
    return render(request, "concepts.html", is_past=_is_past, offset=offset, size=PER_PAGE, **values)


@router.get("/concepts/{name:path}")
def concept(request: Request, service: Served, name: str, offset: Offset = 0) -> HTMLResponse:
    found = service.concept(name)
    runs = service.runs(offset, PER_PAGE, concept=found.name)
    values = {"job": service.store.concepts.get(name).definition["job"], "offset": offset, "size": PER_PAGE}
    return render(request, "concept.html", concept=found, is_past=_is_past, runs=runs, **values)


@router.get("/concept/{job}")
def concept_form(
    request: Request, service: Served, job: str, editing: str = "", like: str = ""
) -> HTMLResponse:
    """A new concept, one `like` a run, or the one that is named."""
    form, known = {"timezone": "UTC", "max_age": "0"}, _known(service, job, editing)
    if known:
        form |= form_of_options(job, known.options)
        form |= {"name": known.name, "schedule": known.schedule or "", "timezone": known.timezone}
    elif like and (run := service.run(like)).job == job and can_refill(run):
        form |= form_of(run)
    return _form(request, job, form | dict(request.query_params), known)


@router.post("/concept/{job}")
def save_concept(request: Request, service: Served, job: str, form: Posted) -> Response:
    known = _known(service, job, form.get("editing", ""))
    own = {name: form.get(name, "").strip() for name in _OWN}
    try:
        options = options_in(job, {name: text for name, text in form.items() if name not in _OWN})
        webhook = None if own["no_webhook"] else own["webhook"]
        timing = own["name"], own["schedule"], own["timezone"]
        definition = edited(known, job, *timing, webhook, options, allow_private=service.allow_private)
        definition.request().checked_against(service.store)
        if not known and service.store.concepts.find(definition.name):
            raise SuchlikeError(_("There is a concept {name} already.", name=definition.name))
    except SuchlikeError as error:
        return _form(request, job, form, known, str(error))
    return _to(schedule.add(service.store, definition).name)


@router.post("/concept-actions/run", dependencies=[Depends(posted)])
def run_concept(service: Served, name: Annotated[str, Form()]) -> Response:
    return RedirectResponse(f"/runs/{service.run_concept(name).id}", 303)


@router.post("/concept-actions/remove", dependencies=[Depends(posted)])
def remove_concept(service: Served, name: Annotated[str, Form()]) -> Response:
    if found := service.store.concepts.find(name):
        service.store.concepts.set_aside(found)
    return RedirectResponse("/concepts", 303)


@router.post("/concept-actions/{action}", dependencies=[Depends(posted)])
def settle_removed(
    service: Served, action: Literal["restore", "delete"], name: Annotated[str, Form()]
) -> Response:
    stored = service.store.concepts
    for removed in (one for one in stored.aside() if one.id == name):
        if action == "restore":
            require(not stored.find(name), _("There is a concept {name} already.", name=removed.name))
            schedule.add(service.store, Definition.model_validate(removed.definition))
        stored.remove(removed)
    return RedirectResponse("/concepts", 303)


def _known(service: Served, job: str, name: str) -> Definition | None:
    found = service.store.concepts.find(name) if name else None
    if job not in _JOBS or (name and not (found and found.definition["job"] == job)):
        raise HTTPException(404, _("There is no such page."))
    return Definition.model_validate(found.definition) if found else None


def _form(
    request: Request, job: str, form: dict[str, str], known: Definition | None, error: str = ""
) -> HTMLResponse:
    # A webhook's address is a secret, so it is put in no link.
    again = {name: text for name, text in form.items() if name != "webhook"}
    values: dict[str, Any] = {
        "job": job,
        "fields": fields_of(job),
        "form": form,
        "known": known,
        "error": error,
    }
    return render(
        request, "concept_form.html", 400 if error else 200, refill=again if error else None, **values
    )


def _to(name: str) -> Response:
    return RedirectResponse(f"/concepts/{quote(name)}", 303)


def _is_past(iso: str) -> bool:
    return datetime.fromisoformat(iso) < datetime.now(UTC)

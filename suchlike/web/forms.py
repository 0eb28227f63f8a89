"""What the pages' forms post."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import Field, TypeAdapter, ValidationError

from extractor.messages import _
from suchlike.engine.requests import Declared
from suchlike.errors import SuchlikeError, require
from suchlike.formats.reading.names import split_seeds
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.registry import page_jobs
from suchlike.store.marks import MarkKind
from suchlike.web.guards import is_from_our_page, is_same
from suchlike.web.rendering import render
from suchlike.web.service import Served, Service, is_instant

MAX_FIELDS = 2000
_BEFORE_AN_ADDRESS = re.compile(r"[\s,;，；、]+(?=https?://)", re.I)
# A row's button says what to do, where on the page it is, the names, their aliases, and the kind of mark.
_BUTTON = TypeAdapter(
    tuple[bool | None, int, list[str], Annotated[list[str], Field(max_length=100)], MarkKind]
)


async def posted(request: Request, service: Served) -> dict[str, str]:
    form = {
        name: str(value) for name, value in (await request.form(max_files=0, max_fields=MAX_FIELDS)).items()
    }
    check_key(request, service, form.pop("key", ""))
    return form


def check_key(request: Request, service: Service, key: str) -> None:
    if not (is_same(key, service.form_key) or is_from_our_page(request)):
        raise HTTPException(403, _("This form is out of date. Go back, reload the page and try again."))


Posted = Annotated[dict[str, str], Depends(posted)]


def fields_of(job: str) -> list[Declared]:
    """What a job's form offers. Several values go one to a line, unless the option's hint says otherwise."""
    if job not in page_jobs():
        raise HTTPException(404, _("There is no such page."))
    return [one for one in page_jobs()[job].request.options() if not one.is_local]


def options_in(job: str, form: dict[str, str]) -> dict[str, Any]:
    """Addresses may also stand side by side."""
    on_lines = {one.name for one in fields_of(job) if one.shape == "several" and not one.option.hint}
    texts = {
        name: _BEFORE_AN_ADDRESS.sub("\n", text) if name in ("urls", "sources") else text
        for name, text in form.items()
    }
    return {
        name: [line for line in text.splitlines() if line.strip()] if name in on_lines else text
        for name, text in texts.items()
        if text.strip() and name != "like"
    }


router = APIRouter(include_in_schema=False, dependencies=[Depends(posted)])


@router.post("/new/{job}")
def start(request: Request, service: Served, job: str, form: Posted) -> Response:
    try:
        run = service.start(job, options_in(job, form), once=True, like=form.get("like", ""))
    except SuchlikeError as error:
        values = {"job": job, "fields": fields_of(job), "form": form, "error": str(error)}
        return render(request, "new.html", 400, refill=form, **values)
    return RedirectResponse(f"/runs/{run.id}", 303)


@router.post("/runs/{name}/marks")
def mark(
    request: Request,
    service: Served,
    name: str,
    row: Annotated[str, Form()],
    back: Annotated[Literal["", "/why", "/marks"], Form()] = "",
) -> Response:
    """Go back to the same row. A chosen sense, and a question to a corpus, are ranked at once."""
    run = service.run(name)
    try:
        right, place, names, aliases, kind = _BUTTON.validate_json(row)
    except ValidationError:
        raise HTTPException(400, _("That is not one of this page's buttons.")) from None
    service.mark(run, kind, names, right, aliases)
    if kind == "sense" and right:
        return RedirectResponse(f"/runs/{service.rerank(run.id).id}", 303)
    if is_instant(run):
        service.rerank(run.id)
    asked = [pair for pair in request.query_params.multi_items() if pair[0] not in ("marked", "place")]
    if "doubts" in request.query_params:
        asked += [*(("marked", name) for name in names), ("place", str(place))]
    return RedirectResponse(f"/runs/{run.id}{back}?{urlencode(asked)}#row-{place}", 303)


@router.post("/runs/{name}/seeds")
def change_seeds(
    service: Served, name: str, add: Annotated[str, Form()] = "", drop: Annotated[str, Form()] = ""
) -> Response:
    seeds = [seed for seed in ExpandRequest.of(service.answered(name, "expand")).seeds if seed != drop]
    added = split_seeds([add]) if add.strip() and not drop else []
    return RedirectResponse(f"/runs/{service.with_seeds(name, seeds + added).id}", 303)


@router.post("/corpora/remove")
def remove_corpus(service: Served, name: Annotated[str, Form()]) -> Response:
    service.remove_corpus(name, for_good=False)
    return RedirectResponse("/corpora", 303)


@router.post("/corpora/{action}")
def settle_removed(
    service: Served, action: Literal["restore", "delete"], corpus: Annotated[str, Form()]
) -> Response:
    corpora = service.store.corpora
    for removed in (one for one in corpora.aside() if one.key == corpus):
        if action == "delete":
            corpora.remove(removed)
        else:
            require(corpora.restore(removed), _("There is a corpus {name} already.", name=removed.name))
    return RedirectResponse("/corpora", 303)


@router.post("/runs/{name}/{action}")
def act(service: Served, name: str, action: Literal["rerank", "resume", "cancel"]) -> Response:
    run = {"rerank": service.rerank, "resume": service.resume, "cancel": service.cancel}[action](name)
    return RedirectResponse(f"/runs/{run.id}", 303)

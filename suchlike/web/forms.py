"""What the pages' forms post."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import Field, TypeAdapter, ValidationError

from extractor.messages import _
from suchlike.engine.requests import Declared
from suchlike.errors import SuchlikeError
from suchlike.formats.reading.names import split_seeds
from suchlike.jobs.catalogue.deciding import Decision, decide
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.registry import page_jobs
from suchlike.store.marks import MarkKind
from suchlike.web.guards import is_from_our_page, is_same
from suchlike.web.rendering import render
from suchlike.web.service import Served, is_instant

# A row's button says what to do, where on the page it is, the names, their aliases, and the kind of mark.
_BUTTON = TypeAdapter(
    tuple[bool | None, int, list[str], Annotated[list[str], Field(max_length=100)], MarkKind]
)


async def _fields(request: Request, service: Served) -> dict[str, str]:
    form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
    if not (is_same(form.pop("key", ""), service.form_key) or is_from_our_page(request)):
        raise HTTPException(403, _("This form is out of date. Go back, reload the page and try again."))
    return form


def fields_of(job: str) -> list[Declared]:
    """What a job's form offers. Several values go one to a line, unless the option's hint says otherwise."""
    if job not in page_jobs():
        raise HTTPException(404, _("There is no such page."))
    return [one for one in page_jobs()[job].request.options() if not one.is_local]


router = APIRouter(include_in_schema=False, dependencies=[Depends(_fields)])


@router.post("/new/{job}")
def start(
    request: Request,
    service: Served,
    job: str,
    form: Annotated[dict[str, str], Depends(_fields)],
) -> Response:
    on_lines = {one.name for one in fields_of(job) if one.shape == "several" and not one.option.hint}
    given = {
        name: [line for line in text.splitlines() if line.strip()] if name in on_lines else text
        for name, text in form.items()
        if text.strip() and name != "like"
    }
    try:
        run = service.start(job, given, once=True, like=form.get("like", ""))
    except SuchlikeError as error:
        return render(request, "new.html", 400, job=job, fields=fields_of(job), form=form, error=str(error))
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
    return RedirectResponse(f"/runs/{run.id}{back}?{request.url.query}#row-{place}", 303)


@router.post("/runs/{name}/seeds")
def change_seeds(
    service: Served, name: str, add: Annotated[str, Form()] = "", drop: Annotated[str, Form()] = ""
) -> Response:
    seeds = [seed for seed in ExpandRequest.of(service.answered(name, "expand")).seeds if seed != drop]
    added = split_seeds([add]) if add.strip() and not drop else []
    return RedirectResponse(f"/runs/{service.with_seeds(name, seeds + added).id}", 303)


@router.post("/corpora/remove")
def remove_corpus(service: Served, name: Annotated[str, Form()]) -> Response:
    service.remove_corpus(name)
    return RedirectResponse("/corpora", 303)


@router.post("/runs/{name}/{action}")
def act(service: Served, name: str, action: Literal["rerank", "resume", "cancel"]) -> Response:
    run = {"rerank": service.rerank, "resume": service.resume, "cancel": service.cancel}[action](name)
    return RedirectResponse(f"/runs/{run.id}", 303)


@router.post("/catalogue/decisions")
def correct_catalogue(
    service: Served, decision: Annotated[Decision, Form()], form: Annotated[dict[str, str], Depends(_fields)]
) -> Response:
    items = decide(service.store, decision, [name[3:] for name in form if name.startswith("id.")])
    place = "/review" if form.get("back") == "review" else f"/items/{items[0]}" if items else ""
    return RedirectResponse(f"/catalogue{place}", 303)

"""What the pages' forms post."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, HTTPException, Request
from fastapi.responses import RedirectResponse, Response
from pydantic import Field, TypeAdapter, ValidationError

from suchlike.errors import SuchlikeError
from suchlike.marking import set_mark
from suchlike.web.guards import is_same
from suchlike.web.models import NewRun, faults
from suchlike.web.rendering import render
from suchlike.web.service import Served

# Fields with one value on each line.
_LINES = ("queries", "urls", "engines")
# A row's button says what to do, where on the page it is, the row's names, and its aliases.
_BUTTON = TypeAdapter(tuple[bool | None, int, list[str], Annotated[list[str], Field(max_length=100)]])


async def _fields(request: Request, service: Served) -> dict[str, str]:
    form = {name: str(value) for name, value in (await request.form(max_files=0)).items()}
    if not is_same(form.pop("key", ""), service.form_key):
        raise HTTPException(403, "This form is out of date. Go back, reload the page and try again.")
    return form


router = APIRouter(include_in_schema=False, dependencies=[Depends(_fields)])


@router.post("/new/{job}")
def start(
    request: Request,
    service: Served,
    job: Literal["expand", "extract"],
    form: Annotated[dict[str, str], Depends(_fields)],
) -> Response:
    given = {
        name: [line for line in text.splitlines() if line.strip()] if name in _LINES else text
        for name, text in form.items()
        if text.strip() or name == "seeds"
    }
    try:
        run = service.start(TypeAdapter(NewRun).validate_python(given | {"job": job}))
    except (SuchlikeError, ValidationError) as error:
        message = faults(error.errors()) if isinstance(error, ValidationError) else str(error)
        return render(request, "new.html", 400, job=job, form=form, error=message)
    return RedirectResponse(f"/runs/{run.id}", 303)


@router.post("/runs/{name}/marks")
def mark(
    request: Request,
    service: Served,
    name: str,
    row: Annotated[str, Form()],
    back: Annotated[Literal["", "/why"], Form()] = "",
) -> Response:
    """Go back to the same row of the same page."""
    run = service.run(name)
    try:
        right, place, names, aliases = _BUTTON.validate_json(row)
    except ValidationError:
        raise HTTPException(400, "That is not one of this page's buttons.") from None
    set_mark(service.store, run, names, right, aliases)
    return RedirectResponse(f"/runs/{run.id}{back}?{request.url.query}#row-{place}", 303)


@router.post("/runs/{name}/{action}")
def act(service: Served, name: str, action: Literal["rerank", "resume", "cancel"]) -> Response:
    run = {"rerank": service.rerank, "resume": service.resume, "cancel": service.cancel}[action](name)
    return RedirectResponse(f"/runs/{run.id}", 303)

"""The pages. They need no script."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from suchlike.errors import UsageError
from suchlike.expansion.explanation import explain
from suchlike.exports import FORMATS, TABULAR
from suchlike.extraction.answer import record_of
from suchlike.extraction.export import cell_of, sheet_of
from suchlike.html.drawing import drawing_of
from suchlike.html.plot import plot_of
from suchlike.marking import verdict_on_row
from suchlike.store.runs import Run
from suchlike.synonyms.answer import doubtful
from suchlike.web.models import Offset, SearchPage, page_of
from suchlike.web.rendering import render
from suchlike.web.service import Served

router = APIRouter(include_in_schema=False)
ROWS, RUNS = 100, 25


@router.get("/")
def home(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    return render(request, "home.html", runs=service.runs(offset, RUNS), offset=offset, size=RUNS)


@router.get("/new/{job}")
def new_run(request: Request, job: Literal["expand", "extract"]) -> HTMLResponse:
    return render(request, "new.html", job=job, form={}, error=None)


@router.get("/runs/{name}")
def answer(
    request: Request,
    service: Served,
    name: str,
    offset: Offset = 0,
    doubts: bool = False,
    still: bool = False,
) -> HTMLResponse:
    store, run = service.store, service.run(name)
    if run.state != "done":
        return render(request, "progress.html", run=service.state(run), still=still)
    if doubts and run.job == "synonyms":
        rows = page_of(list(map(vars, doubtful(store, run, ROWS))), 0, ROWS)
    else:
        rows = service.rows(run, offset, ROWS, everything=True)
    values = _of_answer(service, run) | {
        "state": service.state(run),
        "rows": rows,
        "offset": offset,
        "size": ROWS,
    }
    if run.job == "extract":
        return render(request, "records.html", sheet=sheet_of(run, map(record_of, rows.items)), **values)
    marks = store.marks.of(run)
    values |= {"verdicts": [verdict_on_row(row, marks) for row in rows.items], "marks": len(marks)}
    if run.job == "synonyms":
        return render(request, "pairs.html", doubts=doubts, **values)
    return render(request, "names.html", plot=plot_of(store, run), outcome=run.outcome, **values)


@router.get("/runs/{name}/graph")
def graph(request: Request, service: Served, name: str) -> HTMLResponse:
    run = service.answered(name, "expand")
    return render(request, "graph.html", drawing=drawing_of(service.store, run), **_of_answer(service, run))


@router.get("/runs/{run}/why")
def why(request: Request, service: Served, run: str, name: str) -> HTMLResponse:
    found = service.answered(run, "expand")
    explanation = explain(service.store, found, name)
    row = explanation.instance and vars(explanation.instance)
    verdict = verdict_on_row(row, service.store.marks.of(found)) if row else None
    return render(request, "why.html", why=explanation, verdict=verdict, **_of_answer(service, found))


@router.get("/runs/{name}/pages")
def crawl(
    request: Request, service: Served, name: str, failed: bool = False, offset: Offset = 0
) -> HTMLResponse:
    run = service.run(name)
    items = service.store.items.part(run.id, ROWS + 1, offset, state="failed" if failed else "mined")
    values = {"run": service.state(run), "pages": page_of(items, offset, ROWS)}
    return render(request, "crawl.html", failed=failed, offset=offset, size=ROWS, **values)


@router.get("/concepts")
def concepts(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    return render(request, "concepts.html", concepts=service.concepts(offset, RUNS), offset=offset, size=RUNS)


@router.get("/concepts/{name:path}")
def concept(request: Request, service: Served, name: str, offset: Offset = 0) -> HTMLResponse:
    found = service.concept(name)
    runs = service.runs(offset, RUNS, concept=found.name)
    return render(request, "concept.html", concept=found, runs=runs, offset=offset, size=RUNS)


@router.get("/catalogue")
def catalogue(request: Request, service: Served, wanted: Annotated[SearchPage, Query()]) -> HTMLResponse:
    values = {
        "wanted": wanted,
        "formats": TABULAR,
        "is_empty": service.store.catalogue.is_empty(),
        "cell": cell_of,
    }
    try:
        return render(request, "catalogue.html", items=service.items(wanted), error=None, **values)
    except UsageError as error:
        return render(request, "catalogue.html", 400, items=None, error=str(error), **values)


@router.get("/catalogue/items/{item}")
def offers(request: Request, service: Served, item: str) -> HTMLResponse:
    return render(request, "item.html", item=service.item(item), cell=cell_of)


def _of_answer(service: Served, run: Run) -> dict[str, Any]:
    return {"run": service.line(run), "formats": FORMATS[run.job]}

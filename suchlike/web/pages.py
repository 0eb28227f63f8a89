"""The pages. They need no script."""

import re
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from extractor.records.pack import ANY, pack_of
from extractor.records.values.kinds import KINDS
from suchlike.formats.writing.formats import TABULAR
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.concepts.history import previous
from suchlike.jobs.expand.current import Current
from suchlike.jobs.expand.drawing import drawing_of
from suchlike.jobs.expand.explanation import explain
from suchlike.jobs.expand.marks import alias_verdicts, verdict_on
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.expand.plot import plot_of
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.jobs.extract.explanation import explain_field
from suchlike.jobs.extract.export import sheet_of
from suchlike.jobs.extract.outcome import record_of
from suchlike.jobs.extract.wrapped import is_wrapped
from suchlike.jobs.marks import marks_of
from suchlike.jobs.registry import job_named
from suchlike.jobs.synonyms.outcome import doubtful, pairs_of
from suchlike.jobs.synonyms.request import RELATIONS, Filters
from suchlike.results import Correction, SynonymPair
from suchlike.store.runs import Run
from suchlike.web.forms import fields_of
from suchlike.web.models import Offset, page_of
from suchlike.web.refilling import can_refill, form_of
from suchlike.web.rendering import render
from suchlike.web.service import Served, is_instant

router = APIRouter(include_in_schema=False)
ROWS, RUNS = 100, 25
_PRICE = re.compile("price|cost|fare|价|價", re.I)


@router.get("/")
def home(request: Request, service: Served, offset: Offset = 0) -> HTMLResponse:
    return render(
        request,
        "home.html",
        fields=fields_of("expand"),
        corpora=[corpus.name for corpus in service.store.corpora.all()],
        runs=service.runs(offset, RUNS),
        offset=offset,
        size=RUNS,
    )


@router.get("/new/{job}")
def new_run(request: Request, service: Served, job: str, like: str | None = None) -> HTMLResponse:
    run = service.run(like) if like else None
    form = form_of(run) | {"like": run.id} if run and run.job == job and can_refill(run) else {}
    form |= {one.name: value for one in fields_of(job) if (value := request.query_params.get(one.name))}
    return render(request, "new.html", job=job, fields=fields_of(job), form=form, error=None)


@router.get("/runs/{name}")
def answer(
    request: Request,
    service: Served,
    name: str,
    offset: Offset = 0,
    doubts: bool = False,
    still: bool = False,
    marked: Annotated[tuple[str, ...], Query()] = (),
    place: Offset = 0,
) -> Response:
    """A pair that was just `marked` keeps its `place` among the `doubts`, so a second click meets it."""
    store, run = service.store, service.run(name)
    seeds = run.spec.get("seeds", [])
    asked = {"can_edit": can_refill(run), "lone_seed": seeds[0] if len(seeds) == 1 else ""}
    is_indexing = (
        run.job == "corpus" and run.state == "running" and next(store.corpus_parts.scan(run.id), None)
    )
    if is_indexing and not still:
        return RedirectResponse("/corpora", 303)
    if run.state != "done":
        return render(request, "progress.html", run=service.state(run), still=still, **asked)
    if doubts and run.job == "synonyms":
        pairs, kept = doubtful(store, run, ROWS - 1), list[SynonymPair]()
        if marked:
            kept += islice(
                (one for one in pairs_of(store, run, everything=True) if {one.a, one.b} == {*marked}), 1
            )
        pairs = [one for one in pairs if one not in kept]
        pairs[max(0, place - 1) : max(0, place - 1)] = kept
        rows = page_of(list(map(vars, pairs)), 0, ROWS)
    else:
        rows = service.rows(run, offset, ROWS, everything=True)
    values = _of_answer(service, run) | {
        "state": service.state(run),
        "rows": rows,
        "offset": offset,
        "size": ROWS,
    }
    values |= asked
    values["warnings"] = run.warnings
    values["shops"], values["lists"] = run.outcome.get("shops", []), run.outcome.get("lists", [])
    if run.job == "extract":
        sheet = _for_a_screen(sheet_of(run, lambda: map(record_of, rows.items)))
        has_pack = not is_wrapped(run) and run.spec["pack"] != ANY
        values["fields"] = list(pack_of(run.spec["pack"]).fields) if has_pack else []
        return render(
            request, "records.html", sheet=sheet, price=_price_in(sheet), catalogued=has_pack, **values
        )
    marks, export = store.marks.of(run), job_named(run.job).export(store, run)
    values |= {"verdicts": [export.verdict_on(row, marks) for row in rows.items]}
    values["marks"] = len(_marks_made(service, run))
    if run.job == "synonyms":
        return render(
            request, "pairs.html", doubts=doubts, filters=Filters.of(run), relations=RELATIONS, **values
        )
    if run.job != "expand":
        whole = job_named(run.job).export(store, run, top=offset + ROWS).sheet()
        sheet = Sheet(whole.columns, list(whole.rows)[offset:])
        return render(request, "records.html", sheet=sheet, price=None, catalogued=False, **values)
    counts = (store.rows.count(run, only_accepted=only) for only in (True, False))
    plot = plot_of(
        next(counts), next(counts), lambda numbers: [row["score"] for row in store.rows.at(run, numbers)]
    )
    values |= {"is_instant": is_instant(run), "seeds": ExpandRequest.of(run).seeds, "found_seeds": not seeds}
    outcome = ExpandOutcome.of(run)
    return render(
        request, "names.html", plot=plot, outcome=outcome, is_outdated=outcome.is_outdated(marks), **values
    )


@router.get("/runs/{name}/diff")
def diff(
    request: Request, service: Served, name: str, old: str | None = None, offset: Offset = 0
) -> HTMLResponse:
    run = service.answered(name)
    change = service.change(run, old) if old or previous(service.store, run) else None
    rows = page_of(change.lines()[offset : offset + ROWS + 1] if change else [], offset, ROWS)
    values = _of_answer(service, run) | {"formats": TABULAR}
    return render(request, "diff.html", change=change, rows=rows, offset=offset, size=ROWS, **values)


@router.get("/runs/{name}/graph")
def graph(request: Request, service: Served, name: str) -> HTMLResponse:
    run = service.answered(name, "expand")
    current = Current(service.store, run)
    drawing = drawing_of(current.ranking, list(current.instances(everything=True)))
    return render(request, "graph.html", drawing=drawing, **_of_answer(service, run))


@router.get("/runs/{run}/why")
def why(request: Request, service: Served, run: str, name: str, record: str | None = None) -> HTMLResponse:
    found = service.answered(run, "expand", "extract")
    if found.job == "extract":
        field = explain_field(service.store, found, name, record)
        return render(
            request, "field.html", why=field, cell=KINDS[field.kind].render, **_of_answer(service, found)
        )
    explanation = explain(service.store, found, name)
    row, marks = explanation.instance, service.store.marks.of(found)
    values = _of_answer(service, found) | {
        "verdict": verdict_on([row.name, *row.aliases], marks) if row else None,
        "alias_verdicts": alias_verdicts(row.aliases if row else [], marks),
        "marks": len(_marks_made(service, found)),
        "is_judged": found.spec["method"] == "default",
    }
    return render(request, "why.html", why=explanation, **values)


@router.get("/runs/{name}/marks")
def corrections(request: Request, service: Served, name: str, offset: Offset = 0) -> HTMLResponse:
    run = service.answered(name, "expand", "synonyms")
    marks = page_of(_marks_made(service, run)[offset : offset + ROWS + 1], offset, ROWS)
    return render(request, "marks.html", marks=marks, offset=offset, size=ROWS, **_of_answer(service, run))


@router.get("/runs/{name}/pages")
def crawl(
    request: Request, service: Served, name: str, failed: bool = False, offset: Offset = 0
) -> HTMLResponse:
    run = service.run(name)
    items = service.store.frontier.part(run.id, ROWS + 1, offset, state="failed" if failed else "mined")
    values = {"run": service.state(run), "pages": page_of(items, offset, ROWS)}
    return render(request, "crawl.html", failed=failed, offset=offset, size=ROWS, **values)


@router.get("/corpora")
def corpora(request: Request, service: Served) -> HTMLResponse:
    return render(request, "corpora.html", corpora=service.corpora(), removed=service.store.corpora.aside())


def _of_answer(service: Served, run: Run) -> dict[str, Any]:
    return {
        "run": service.line(run),
        "formats": job_named(run.job).export.formats,
        "undelivered": service.store.deliveries.trouble(run.id),
    }


def _marks_made(service: Served, run: Run) -> list[Correction]:
    """A wrong name that has no row is also barred as an alias. To the user, that is one mark."""
    marks = marks_of(service.store, run)
    wrong = {tuple(one.names) for one in marks if one.kind == "name" and not one.right}
    return [one for one in marks if not (one.kind == "alias" and tuple(one.names) in wrong)]


def _price_in(records: Sheet) -> str | None:
    named = [name for name in records.columns if _PRICE.search(name)]
    return "current_price" if "current_price" in named else next(iter(named), None)


def _for_a_screen(records: Sheet) -> Sheet:
    """The source comes second, where it is in sight. Columns that add nothing are left out.

    The price has its currency, and comes last, where it is pinned.
    """
    rows = [dict(zip(records.columns, row, strict=True)) for row in records.rows]
    price = _price_in(records)
    for row in rows:
        if price and row[price] is not None and row.get("currency"):
            row[price], row["currency"] = f"{row[price]} {row['currency']}", None
        row["url"] = None if row["url"] == row["source"] else row["url"]
        row["seen"] = str(row["seen"] or "")[:10]
    filled = [name for name in records.columns if any(row[name] not in (None, "") for row in rows)]
    columns = [name for name in dict.fromkeys([*filled[:1], "source", *filled]) if name != "site"]
    columns.sort(key=lambda name: name == price)
    return Sheet(columns, [[row[name] for name in columns] for row in rows])

"""The JSON API."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, BinaryIO, cast

from fastapi import APIRouter, Depends, Query
from fastapi.responses import StreamingResponse

from extractor.messages import _
from suchlike.errors import require
from suchlike.formats.writing.formats import Export, PlainExport, format_named
from suchlike.jobs.catalogue.comparing import ComparisonExport
from suchlike.jobs.catalogue.deciding import decide, doubtful_matches
from suchlike.jobs.catalogue.export import CatalogueExport
from suchlike.jobs.catalogue.search import every
from suchlike.jobs.concepts.export import export_of
from suchlike.jobs.concepts.history import ConceptLine
from suchlike.jobs.expand.explanation import Explanation
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.explaining import why_of
from suchlike.jobs.extract.explanation import FieldExplanation
from suchlike.jobs.marks import marks_of
from suchlike.jobs.registry import job_named
from suchlike.jobs.synonyms.outcome import doubtful, pairs_of
from suchlike.jobs.synonyms.request import refiltered
from suchlike.results import (
    CorpusInfo,
    Correction,
    DoubtfulMatch,
    Instance,
    Item,
    Record,
    RunLine,
    Sense,
    SynonymPair,
)
from suchlike.store.runs import Run
from suchlike.web.models import (
    ConceptState,
    Fault,
    Limit,
    NewDecision,
    NewMark,
    Offset,
    Paginated,
    RunState,
    SearchExport,
    SearchPage,
    new_run_schema,
    page_of,
)
from suchlike.web.rendering import language_of
from suchlike.web.service import Served

Language = Annotated[str, Depends(language_of)]
router = APIRouter(prefix="/api", responses={"4XX": {"model": Fault}, "5XX": {"model": Fault}})


def _filtered(
    service: Served,
    run: str,
    relation: Annotated[list[str] | None, Query()] = None,
    min_score: float | None = None,
    inflections: bool | None = None,
) -> Run:
    """A form sends an empty relation too, so that none ticked is not taken for none named."""
    require(relation != [""], _("Tick at least one relation."))
    return refiltered(service.answered(run), list(filter(None, relation or ())), min_score, inflections)


Filtered = Annotated[Run, Depends(_filtered)]


@router.get("/runs")
def list_runs(service: Served, offset: Offset = 0, limit: Limit = 50) -> Paginated[RunLine]:
    """Newest first."""
    return service.runs(offset, limit)


@router.post("/runs", status_code=202, openapi_extra=new_run_schema())
def start_run(service: Served, request: dict[str, Any]) -> RunState:
    return service.state(service.start(request.pop("job", None), request))


@router.get("/runs/{run}")
def show_run(service: Served, run: str) -> RunState:
    """`run` is an id, its first letters, or "last"."""
    return service.state(service.run(run))


@router.post("/runs/{run}/rerank", status_code=202)
def rerank_run(service: Served, run: str) -> RunState:
    """Rank the stored findings again, with the marks."""
    return service.state(service.rerank(run))


@router.post("/runs/{run}/resume", status_code=202)
def resume_run(service: Served, run: str) -> RunState:
    return service.state(service.resume(run))


@router.post("/runs/{run}/cancel")
def cancel_run(service: Served, run: str) -> RunState:
    return service.state(service.cancel(run))


@router.get(
    "/runs/{run}/rows",
    responses={200: {"model": Paginated[Instance | Record | SynonymPair]}},
    response_model=None,
)
def list_rows(
    service: Served, found: Filtered, offset: Offset = 0, limit: Limit = 100, all: bool = False
) -> Paginated[Any]:
    """The accepted rows. `all` adds the rest. Synonym pairs follow marks and filters; names need a
    re-rank.
    """
    if found.job != "synonyms":
        return service.rows(found, offset, limit, all)
    pairs = pairs_of(service.store, found, everything=all)
    return page_of(list(map(vars, islice(pairs, offset, offset + limit + 1))), offset, limit)


@router.get("/runs/{run}/why")
def explain_name(
    service: Served, run: str, name: str, record: str | None = None
) -> Explanation | FieldExplanation:
    """`name` is a name of an expansion, or a field of the `record` with this title, page or #number."""
    return why_of(service.store, service.answered(run, "expand", "extract"), name, record)


@router.get("/runs/{run}/senses")
def list_senses(service: Served, run: str, offset: Offset = 0, limit: Limit = 50) -> Paginated[Sense]:
    """None unless the seeds' lists fall into groups. To switch, mark one right and re-rank."""
    senses = ExpandOutcome.of(service.answered(run, "expand")).senses
    return page_of(senses[offset : offset + limit + 1], offset, limit)


@router.get("/runs/{run}/doubtful")
def list_doubtful_pairs(service: Served, run: str, limit: Limit = 50) -> Paginated[SynonymPair]:
    """The unmarked synonym pairs most worth marking. Mark them to get the next."""
    found = service.answered(run, "synonyms")
    return page_of(doubtful(service.store, found, limit), 0, limit)


@router.get("/runs/{run}/marks")
def list_marks(service: Served, run: str, offset: Offset = 0, limit: Limit = 100) -> Paginated[Correction]:
    marks = marks_of(service.store, service.run(run))
    return page_of(marks[offset : offset + limit + 1], offset, limit)


@router.post("/runs/{run}/marks", status_code=204)
def mark_row(service: Served, run: str, mark: NewMark) -> None:
    service.mark(service.run(run), mark.kind, mark.names, mark.right, [])


@router.get("/runs/{run}/labels", response_class=StreamingResponse)
def export_labels(service: Served, language: Language, run: str, format: str = "csv") -> StreamingResponse:
    """The marked synonym pairs, as a file for `--labels`."""
    found = service.answered(run, "synonyms")
    marks = service.store.marks.of(found).values()
    rows: list[dict[str, object]] = [{"a": m.names[0], "b": m.names[1], "label": int(m.right)} for m in marks]
    return _download(PlainExport(["a", "b", "label"], rows), format, f"labels-{found.id}", language)


@router.get("/runs/{run}/export", response_class=StreamingResponse)
def export_run(
    service: Served, language: Language, found: Filtered, format: str = "csv", all: bool = False
) -> StreamingResponse:
    """In any format of the run's own command. The filters are for synonyms."""
    export = job_named(found.job).export(service.store, found, everything=all)
    return _download(export, format, f"{found.job}-{found.id}", language)


@router.get("/runs/{run}/diff", response_class=StreamingResponse)
def export_diff(
    service: Served, language: Language, run: str, old: str | None = None, format: str = "json"
) -> StreamingResponse:
    """What changed since the run `old`, by default the concept's answer before this one."""
    change = service.change(service.answered(run), old)
    return _download(export_of(change), format, f"diff-{change.new}", language)


@router.get("/corpora")
def list_corpora(service: Served, offset: Offset = 0, limit: Limit = 50) -> Paginated[CorpusInfo]:
    """To make one or add to it, start a run of the job "corpus"."""
    return page_of(service.corpora()[offset : offset + limit + 1], offset, limit)


@router.delete("/corpora/{name}", status_code=204)
def remove_corpus(service: Served, name: str) -> None:
    service.remove_corpus(name)


@router.get("/concepts")
def list_concepts(service: Served, offset: Offset = 0, limit: Limit = 50) -> Paginated[ConceptLine]:
    return service.concepts(offset, limit)


@router.get("/concepts/{name:path}")
def show_concept(service: Served, name: str) -> ConceptState:
    return service.concept(name)


@router.get("/catalogue")
def search_catalogue(service: Served, wanted: Annotated[SearchPage, Query()]) -> Paginated[Item]:
    """The cheapest first."""
    return service.items(wanted)


@router.get("/catalogue/export", response_class=StreamingResponse)
def export_catalogue(
    service: Served, language: Language, wanted: Annotated[SearchExport, Query()]
) -> StreamingResponse:
    """All that a search finds."""
    export = CatalogueExport(service.store, lambda: every(service.store, wanted.query()))
    return _download(export, wanted.format, "catalogue", language)


@router.get("/catalogue/compare", response_class=StreamingResponse)
def compare_shops(
    service: Served, language: Language, wanted: Annotated[SearchExport, Query()]
) -> StreamingResponse:
    """Products by shops, for all that a search finds."""
    export = ComparisonExport(service.store, lambda: every(service.store, wanted.query()))
    return _download(export, wanted.format, "comparison", language)


@router.get("/catalogue/review")
def review_matches(service: Served, offset: Offset = 0, limit: Limit = 50) -> Paginated[DoubtfulMatch]:
    """The likeliest first."""
    return page_of(doubtful_matches(service.store, limit + 1, offset), offset, limit)


@router.post("/catalogue/decisions")
def correct_catalogue(service: Served, given: NewDecision) -> list[Item]:
    """Gives the items that the offers are now in."""
    return [service.item(item) for item in decide(service.store, given.decision, given.ids)]


@router.get("/catalogue/items/{item}")
def show_item(service: Served, item: str) -> Item:
    return service.item(item)


def _download(export: Export, format: str, name: str, language: str) -> StreamingResponse:
    """It is written whole first, so that a failure is an error and not a short file."""
    form, export.language = format_named(format, export.formats), language
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    form.write(export, cast(BinaryIO, file))

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(1 << 16), b"")

    headers = {
        "Content-Disposition": f'attachment; filename="{name}.{form.suffixes[0]}"',
        "Content-Length": str(file.tell()),
    }
    return StreamingResponse(chunks(), headers=headers, media_type=form.media_type)

"""The answer of an extraction: read back from the store, or made from one page in memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from extractor.markup import MAX_PAGE_BYTES, UnreadablePage, check_html
from extractor.records.example.wrapper import Wrapper, is_learnt
from extractor.records.pack import ANY
from extractor.records.page_lists import ListSummary
from ranker.records.templates import Templates
from suchlike.engine.document import Document
from suchlike.engine.reports import collected
from suchlike.errors import SuchlikeError
from suchlike.jobs.extract import wrapped
from suchlike.jobs.extract.reading import compiled_pack, read_any, read_page
from suchlike.jobs.extract.records import records_of
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.results import Collected, Evidence, Extraction, PageList, Record, ShopCoverage
from suchlike.store import Store
from suchlike.store.runs import Run


def record_of(row: dict[str, Any]) -> Record:
    typed: dict[str, Any] = {"evidence": {name: Evidence(**one) for name, one in row["evidence"].items()}}
    return Record(**row | typed)


def records_in(store: Store, run: Run, top: int | None = None) -> Iterator[Record]:
    return map(record_of, islice(store.rows.scan(run, only_accepted=False), top))


def extraction_of(store: Store, run: Run, top: int | None = None) -> Extraction:
    records = list(records_in(store, run, top))
    return Extraction(
        run.id, records, collected(store, run.id), run.warnings, coverage_of(run), lists_of(run)
    )


def coverage_of(run: Run) -> list[ShopCoverage]:
    return [ShopCoverage(**shop) for shop in run.outcome.get("shops", [])]


def lists_of(run: Run) -> list[PageList]:
    return [PageList(**one) for one in run.outcome.get("lists", [])]


def from_html(html: str, url: str, request: ExtractRequest) -> Extraction:
    try:
        if len(html) > MAX_PAGE_BYTES:
            raise UnreadablePage("too large")
        check_html(html)
        if is_learnt(request.pack):
            return _by_wrapper(Document(url, "", html, url, 0.0), request)
        compiled = compiled_pack(request.pack)
        document, lists = Document(url, "", html, url, 0.0), list[ListSummary]()
        if request.pack == ANY:
            page, lists = read_any(document, request.from_list)
        else:
            page = read_page(compiled, document, request.records)
    except UnreadablePage as error:
        raise SuchlikeError(f"The page could not be read: {error}.") from None
    found = records_of(compiled.pack, Templates(compiled.pack), page) if page else []
    read = Collected(0, 0, 1, int(bool(found)), {}, [])
    return Extraction(None, found, read, lists=[PageList(url, *one) for one in lists])


def _by_wrapper(document: Document, request: ExtractRequest) -> Extraction:
    page = wrapped.read_page(wrapper := Wrapper.model_validate(request.pack), document)
    if request.save_pack:
        wrapped.save(wrapper, request.save_pack)
    found = {name: 1 for record in page.records for name in record.evidence}
    warnings = list(wrapped.changes(wrapper, 1, page.alike, found))
    return Extraction(None, page.records, Collected(0, 0, 1, int(bool(found)), {}, []), warnings)

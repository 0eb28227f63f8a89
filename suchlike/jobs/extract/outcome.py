"""The answer of an extraction: read back from the store, or made from one page in memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from extractor.markup import MAX_PAGE_BYTES, UnreadablePage, check_html
from ranker.records.templates import Templates
from suchlike.engine.jobs import Document
from suchlike.engine.reports import collected
from suchlike.errors import SuchlikeError
from suchlike.jobs.extract.reading import compiled_pack, read_page
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.settling import records_of
from suchlike.results import Collected, Evidence, Extraction, Record
from suchlike.store import Store
from suchlike.store.runs import Run


def record_of(row: dict[str, Any]) -> Record:
    typed: dict[str, Any] = {"evidence": {name: Evidence(**one) for name, one in row["evidence"].items()}}
    return Record(**row | typed)


def records_in(store: Store, run: Run, top: int | None = None) -> Iterator[Record]:
    return map(record_of, islice(store.rows.scan(run, only_accepted=False), top))


def extraction_of(store: Store, run: Run, top: int | None = None) -> Extraction:
    return Extraction(run.id, list(records_in(store, run, top)), collected(store, run.id))


def from_html(html: str, url: str, request: ExtractRequest) -> Extraction:
    compiled, records = compiled_pack(request.pack), request.records
    try:
        if len(html) > MAX_PAGE_BYTES:
            raise UnreadablePage("too large")
        check_html(html)
        page = read_page(compiled, Document(url, "", html, url, 0.0), records)
    except UnreadablePage as error:
        raise SuchlikeError(f"The page could not be read: {error}.") from None
    found = records_of(compiled.pack, Templates(compiled.pack), page) if page else []
    return Extraction(None, found, Collected(0, 0, 1, int(bool(found)), {}, []))

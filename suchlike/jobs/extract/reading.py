"""How an extraction reads a page."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from extractor.records.candidates import Draft
from extractor.records.pack import pack_of
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack
from suchlike.engine.collect.targets import MAX_URL_LENGTH
from suchlike.engine.jobs import Document, Found
from suchlike.jobs.extract.request import ExtractRequest, Records
from suchlike.jobs.extract.shop.leads import leads_of
from suchlike.store.packing import digest, to_json
from suchlike.store.runs import Run


@dataclass(frozen=True)
class PageRecords:
    source: str
    site: str
    drafts: list[Draft]
    asked: str
    seen: float


def reader(run: Run) -> Callable[[Document], Found | None]:
    request = ExtractRequest.of(run)
    compiled = compiled_pack(request.pack)

    def read_one(document: Document) -> Found | None:
        # Each fetch is a sighting of its own, even of a page that another address also leads to.
        page = read_page(compiled, document, request.records)
        key = digest(document.asked, repr(document.seen), document.markup)
        if request.site:
            drafts = page.drafts if page else []
            return Found(key, page, leads_of(compiled.pack, document, key, drafts, list(request.queries)))
        return Found(key, page) if page else None

    return read_one


def compiled_pack(pack: str | dict[str, Any]) -> CompiledPack:
    return _compiled(to_json(pack))


@lru_cache(8)
def _compiled(pack: str) -> CompiledPack:
    return CompiledPack(pack_of(json.loads(pack)))


def read_page(compiled: CompiledPack, document: Document, records: Records) -> PageRecords | None:
    if not (drafts := read(compiled, document.markup, document.source, records)):
        return None
    drafts = [replace(one, url=None) if len(one.url or "") > MAX_URL_LENGTH else one for one in drafts]
    own = drafts[0].url if drafts[0].text is None else None
    return PageRecords(document.source, site_of(document, own), drafts, document.asked, document.seen)


def site_of(document: Document, own: str | None = None) -> str:
    """`own` is the address that the page gives for itself."""
    site = (
        _host(document.source) or document.site or _host(own or "") or PurePath(document.source).parent.name
    )
    return site.removeprefix("www.")


def _host(url: str) -> str:
    """With its port, if it names one."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""

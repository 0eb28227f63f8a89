"""How an extraction reads a page."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from crawler.urls import host, without_session
from extractor.markup import BlockedPage
from extractor.records.candidates import Draft, Records
from extractor.records.goods import goods_on
from extractor.records.notices import notice_of
from extractor.records.pack import ANY, pack_of
from extractor.records.page_lists import ListSummary, PageLists
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack, ScannedPage
from suchlike.engine.collect.links import MAX_URL_LENGTH, links_in
from suchlike.engine.document import Document
from suchlike.engine.jobs import Found
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.shop.navigation import Navigation, list_navigation, shop_navigation
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest, to_json

# A larger page is no notice.
MAX_NOTICE_PAGE = 50_000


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
        key = digest(document.asked, repr(document.seen), document.markup)
        if request.pack == ANY:
            refuse_if_blocked(document)
            page, lists = read_any(document, request.from_list)
            return Found(key, page, Navigation(lists=lists))
        document = _of_its_variant(document)
        source = document.source
        # WordPress numbers its products with p.
        paged = (
            bool(host(source))
            and address_parts(source).number is not None
            and not re.search("[?&]p=", source)
        )
        drafts, notice = goods_on(compiled, document.parsed, source, request.records, paged=paged)
        drafts = [] if request.site and notice == "gone" else drafts
        page, pack = _page(document, drafts), compiled.pack
        drafts = page.drafts if page else []
        if request.site:
            return Found(
                key, page, shop_navigation(pack, document, key, drafts, notice, list(request.queries))
            )
        is_own = bool(drafts) and drafts[0].text is None
        return Found(key, page, None if is_own else list_navigation(pack, document, key, drafts, notice))

    return read_one


def refuse_if_blocked(document: Document) -> None:
    """For jobs that would read rows off any page."""
    if len(document.markup) <= MAX_NOTICE_PAGE and notice_of(document.parsed) == "blocked":
        raise BlockedPage


def _of_its_variant(document: Document) -> Document:
    """A fragment is part of the address if the page's data gives it to an offer, and otherwise dropped."""
    asked, mark, fragment = document.asked.partition("#")
    if not (fragment and host(asked)):
        return document
    if any(f'#{fragment}"' in text and "offers" in text for _, text in document.parsed.scripts):
        return document.at(document.source + mark + fragment, document.asked)
    return document.at(document.source, asked)


def compiled_pack(pack: str | dict[str, Any]) -> CompiledPack:
    return _compiled(to_json(pack))


@lru_cache(8)
def _compiled(pack: str) -> CompiledPack:
    return CompiledPack(pack_of(json.loads(pack)))


def read_page(compiled: CompiledPack, document: Document, records: Records) -> PageRecords | None:
    return _page(document, read(compiled, document.parsed, document.source, records))


def read_any(document: Document, choice: str) -> tuple[PageRecords | None, list[ListSummary]]:
    lists = PageLists(ScannedPage(compiled_pack(ANY), document.parsed, document.source), choice)
    return _page(document, lists.drafts()), lists.summaries()


def _page(document: Document, drafts: list[Draft]) -> PageRecords | None:
    if not drafts:
        return None
    urls = {one.url: without_session(one.url) for one in drafts if one.url and len(one.url) <= MAX_URL_LENGTH}
    if bare := {url: rest for url in urls if (rest := without_session(url, doubtful=True)) != urls[url]}:
        # All the page's links tell whether that is a session.
        links = {link.url for link in links_in(document.parsed.stream, document.source)}
        urls |= {url: rest for url, rest in bare.items() if rest in links and urls[url] not in links}
    drafts = [replace(one, url=urls.get(one.url or "")) for one in drafts]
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

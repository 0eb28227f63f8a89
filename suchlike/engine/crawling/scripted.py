"""Pages that are built by scripts: found among the downloads, and rendered if a browser is there."""

import asyncio
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from crawler.browser.setup import NEEDS_BROWSER, find_chromium
from crawler.groups import RequestGroup
from crawler.items import Fetched, Missed
from extractor.decoding import decode
from extractor.markup import UnreadablePage
from extractor.shells import is_shell, scant_text
from suchlike.store.frontier import LACKS_DATA, LACKS_DATA_HEADER

if TYPE_CHECKING:
    from crawler.browser.rendering import Renderer

# These describe the shell, which stays the same when a price changes. Without them it is never a 304.
_OF_THE_SHELL = ("etag", "last-modified", "content-length")


class ScriptedPages:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    async def built(self, page: Fetched, group: RequestGroup) -> Fetched | Missed | None:
        """None unless the page is a shell. That is never passed on: it would say that its goods are gone."""
        has_scripts = b"<script" in page.body or b"<SCRIPT" in page.body
        if not has_scripts or (shell := await asyncio.to_thread(_shell, page)) is None:
            return None
        if not self._renderer:
            return Missed(page.url, NEEDS_BROWSER)
        from crawler.browser.relay import NotRendered

        try:
            markup, relay = await self._renderer.render(
                page.final_url, page.body, _content_type(page, shell), _is_filled, group
            )
            lost, left = relay.lost, await asyncio.to_thread(scant_text, markup)
            if left is not None and (lost or not left or left == await asyncio.to_thread(scant_text, shell)):
                raise NotRendered(lost or "stayed empty")
        except (NotRendered, UnreadablePage) as error:
            return Missed(page.url, f"not rendered: {error}")
        headers = {name: value for name, value in page.headers.items() if name not in _OF_THE_SHELL}
        headers["content-type"] = "text/html; charset=utf-8"
        if cause := LACKS_DATA if relay.lacks_data else relay.missing:
            headers[LACKS_DATA_HEADER] = cause
        return replace(page, headers=headers, body=markup.encode(errors="replace"))

    @cached_property
    def _renderer(self) -> "Renderer | None":
        if not (program := find_chromium()):
            return None
        from crawler.browser.rendering import Renderer

        return Renderer(self._crawler, program)


def _shell(page: Fetched) -> str | None:
    markup = decode(page.body, page.headers.get("content-type"))
    try:
        return markup if is_shell(markup) else None
    except (UnreadablePage, RecursionError):
        return None


def _content_type(page: Fetched, markup: str) -> str:
    """The page's own, unless it names no encoding or was read as UTF-8 in spite of the one that it names."""
    given = page.headers.get("content-type", "")
    is_named = http_content_type_encoding(given) or html_body_declared_encoding(page.body)
    is_utf8 = page.body.decode("utf-8", "replace") == markup and not (is_named and markup.isascii())
    return "text/html;" + ("charset=utf-8" if is_utf8 else given.partition(";")[2])


async def _is_filled(markup: str) -> bool:
    return await asyncio.to_thread(scant_text, markup) is None

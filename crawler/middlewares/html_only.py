"""Stop downloading what is not HTML as soon as its headers say so."""

import re
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Response
from scrapy.http.headers import Headers

from crawler.causes import Cause, Refused
from crawler.middlewares.meta import HTML_ONLY

_HTML_TYPE = re.compile(rb"\s*(text/html|application/xhtml\+xml)\b", re.IGNORECASE)
_HTML_OPENING = re.compile(
    rb"<(!doctype html|html|head|body|meta|title|div|table|ul|p|a)[\s>]", re.IGNORECASE
)
# How far into a body that has no Content-Type to look for a tag.
SNIFFED_BYTES = 1024


class HtmlOnlyMiddleware:
    """Applies to requests that set HTML_ONLY."""

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls()
        crawler.signals.connect(middleware._stop_early, signals.headers_received)
        return middleware

    def _stop_early(self, headers: Headers, body_length: object, request: Request) -> None:
        kind = headers.get("Content-Type")
        if request.meta.get(HTML_ONLY) and body_length != 0 and kind and not _HTML_TYPE.match(kind):
            # The status is not known here, and a redirect or a 503 in plain text must still be acted on.
            raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get(HTML_ONLY) and response.status in (200, 203):
            kind = response.headers.get("Content-Type")
            if not (
                _HTML_TYPE.match(kind) if kind else _HTML_OPENING.search(response.body, 0, SNIFFED_BYTES)
            ):
                raise Refused(Cause.NOT_HTML)
        return response

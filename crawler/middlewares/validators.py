"""Conditional requests that ask only the address which gave the validators."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from w3lib.url import safe_url_string

from crawler.items import Target
from crawler.middlewares.meta import VALIDATORS_OF
from crawler.urls import origin

_HEADERS = ("If-None-Match", "If-Modified-Since")


class ValidatorsMiddleware:
    """Decides anew for each hop of a redirect, which inherits the headers of the one before."""

    def process_request(self, request: Request) -> None:
        target: Target | None = request.meta.get(VALIDATORS_OF)
        if not target or not (target.etag or target.last_modified):
            return
        at_source = _address(request.url) == _address(target.final_url or target.url)
        for name, value in zip(_HEADERS, (target.etag, target.last_modified), strict=True):
            request.headers.pop(name, None)
            if value and at_source:
                request.headers[name] = value.encode("latin-1", "replace")


def confirms_copy(response: Response) -> bool:
    """Whether this is a 304 to a request that carried validators."""
    sent = response.request.headers if response.request else ()
    return response.status == 304 and any(name in sent for name in _HEADERS)


def _address(url: str) -> tuple[str, str, str] | None:
    """What a server sees of a URL."""
    try:
        parts = urlsplit(safe_url_string(url))
    except ValueError:
        return None
    return origin(url), parts.path or "/", parts.query

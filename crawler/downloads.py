"""One try at a target, through Scrapy's downloader."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.causes import Cause, cause_of, fault_of
from crawler.groups import RequestGroup
from crawler.items import Download, Fetched, Missed, Target, Unchanged
from crawler.middlewares.meta import GROUP, HTML_ONLY, RETRY_LAST, TICKET, VALIDATORS_OF
from crawler.middlewares.retry import Postponed
from crawler.middlewares.validators import confirms_copy
from crawler.urls import host

_REDIRECT_STATUSES = (301, 302, 303, 307, 308)


async def download(
    crawler: Crawler, target: Target, group: RequestGroup, retry: Request | None = None
) -> Download | Request:
    """What became of it, or else the request for its next try."""
    if not host(target.url):
        return Missed(target.url, fault_of(target.url).value)
    meta = {
        HTML_ONLY: target.html_only,
        RETRY_LAST: True,
        VALIDATORS_OF: target,
        GROUP: group,
        TICKET: target.ticket,
    }
    try:
        request = retry or Request(target.url.strip(), meta=meta)
    except ValueError:
        return Missed(target.url, Cause.BAD_URL.value)
    try:
        return _read(target, await crawler.engine.download_async(request))
    except Postponed as postponed:
        return postponed.retry
    except Exception as error:
        return Missed(target.url, cause_of(error).value)


def _read(target: Target, response: Response) -> Download:
    if response.status in (200, 203):
        return Fetched(target.url, response.url, headers_of(response), response.body)
    if confirms_copy(response):
        return Unchanged(target.url)
    if response.status in _REDIRECT_STATUSES and response.headers.get("Location"):
        # Scrapy follows every other redirect.
        return Missed(target.url, Cause.NOT_HTTP.value)
    return Missed(target.url, f"HTTP {response.status}")


def headers_of(response: Response) -> dict[str, str]:
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in response.headers.items()
        if not name.lower().startswith(b"set-cookie")
    }

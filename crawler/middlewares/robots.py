"""robots.txt as RFC 9309 has it, plus Crawl-delay."""

import asyncio
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.causes import Cause, Refused, cause_of
from crawler.middlewares.meta import DONT_OBEY_ROBOTSTXT, TRUSTED_ORIGIN
from crawler.middlewares.throttle import crawl_delay_found
from crawler.urls import host, origin

# The RFC asks that at least 500 KiB be read.
MAX_PARSED_BYTES = 512 * 1024


class RobotsMiddleware:
    """Reads each origin's rules once. Unlike Scrapy's own, it fetches nothing where they are unreachable."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._rules: dict[str, asyncio.Task[Protego | Cause]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get(DONT_OBEY_ROBOTSTXT):
            return
        site = origin(request.url)
        if site not in self._rules:
            self._rules[site] = asyncio.create_task(self._read_rules(request))
        rules = await self._rules[site]
        if isinstance(rules, Cause):
            raise Refused(rules)
        if not rules.can_fetch(request.url, self._agent):
            raise Refused(Cause.ROBOTS)

    async def _read_rules(self, page: Request) -> Protego | Cause:
        """The rules for the page's origin, or the reason why none of its pages may be fetched."""
        parts = urlparse_cached(page)
        meta = {DONT_OBEY_ROBOTSTXT: True, TRUSTED_ORIGIN: page.meta.get(TRUSTED_ORIGIN)}
        request = Request(f"{parts.scheme}://{parts.netloc}/robots.txt", callback=NO_CALLBACK, meta=meta)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            cause = cause_of(error)
            if cause is Cause.REDIRECTS:
                return Protego.parse("")
            return Cause.ROBOTS_UNREACHABLE if cause in (Cause.TOO_LARGE, Cause.BAD_RESPONSE) else cause
        # The RFC would allow everything after a 429, but that server is asking for the opposite.
        if response.status >= 500 or response.status == 429:
            return Cause.ROBOTS_UNREACHABLE
        rules = _parse(response.body if response.status < 300 else b"")
        if delay := rules.crawl_delay(self._agent):
            await self._crawler.signals.send_catch_log_async(
                crawl_delay_found, name=host(page.url), seconds=delay
            )
        return rules


def _parse(body: bytes) -> Protego:
    if len(body) > MAX_PARSED_BYTES:
        # Half of an Allow line would allow more than the whole.
        body = body[:MAX_PARSED_BYTES].rpartition(b"\n")[0]
    return Protego.parse(body.decode("utf-8-sig", "replace"))

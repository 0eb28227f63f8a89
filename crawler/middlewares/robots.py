"""robots.txt as RFC 9309 has it, plus Crawl-delay."""

import asyncio
import time
from dataclasses import dataclass, replace
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from crawler.causes import Cause, Refused, cause_of
from crawler.groups import RequestGroup
from crawler.hosts import registry_of
from crawler.middlewares.meta import CRAWL_DELAY, DONT_OBEY_ROBOTSTXT, GROUP, TICKET, TRUSTED_ORIGIN
from crawler.urls import origin

# The RFC asks that at least 500 KiB be read.
MAX_PARSED_BYTES = 512 * 1024
# The RFC allows a day. A site that changes its mind should be heard sooner.
KEPT_SECONDS = 3600.0
MAX_ORIGINS_IN_MEMORY = 2048


@dataclass(frozen=True)
class _Reading:
    """The rules and when they expire, or the reason why no page may be fetched and when that was found."""

    rules: Protego | Cause
    until: float


class RobotsMiddleware:
    """Unlike Scrapy's own, it fetches nothing where the rules are unreachable."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._registry = registry_of(crawler)
        self._agent: str = crawler.settings["ROBOTSTXT_USER_AGENT"]
        self._max_wait = crawler.settings.getfloat("HOST_MAX_WAIT")
        self._readings: dict[str, asyncio.Task[_Reading]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get(DONT_OBEY_ROBOTSTXT):
            return
        site, group = origin(request.url), request.meta.get(GROUP)
        task = self._readings.pop(site, None)
        if not task or (task.done() and _is_stale(task.result(), group)):
            task = asyncio.create_task(self._read(request))
        self._readings[site] = task
        if len(self._readings) > MAX_ORIGINS_IN_MEMORY:
            del self._readings[next(iter(self._readings))]
        reading = await task
        if isinstance(reading.rules, Cause):
            if group:
                group.origins[site].abandoned = reading.rules
            raise Refused(reading.rules)
        if group:
            group.origins[site].is_known = True
        if not reading.rules.can_fetch(request.url, self._agent):
            raise Refused(Cause.ROBOTS)
        if delay := reading.rules.crawl_delay(self._agent):
            if delay > self._max_wait:
                raise Refused(Cause.CRAWL_DELAY)
            request.meta[CRAWL_DELAY] = delay, reading.until + delay

    async def _read(self, page: Request) -> _Reading:
        if not (kept := await self._registry.robots(origin(page.url))):
            body = await self._download(page)
            if isinstance(body, Cause):
                return _Reading(body, time.time())
            if len(body) > MAX_PARSED_BYTES:
                # Half of an Allow line would allow more than the whole.
                body = body[:MAX_PARSED_BYTES].rpartition(b"\n")[0]
            kept = body, time.time() + KEPT_SECONDS
            await self._registry.keep_robots(origin(page.url), *kept)
        return _Reading(Protego.parse(kept[0].decode("utf-8-sig", "replace")), kept[1])

    async def _download(self, page: Request) -> bytes | Cause:
        parts = urlparse_cached(page)
        meta = {key: page.meta.get(key) for key in (TRUSTED_ORIGIN, TICKET)} | {DONT_OBEY_ROBOTSTXT: True}
        if group := page.meta.get(GROUP):
            # Other groups may be waiting for it, so it is not withdrawn with this one.
            meta[GROUP] = replace(group, is_withdrawn=False)
        request = Request(f"{parts.scheme}://{parts.netloc}/robots.txt", callback=NO_CALLBACK, meta=meta)
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            cause = cause_of(error)
            if cause is Cause.REDIRECTS:
                return b""
            return Cause.ROBOTS_UNREACHABLE if cause in (Cause.TOO_LARGE, Cause.BAD_RESPONSE) else cause
        # The RFC would allow everything after a 429, but that server is asking for the opposite.
        if response.status >= 500 or response.status == 429:
            return Cause.ROBOTS_UNREACHABLE
        return response.body if response.status < 300 else b""


def _is_stale(reading: _Reading, group: RequestGroup | None) -> bool:
    """A failure holds for the groups that were under way then."""
    if isinstance(reading.rules, Cause):
        return group is not None and group.began > reading.until
    return time.time() > reading.until

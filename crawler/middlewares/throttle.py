"""When each host may be asked next: HOST_DELAY, Crawl-delay and Retry-After."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.causes import Cause, Refused, shows_health
from crawler.groups import RequestGroup, Withdrawn
from crawler.hosts import Host, registry_of
from crawler.middlewares.meta import CRAWL_DELAY, GROUP
from crawler.middlewares.semaphore import FairSemaphore
from crawler.pace import LONGEST_PAUSE
from crawler.settings import seconds_of
from crawler.urls import host

# A waiting request looks this often whether it is still wanted.
STEP_SECONDS = 1.0
# A host that names its time is worth this many times PATIENCE, which by default covers two minutes.
RETRY_AFTER_PATIENCE = 1.25


def retry_after(value: str, date: str = "") -> float:
    """The seconds that a Retry-After header asks for; 0 if it is unreadable or past.

    A date counts from the response's own `date` where there is one, since the server's clock may be wrong.
    """
    if value.strip().isdecimal():
        return float(value)
    until = _timestamp(value)
    return 0.0 if until is None else max(0.0, until - (_timestamp(date) or time.time()))


def _timestamp(date: str) -> float | None:
    try:
        parts = parsedate_tz(date)
        return mktime_tz(parts) if parts else None
    except (OverflowError, ValueError):
        return None


class ThrottleMiddleware:
    """Makes each request wait for its host's turn. It must be the last middleware before the network.

    A waiting request holds none of the MAX_TRANSFERS permits, so a slow host delays only itself.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._delay = seconds_of("SUCHLIKE_HOST_DELAY", settings["HOST_DELAY"])
        self._max_refusal = RETRY_AFTER_PATIENCE * seconds_of("SUCHLIKE_PATIENCE", settings["PATIENCE"])
        self._max_host_transfers = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._named_slots = set(settings.getdict("DOWNLOAD_SLOTS"))
        self._transfers = FairSemaphore(settings.getint("MAX_TRANSFERS"))
        self._registry = registry_of(crawler)
        self._group = RequestGroup()
        self._transferring: dict[Request, tuple[Host, RequestGroup]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("download_slot") not in self._named_slots:
            # Scrapy would queue a redirected request once more, behind those to its former host.
            request.meta.pop("download_slot", None)
        name, group = host(request.url), request.meta.get(GROUP) or self._group
        state = self._registry.hosts[name]
        if asked := request.meta.pop(CRAWL_DELAY, None):
            state.pace.slow_to(*asked)
        async with state.queue:
            await self._wait_for_turn(name, state, group)
            state.transfers += 1
            state.pace.last_contact = time.time()
            self._transferring[request] = state, group

    def process_response(self, request: Request, response: Response) -> Response:
        if not (state := self._end_transfer(request)):
            return response
        pace, now = state.pace, time.time()
        if shows_health(response) or now - pace.held_until > self._max_refusal:
            pace.refusing_since = 0.0
        if response.status >= 400 and (seconds := _retry_after_of(response)):
            pace.refusing_since = pace.refusing_since or now
            pace.held_until = max(pace.held_until, now + min(seconds, LONGEST_PAUSE))
            if now + seconds - pace.refusing_since > self._max_refusal:
                pace.given_up, pace.refusing_since = now, 0.0
                request.meta["dont_retry"] = True
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._end_transfer(request)

    async def _wait_for_turn(self, name: str, state: Host, group: RequestGroup) -> None:
        pace, has_permit = state.pace, False
        try:
            # Whatever was waited for, all else may have changed meanwhile.
            while True:
                if group.is_withdrawn:
                    raise Withdrawn
                if pace.given_up >= group.began or pace.held_until - time.time() > self._max_refusal:
                    raise Refused(Cause.RETRY_AFTER)
                is_full = state.transfers >= (1 if pace.gap else self._max_host_transfers)
                seconds = pace.wait(self._delay)
                if not is_full and seconds <= 0 and self._registry.may_send(name):
                    if has_permit:
                        has_permit = False
                        return
                    await self._transfers.acquire(group.owner)
                    has_permit = True
                elif has_permit:
                    self._transfers.release(group.owner)
                    has_permit = False
                elif is_full:
                    state.transfer_ended.clear()
                    await state.transfer_ended.wait()
                elif seconds > 0:
                    await asyncio.sleep(min(seconds, STEP_SECONDS))
                else:
                    await self._registry.claim(name)
        finally:
            if has_permit:
                self._transfers.release(group.owner)

    def _end_transfer(self, request: Request) -> Host | None:
        if request not in self._transferring:
            return None
        state, group = self._transferring.pop(request)
        self._transfers.release(group.owner)
        state.transfers -= 1
        state.pace.last_contact = time.time()
        state.transfer_ended.set()
        return state


def _retry_after_of(response: Response) -> float:
    value, date = ((response.headers.get(name) or b"").decode("latin-1") for name in ("Retry-After", "Date"))
    return retry_after(value, date)

"""When each host may be asked next: HOST_DELAY, Crawl-delay and Retry-After."""

import asyncio
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.items import HostPause
from crawler.middlewares.causes import Cause, Refused, shows_health
from crawler.settings import seconds_of
from crawler.urls import host

# Signal to the throttle, with `name` (a host) and `seconds`.
crawl_delay_found = object()
# Signal from the throttle, with `pause`: a host asked for a longer pause than it had before.
pause_requested = object()

# No pause that is reported exceeds a day, so that one absurd header cannot ban a host for good.
LONGEST_PAUSE = 24 * 3600.0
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


@dataclass
class _Host:
    crawl_delay: float = 0.0
    longest_pause: float = 0.0
    # When a request last began or ended. Counting from the end too keeps a slow connection
    # from shortening the gap that the server sees.
    last_contact: float = -math.inf
    held_until: float = -math.inf
    transfers: int = 0
    # When it first sent Retry-After since it last worked.
    refusing_since: float = math.inf
    abandoned: Cause | None = None
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    transfer_ended: asyncio.Event = field(default_factory=asyncio.Event)


class ThrottleMiddleware:
    """Makes each request wait for its host's turn. It must be the last middleware before the network.

    A waiting request holds none of the MAX_TRANSFERS places, so a slow host delays only itself.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._signals = crawler.signals
        self._delay = seconds_of("SUCHLIKE_HOST_DELAY", settings["HOST_DELAY"])
        self._max_wait = settings.getfloat("HOST_MAX_WAIT")
        self._max_refusal = RETRY_AFTER_PATIENCE * seconds_of("SUCHLIKE_PATIENCE", settings["PATIENCE"])
        self._max_host_transfers = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._named_slots = set(settings.getdict("DOWNLOAD_SLOTS"))
        self._places = asyncio.Semaphore(settings.getint("MAX_TRANSFERS"))
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._transferring: dict[Request, _Host] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        throttle = cls(crawler)
        crawler.signals.connect(throttle._adopt_crawl_delay, crawl_delay_found)
        return throttle

    async def process_request(self, request: Request) -> None:
        if request.meta.get("download_slot") not in self._named_slots:
            # Scrapy would queue a redirected request once more, behind those to its former host.
            request.meta.pop("download_slot", None)
        state = self._hosts[host(request.url)]
        async with state.queue:
            await self._take_place(state)
            state.transfers += 1
            state.last_contact = time.monotonic()
            self._transferring[request] = state

    async def process_response(self, request: Request, response: Response) -> Response:
        state = self._leave_place(request)
        if state and shows_health(response):
            state.refusing_since = math.inf
        if state and response.status >= 400 and (seconds := _retry_after_of(response)):
            now = time.monotonic()
            state.refusing_since = min(state.refusing_since, now)
            if now + seconds - state.refusing_since > self._max_refusal:
                state.abandoned = Cause.RETRY_AFTER
                request.meta["dont_retry"] = True
            else:
                state.held_until = max(state.held_until, now + seconds)
            await self._report(host(request.url), seconds)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._leave_place(request)

    async def _take_place(self, state: _Host) -> None:
        while not state.abandoned:
            if state.transfers >= (1 if state.crawl_delay else self._max_host_transfers):
                state.transfer_ended.clear()
                await state.transfer_ended.wait()
            elif (seconds := self._time_to_wait(state)) > 0:
                await asyncio.sleep(seconds)
            else:
                await self._places.acquire()
                # The host may have asked for a pause in the meantime.
                if not state.abandoned and self._time_to_wait(state) <= 0:
                    return
                self._places.release()
        raise Refused(state.abandoned)

    def _leave_place(self, request: Request) -> _Host | None:
        state = self._transferring.pop(request, None)
        if state:
            self._places.release()
            state.transfers -= 1
            state.last_contact = time.monotonic()
            state.transfer_ended.set()
        return state

    def _time_to_wait(self, state: _Host) -> float:
        rested = state.last_contact + max(self._delay, state.crawl_delay)
        return max(rested, state.held_until) - time.monotonic()

    async def _adopt_crawl_delay(self, name: str, seconds: float) -> None:
        state = self._hosts[name]
        if seconds > self._max_wait:
            state.abandoned = Cause.CRAWL_DELAY
        else:
            state.crawl_delay = max(state.crawl_delay, seconds)
        await self._report(name, seconds)

    async def _report(self, name: str, seconds: float) -> None:
        state = self._hosts[name]
        seconds = min(seconds, LONGEST_PAUSE)
        if seconds > state.longest_pause:
            state.longest_pause = seconds
            await self._signals.send_catch_log_async(pause_requested, pause=HostPause(name, seconds))


def _retry_after_of(response: Response) -> float:
    value, date = ((response.headers.get(name) or b"").decode("latin-1") for name in ("Retry-After", "Date"))
    return retry_after(value, date)

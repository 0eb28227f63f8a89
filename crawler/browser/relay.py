"""Answers one page's requests, through Scrapy's downloader and so by all of its rules."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawler.browser.answers import KeptAnswers, Relayed
from crawler.browser.requests import DATA, is_own, may_read, only_reads, to_pass_back, to_send
from crawler.middlewares.causes import PASSING_CAUSES, Cause, cause_of, is_passing
from crawler.middlewares.errands import Errand
from crawler.middlewares.meta import ERRAND
from crawler.spiders.pages import headers_of

MAX_REQUESTS = 100
MAX_BYTES = 64 * 2**20
# Another site's script is most often a tracker, which must not use up the page's time.
FOREIGN_SECONDS = 15.0
OWN_TRIES = 2
RETRY_SECONDS = 0.5
# Within one run only. Data is kept briefly, since a page is dated by its own download.
SCRIPT_SECONDS = 3600.0
DATA_SECONDS = 60.0

# No popups, downloads, dialogs, forms, frames, workers or WebSockets.
_POLICY = (
    "sandbox allow-scripts allow-same-origin; frame-src 'none'; object-src 'none'; worker-src 'none'; "
    "connect-src http: https: data: blob:"
)
_OUTAGES = PASSING_CAUSES | {Cause.HOST_FAILING, Cause.RETRY_AFTER, Cause.ROBOTS_UNREACHABLE, Cause.TOO_LARGE}
# The data is gone, or was never ours to read.
_SETTLED = ("HTTP 404", "HTTP 410", "robots.txt")


class NotRendered(Exception):
    """The message is a short phrase that summaries count by."""


class Relay:
    """`lost` is why the page first went without something, and `fatal` why it cannot be trusted at all.

    It `lacks_data` if a request for some failed in a way that says nothing of what there is.
    """

    def __init__(self, crawler: Crawler, kept: KeptAnswers, url: str, markup: str, *, owner: str) -> None:
        self._crawler, self._kept, self._url = crawler, kept, url
        self._markup: str | None = markup
        # Its own, so that a failing API does not give up the site, and what still waits can be called off.
        self.errand = Errand(owner)
        self.lost: str | None = None
        self.fatal: str | None = None
        self.lacks_data = False
        self._asked: set[tuple[str, bytes | None]] = set()
        self._sent = self._bytes = self._pending = 0
        self._last_news = time.monotonic()

    @property
    def quiet_for(self) -> float:
        """Seconds since anything new was under way. A page that polls asks for nothing new."""
        return 0.0 if self._pending else time.monotonic() - self._last_news

    async def answer(self, route: Route) -> None:
        request = route.request
        # The page may be closed at any moment.
        with suppress(Error):
            if request.is_navigation_request():
                await self._navigate(route)
            elif request.resource_type == "stylesheet":
                # Bundlers wait for their styles, and give up if one fails.
                await route.fulfill(content_type="text/css", body="")
            elif request.resource_type in ("script", *DATA) and (answer := await self._relayed(request)):
                await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body)
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        markup, self._markup = self._markup, None
        if markup is None:
            self.lost = self.lost or "leads elsewhere"
            # After a 204, a browser stays where it is.
            await route.fulfill(status=204)
        else:
            headers = {"content-type": "text/html; charset=utf-8", "content-security-policy": _POLICY}
            await route.fulfill(headers=headers, body=markup.encode(errors="replace"))

    async def _relayed(self, request: BrowserRequest) -> Relayed | None:
        if not only_reads(request.method, request.post_data_buffer):
            self.lost = self.lost or f"{request.method} not sent"
            return None
        is_new = (asked := (request.url, request.post_data_buffer)) not in self._asked
        self._asked.add(asked)
        self._pending += is_new
        try:
            answer = await self._obtain(request)
        finally:
            if is_new:
                self._pending, self._last_news = self._pending - 1, time.monotonic()
        if isinstance(answer, Cause) or answer.status >= 400:
            cause = answer.value if isinstance(answer, Cause) else f"HTTP {answer.status}"
            self.lost = self.lost or cause
            self.lacks_data |= request.resource_type in DATA and cause not in _SETTLED
            if _is_outage(answer) and is_own(request.url, self._url):
                self.fatal = self.fatal or cause
        if isinstance(answer, Cause):
            return None
        is_barred = request.resource_type in DATA and not may_read(self._url, answer.url, answer.headers)
        # Chromium would follow a redirect that Scrapy has declined.
        if is_barred or 300 <= answer.status < 400:
            self.lost = self.lost or Cause.BAD_RESPONSE.value
            self.lacks_data |= request.resource_type in DATA
            return None
        return answer

    async def _obtain(self, request: BrowserRequest) -> Relayed | Cause:
        headers = to_send(request.headers)
        key = (
            self.errand.owner,
            request.method,
            request.url,
            request.post_data_buffer,
            *sorted(headers.items()),
        )
        if kept := self._kept.get(key):
            return kept
        answer = await self._download(request, headers)
        for _ in range(OWN_TRIES - 1):
            if _is_outage(answer) and answer is not Cause.TOO_LARGE and is_own(request.url, self._url):
                await asyncio.sleep(RETRY_SECONDS)
                answer = await self._download(request, headers)
        if isinstance(answer, Relayed) and answer.status == 200:
            self._kept.keep(key, answer, DATA_SECONDS if request.resource_type in DATA else SCRIPT_SECONDS)
        return answer

    async def _download(self, request: BrowserRequest, headers: dict[str, str]) -> Relayed | Cause:
        self._sent += 1
        if self._sent > MAX_REQUESTS or self._bytes > MAX_BYTES:
            self.fatal = self.fatal or ("too many requests" if self._sent > MAX_REQUESTS else "too large")
            return Cause.TOO_LARGE
        try:
            outgoing = Request(
                request.url,
                method=request.method,
                headers={"accept": "*/*"} | headers,
                body=request.post_data_buffer,
                callback=NO_CALLBACK,
                meta={ERRAND: self.errand, "dont_retry": True},
            )
            # Shielded, since a download that is cancelled would never leave its place in the throttle.
            download = asyncio.shield(self._crawler.engine.download_async(outgoing))
            response = await asyncio.wait_for(
                download, None if is_own(request.url, self._url) else FOREIGN_SECONDS
            )
        except TimeoutError:
            return Cause.TIMEOUT
        except Exception as error:
            return cause_of(error)
        self._bytes += len(response.body)
        return Relayed(response.url, response.status, to_pass_back(headers_of(response)), response.body)


def _is_outage(answer: Relayed | Cause) -> bool:
    return answer in _OUTAGES if isinstance(answer, Cause) else is_passing(answer.status)

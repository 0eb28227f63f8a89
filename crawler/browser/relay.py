"""Answers one page's requests, through Scrapy's downloader and so by all of its rules."""

import asyncio
import re
import time
from contextlib import suppress
from urllib.parse import urlsplit

from playwright.async_api import Error, Page, Route
from playwright.async_api import Request as BrowserRequest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK
from w3lib.url import canonicalize_url

from crawler.browser.answers import KeptAnswers, Relayed
from crawler.browser.foreign import ForeignSites
from crawler.browser.redirects import RedirectedScripts
from crawler.browser.requests import is_data, is_own, may_read, only_reads, to_pass_back, to_send
from crawler.causes import PASSING_CAUSES, Cause, cause_of, is_passing
from crawler.downloads import headers_of
from crawler.groups import RequestGroup
from crawler.middlewares.meta import GROUP

MAX_REQUESTS = 100
MAX_BYTES = 64 * 2**20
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
# The empty stylesheet fails its link's `integrity`, so the page is told that it loaded.
_UNCHECKED_STYLES = """addEventListener("error", event => {
    if (event.target.matches?.("link[integrity]:is([rel~=stylesheet], [as=style])")) {
        event.stopImmediatePropagation()
        event.target.dispatchEvent(new Event("load"))
    }
}, true)"""
_OUTAGES = PASSING_CAUSES | {Cause.HOST_FAILING, Cause.RETRY_AFTER, Cause.ROBOTS_UNREACHABLE, Cause.TOO_LARGE}
_MISSING = ("HTTP 404", "HTTP 410")


class NotRendered(Exception):
    """The message is a short phrase that summaries count by."""


class Relay:
    """`lost` is why the page first went without something, and `fatal` why it cannot be trusted at all.

    It `lacks_data` if a request for some failed in a way that says nothing of what there is. It is `missing`,
    with that cause, if a request for data that names the page was told that there is none.
    """

    def __init__(
        self, crawler: Crawler, kept: KeptAnswers, foreign: ForeignSites, shell: Relayed, *, owner: str
    ) -> None:
        self._crawler, self._kept, self._foreign, self._url = crawler, kept, foreign, shell.url
        self._shell: Relayed | None = shell
        self._redirected = RedirectedScripts()
        self.deadline = time.monotonic() + crawler.settings.getfloat("RENDER_TIMEOUT")
        # Its own, so that a failing API does not give up the site, and what still waits can be called off.
        self.group = RequestGroup(owner)
        self.lost: str | None = None
        self.fatal: str | None = None
        self.lacks_data = False
        self.missing: str | None = None
        self._asked: set[tuple[str, bytes | None]] = set()
        self._sent = self._bytes = self._pending = 0
        self._last_news = time.monotonic()

    @property
    def quiet_for(self) -> float:
        """Seconds since anything new was under way. A page that polls asks for nothing new."""
        return 0.0 if self._pending else time.monotonic() - self._last_news

    async def serve(self, page: Page) -> None:
        await page.context.route("**/*", self._answer)
        await page.add_init_script(_UNCHECKED_STYLES)
        await self._redirected.watch(page)

    async def _answer(self, route: Route) -> None:
        request = route.request
        is_script = request.resource_type == "script"
        # The page may be closed at any moment.
        with suppress(Error):
            if request.is_navigation_request():
                await self._navigate(route)
            elif request.resource_type == "stylesheet":
                # Bundlers wait for their styles, and give up if one fails.
                await route.fulfill(content_type="text/css", body="")
            elif not (is_script or _is_data(request)) or not (answer := await self._relayed(request)):
                await route.abort()
            elif is_script and canonicalize_url(answer.url) != canonicalize_url(request.url):
                await self._redirected.redirect(route, answer)
            else:
                await route.fulfill(status=answer.status, headers=answer.headers, body=answer.body)

    async def _navigate(self, route: Route) -> None:
        shell, self._shell = self._shell, None
        if shell is None:
            self.lost = self.lost or "leads elsewhere"
            # After a 204, a browser stays where it is.
            await route.fulfill(status=204)
        else:
            await route.fulfill(headers=shell.headers | {"content-security-policy": _POLICY}, body=shell.body)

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
            self.lacks_data |= _is_data(request) and cause not in (*_MISSING, Cause.ROBOTS.value)
            if _is_data(request) and cause in _MISSING and _names(request.url, self._url):
                self.missing = cause
            if _is_outage(answer) and is_own(request.url, self._url):
                self.fatal = self.fatal or cause
        if isinstance(answer, Cause):
            return None
        is_barred = _is_data(request) and not may_read(self._url, answer.url, answer.headers)
        # Chromium would follow a redirect that Scrapy has declined.
        if is_barred or 300 <= answer.status < 400:
            self.lost = self.lost or Cause.BAD_RESPONSE.value
            self.lacks_data |= _is_data(request)
            return None
        return answer

    async def _obtain(self, request: BrowserRequest) -> Relayed | Cause:
        headers = to_send(request.headers)
        key = (
            self.group.owner,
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
            self._kept.keep(key, answer, DATA_SECONDS if _is_data(request) else SCRIPT_SECONDS)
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
                meta={GROUP: self.group, "dont_retry": True},
            )
            if is_own(request.url, self._url):
                # Shielded, since a download that is cancelled would never leave its place in the throttle.
                response = await asyncio.shield(self._crawler.engine.download_async(outgoing))
            else:
                response = await self._foreign.download(outgoing, self.deadline)
        except TimeoutError:
            return Cause.TIMEOUT
        except Exception as error:
            return cause_of(error)
        self._bytes += len(response.body)
        return Relayed(response.url, response.status, to_pass_back(headers_of(response)), response.body)


def _names(url: str, page: str) -> bool:
    """Whether it has the last part of the page's address, as /api/items/17.json has that of /p?id=17."""
    parts, own = urlsplit(url), urlsplit(page)
    words = re.split("[/?&=.]", f"{own.path.removesuffix('.html')}?{own.query}".rstrip("/?"))
    return bool(words[-1]) and words[-1] in re.split("[/?&=.]", f"{parts.path}?{parts.query}")


def _is_data(request: BrowserRequest) -> bool:
    return is_data(request.resource_type, request.headers)


def _is_outage(answer: Relayed | Cause) -> bool:
    return answer in _OUTAGES if isinstance(answer, Cause) else is_passing(answer.status)

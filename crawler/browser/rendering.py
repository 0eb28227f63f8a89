"""A page's markup, once its scripts have built it."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable

from playwright.async_api import Page
from scrapy.crawler import Crawler

from crawler.browser.answers import KeptAnswers, Relayed
from crawler.browser.chromium import Chromium
from crawler.browser.foreign import ForeignSites
from crawler.browser.relay import NotRendered, Relay
from crawler.groups import RequestGroup
from crawler.urls import host

PAGES_AT_ONCE = 3
MAX_ELEMENTS = 100_000
LOOK_SECONDS = 0.1
# A page is done when neither its requests nor its size have changed for this long.
SETTLED_SECONDS = 0.5
# How long after its last request a page is waited for that is still empty, or never stops changing.
LINGER_SECONDS = 4.0

_SIZE = "[document.getElementsByTagName('*').length, document.documentElement.outerHTML.length]"
# The built page is kept as UTF-8, but its site still expects its own encoding of a search.
_KEEP_FORMS_ENCODING = """() => {
    if (document.characterSet != "UTF-8")
        for (const form of document.forms) form.acceptCharset ||= document.characterSet
}"""

logger = logging.getLogger(__name__)

IsFilled = Callable[[str], Awaitable[bool]]


class Renderer:
    def __init__(self, crawler: Crawler, program: str) -> None:
        self._crawler = crawler
        self._chromium = Chromium(program, crawler.settings["USER_AGENT"])
        self._max_size = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._kept = KeptAnswers()
        self._foreign = ForeignSites(crawler)
        self._tabs = asyncio.Semaphore(PAGES_AT_ONCE)
        # One page of a host at a time: they share its pace, and the first fetches the scripts for all.
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def render(
        self, url: str, body: bytes, content_type: str, is_filled: IsFilled, group: RequestGroup
    ) -> tuple[str, Relay]:
        """The built page, and what it went without. Raises only `NotRendered`.

        `body` is in the page's own encoding, which a script that names none is read in too.
        """
        shell = Relayed(url, 200, {"content-type": content_type}, body)
        async with self._turns[host(url)], self._tabs:
            relay = Relay(self._crawler, self._kept, self._foreign, shell, owner=group.owner)
            try:
                _check(relay, group)
                async with (
                    asyncio.timeout(relay.deadline - time.monotonic()),
                    self._chromium.context() as context,
                ):
                    page = await context.new_page()
                    await relay.serve(page)
                    page.on("pageerror", lambda _: setattr(relay, "lost", relay.lost or "script error"))
                    await page.goto(url, wait_until="commit", timeout=0)
                    return await self._settled(page, relay, is_filled, group), relay
            except NotRendered:
                raise
            except TimeoutError:
                raise NotRendered("timeout") from None
            except Exception as error:
                logger.warning("Could not render %s. %s", url, error)
                raise NotRendered("browser error") from error
            finally:
                relay.group.is_withdrawn = True

    async def _settled(self, page: Page, relay: Relay, is_filled: IsFilled, group: RequestGroup) -> str:
        size, since, began = None, 0.0, time.monotonic()
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            before, size = size, await page.evaluate(_SIZE)
            _check(relay, group)
            if size[0] > MAX_ELEMENTS or size[1] > self._max_size:
                raise NotRendered("too large")
            now = time.monotonic()
            since = since if size == before else now
            is_last = min(relay.quiet_for, now - began) > LINGER_SECONDS
            if is_last or min(relay.quiet_for, now - since) > SETTLED_SECONDS:
                await page.evaluate(_KEEP_FORMS_ENCODING)
                # The page's scripts can falsify what was measured above.
                if len(markup := await page.content()) > self._max_size:
                    raise NotRendered("too large")
                if (is_last or await is_filled(markup)) and relay.quiet_for > SETTLED_SECONDS:
                    _check(relay, group)
                    return markup
                since = now


def _check(relay: Relay, group: RequestGroup) -> None:
    if relay.fatal or group.is_withdrawn:
        raise NotRendered(relay.fatal or "called off")

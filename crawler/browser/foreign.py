"""How long other sites are waited for. Most are trackers, which must not use up a page's time."""

import asyncio
import time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.causes import is_passing
from crawler.urls import host


class ForeignSites:
    """A request may wait long for its turn at a CDN, so only the time for which its host is silent counts."""

    def __init__(self, crawler: Crawler) -> None:
        self._engine = crawler.engine
        self._seconds = crawler.settings.getfloat("RENDER_FOREIGN_TIMEOUT")
        self._answered: dict[str, float] = {}
        crawler.signals.connect(self._note, signals.response_downloaded)

    def _note(self, response: Response, request: Request) -> None:
        if not is_passing(response.status):
            self._answered[host(request.url)] = time.monotonic()

    async def download(self, request: Request, page_deadline: float) -> Response:
        """Raises TimeoutError, early enough for the page to be built without it."""
        request.meta["download_timeout"] = self._seconds
        name, began = host(request.url), time.monotonic()
        # Never cancelled, since it would not leave its place in the throttle.
        download = asyncio.ensure_future(self._engine.download_async(request))
        download.add_done_callback(lambda done: done.cancelled() or done.exception())
        while not download.done():
            heard = max(began, self._answered.get(name, began))
            left = min(heard + self._seconds, page_deadline - self._seconds) - time.monotonic()
            if left <= 0:
                raise TimeoutError
            await asyncio.wait([download], timeout=left)
        return download.result()

"""Scrapy's HTTP handler, with a bound on idle connections."""

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.urls import origin

# Twisted keeps every idle connection for four minutes, so a broad crawl would run out of file descriptors.
MAX_POOLED_ORIGINS = 64


class BoundedPoolHandler(HTTP11DownloadHandler):
    """Closes the idle connections whenever they may span more than MAX_POOLED_ORIGINS."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Twisted would repeat a dropped request at once, behind the throttle's back.
        self._pool.retryAutomatically = False
        self._origins: set[str] = set()

    async def download_request(self, request: Request) -> Response:
        self._origins.add(origin(request.url))
        if len(self._origins) > MAX_POOLED_ORIGINS:
            self._origins.clear()
            self._pool.closeCachedConnections()  # type: ignore[no-untyped-call]
        return await super().download_request(request)

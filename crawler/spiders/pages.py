"""The spider that downloads a frontier's URLs."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Spider

from crawler.frontier import Frontier, ListFrontier
from crawler.items import Download, Target

# So many downloads may wait for the item pipeline before fetching does.
MAX_WAITING = 64


class PagesSpider(Spider):
    """Yields exactly one Fetched, Unchanged or Missed for each target. A run gives it the store's frontier.

    From the command line: scrapy crawl pages -a urls="https://example.org/a https://example.org/b"
    """

    name = "pages"

    def __init__(self, frontier: Frontier | None = None, urls: str = "", **arguments: Any) -> None:
        super().__init__(**arguments)
        self._frontier = frontier or ListFrontier(map(Target, urls.split()))
        self.registry = self._frontier.registry

    async def start(self) -> AsyncIterator[Download]:
        downloads: asyncio.Queue[Download | None] = asyncio.Queue(MAX_WAITING)
        crawling = asyncio.create_task(self._crawl(downloads))
        while download := await downloads.get():
            yield download
        await crawling

    async def _crawl(self, downloads: asyncio.Queue[Download | None]) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                async for batch in self._frontier.batches(self.crawler):
                    tasks.create_task(batch.crawl(downloads.put))
        finally:
            await downloads.put(None)

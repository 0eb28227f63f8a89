"""The Scrapy item pipeline that stores the pages of a plain `scrapy crawl`, for later runs to reuse."""

import asyncio
import time
from typing import Self

from scrapy.crawler import Crawler

from crawler.items import Download
from suchlike.engine.collect.arrivals import Arrival, record
from suchlike.store import Store


class StorePipeline:
    def __init__(self, store_url: str | None, private: bool) -> None:
        self._store, self._private = Store(store_url), private

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.get("SUCHLIKE_STORE"), crawler.settings.getbool("ALLOW_PRIVATE"))

    async def process_item(self, item: object) -> object:
        if isinstance(item, Download):
            await asyncio.to_thread(
                record, self._store, [Arrival(None, time.time(), item)], private=self._private
            )
        return item

    def close_spider(self) -> None:
        self._store.database.close()

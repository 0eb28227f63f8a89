"""The Scrapy item pipeline that stores what the `search` and `pages` spiders yield."""

import asyncio
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from crawler.items import Fetched, Missed, Searched, Unchanged
from suchlike.engine.collect.arrivals import Arrival, record
from suchlike.store import Store
from suchlike.store.database import Row

if TYPE_CHECKING:
    from scrapy.crawler import Crawler


class StorePipeline:
    """Pages, as under a plain `scrapy crawl`, are stored for later runs to reuse."""

    def __init__(self, store_url: str | None, run_id: str | None, private: bool) -> None:
        self._store = Store(store_url)
        self._run_id = run_id
        self._private = private

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        settings = crawler.settings
        return cls(
            settings.get("SUCHLIKE_STORE"), settings.get("SUCHLIKE_RUN"), settings.getbool("ALLOW_PRIVATE")
        )

    async def process_item(self, item: Fetched | Unchanged | Missed | Searched) -> object:
        if not isinstance(item, Searched):
            await asyncio.to_thread(
                record, self._store, [Arrival(None, time.time(), item)], private=self._private
            )
        elif self._run_id:
            await asyncio.to_thread(self._record, self._run_id, item)
        return item

    def close_spider(self) -> None:
        self._store.database.close()

    def _record(self, run_id: str, searched: Searched) -> None:
        asked = (searched.search.engine, searched.search.query)
        values: Row = {"outcome": searched.outcome, "note": searched.note, "urls": searched.urls}
        answered = [
            replace(stored, **values, found=len(searched.urls), searched=time.time())
            for stored in self._store.searches.of_run(run_id)
            if (stored.engine, stored.query) == asked
        ]
        self._store.searches.save(answered, replace=True)

"""The Scrapy item pipeline that stores what the spiders yield."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from crawler.items import Fetched, HostPause, Missed, Searched, Unchanged
from suchlike.errors import RefusedWrite
from suchlike.store import Store
from suchlike.store.database import Row
from suchlike.store.frontier import REFUSED, arrival, entry_id, failure
from suchlike.store.leases import host_lease
from suchlike.store.pages import StoredPage

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

# Items are written in batches, off the reactor's thread. These bound what waits in memory.
BATCH_SECONDS = 0.2
MAX_WAITING_BYTES = 32 * 2**20


class StorePipeline:
    """Without a run, as under a plain `scrapy crawl`, pages are stored for later runs to reuse."""

    def __init__(self, store_url: str | None, run_id: str | None, private: bool) -> None:
        self._store = Store(store_url)
        self._run_id = run_id
        self._private = private
        self._waiting: list[tuple[float, object]] = []
        self._waiting_bytes = 0
        self._writer = ThreadPoolExecutor(1)
        self._timer: asyncio.Future[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: "Crawler") -> Self:
        settings = crawler.settings
        return cls(
            settings.get("SUCHLIKE_STORE"), settings.get("SUCHLIKE_RUN"), settings.getbool("ALLOW_PRIVATE")
        )

    async def process_item(self, item: object) -> object:
        self._waiting.append((time.time(), item))
        self._waiting_bytes += len(item.body) if isinstance(item, Fetched) else 0
        if self._waiting_bytes > MAX_WAITING_BYTES:
            await self._flush()
        elif not self._timer or self._timer.done():
            previous, self._timer = self._timer, asyncio.ensure_future(self._flush_while_busy())
            if previous:
                previous.result()
        return item

    async def close_spider(self) -> None:
        await self._flush()
        if self._timer:
            await self._timer
        self._store.database.close()

    async def _flush_while_busy(self) -> None:
        while self._waiting:
            await asyncio.sleep(BATCH_SECONDS)
            await self._flush()

    async def _flush(self) -> None:
        batch, self._waiting, self._waiting_bytes = self._waiting, [], 0
        await asyncio.wrap_future(self._writer.submit(self._write_or_refuse, batch))

    def _write_or_refuse(self, timed: list[tuple[float, object]]) -> None:
        """What the store will never take fails alone."""
        try:
            self._write(timed)
        except RefusedWrite:
            for seen, item in timed:
                try:
                    self._write([(seen, item)])
                except RefusedWrite:
                    if not isinstance(item, Fetched):
                        raise
                    self._write([(seen, Missed(item.url, REFUSED))])

    def _write(self, timed: list[tuple[float, object]]) -> None:
        store, batch = self._store, [item for _, item in timed]
        seen = {item.url: when for when, item in timed if isinstance(item, Fetched | Unchanged | Missed)}
        store.leases.lengthen_rests(
            (host_lease(i.host), i.seconds) for i in batch if isinstance(i, HostPause)
        )
        pages = [StoredPage(i.url, i.final_url, i.headers, i.body) for i in batch if isinstance(i, Fetched)]
        page_ids = store.pages.save(pages, downloaded=True, private=self._private)
        changes: dict[str, Row] = {
            i.url: failure(i.cause) | {"seen": seen[i.url]} for i in batch if isinstance(i, Missed)
        }
        for page, page_id in zip(pages, page_ids, strict=True):
            changes[page.url] = (
                arrival(page_id, "fetched", seen[page.url]) if page_id else failure("too large")
            )
        if unchanged := [i.url for i in batch if isinstance(i, Unchanged)]:
            copies = store.pages.copies(unchanged, private=self._private)
            store.pages.confirm([copy.id for copy in copies.values()])
            changes |= {url: arrival(copy.id, "reused", seen[url]) for url, copy in copies.items()}
        if self._run_id:
            store.frontier.change(
                "queued", {entry_id(self._run_id, url): row for url, row in changes.items()}
            )
            for searched in (i for i in batch if isinstance(i, Searched)):
                self._record(self._run_id, searched)

    def _record(self, run_id: str, searched: Searched) -> None:
        asked = (searched.search.engine, searched.search.query)
        values: Row = {"outcome": searched.outcome, "note": searched.note, "urls": searched.urls}
        answered = [
            replace(stored, **values, found=len(searched.urls), searched=time.time())
            for stored in self._store.searches.of_run(run_id)
            if (stored.engine, stored.query) == asked
        ]
        self._store.searches.save(answered, replace=True)

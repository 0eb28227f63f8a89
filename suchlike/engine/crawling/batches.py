"""One turn at a slot: its URLs are drawn a few at a time and fetched, and the slot is handed back."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.frontier import Batch
from crawler.groups import RequestGroup
from crawler.items import Download, Fetched, Missed, Target, Unchanged
from suchlike.engine.children import reply
from suchlike.engine.collect.arrivals import Arrival, held, reuse
from suchlike.engine.crawling.async_store import AsyncStore, or_die
from suchlike.engine.crawling.scripted import ScriptedPages
from suchlike.store.fencing import MARGIN_SECONDS
from suchlike.store.frontier import MAX_ATTEMPTS, FrontierEntry
from suchlike.store.slots import Slot

BATCH_SECONDS = 10.0
URLS_DRAWN = 32
# With a longer Crawl-delay, the slot waits in the store between its pages.
SHORT_DELAY = 2.0


class StoredBatch(Batch):
    """`one_suspect` lets through one at a time of the URLs that were in hand at two deaths."""

    def __init__(
        self,
        crawler: Crawler,
        store: AsyncStore,
        slot: Slot,
        one_suspect: asyncio.Lock,
        scripted: ScriptedPages,
    ) -> None:
        super().__init__(crawler, slot.host, RequestGroup(slot.run, slot.failed_for))
        self._store, self._one_suspect, self._scripted = store, one_suspect, scripted
        self.slot = slot
        self.safe_until = slot.until - MARGIN_SECONDS
        self.is_handed_back = self._is_drained = False
        self._in_hand: dict[str, FrontierEntry] = {}
        self._counts: Counter[str] = Counter()

    async def crawl(self, emit: Callable[[Download], Awaitable[None]]) -> None:
        with or_die():
            await super().crawl(emit)
            await self._store.flush()
            await self.hand_back()

    async def hand_back(self) -> None:
        store, slot = self._store, self.slot
        if await store.call(store.direct.frontier.next_of, slot.run, slot.host, 1):
            due = max(time.time(), self.pace.last_contact + self.pace.gap - SHORT_DELAY / 2)
            await store.call(store.direct.slots.hand_back, slot, due, self.group.failed_for)
        else:
            await store.call(store.direct.slots.close, slot)
        counts, self._counts, self.is_handed_back = self._counts, Counter(), True
        reply({"moved": [slot.run], "batch": {"run": slot.run, "host": slot.host, "counts": counts}})

    def is_over(self) -> bool:
        is_slow = self._counts.keys() - {"reused"} and self.pace.gap > SHORT_DELAY
        return bool(is_slow or time.time() - self.group.began > BATCH_SECONDS)

    async def draw(self, *, from_end: bool) -> list[Target]:
        """Pages with a fresh copy in the store are given that on the way."""
        store, slot, targets = self._store, self.slot, dict[FrontierEntry, Target]()
        while not (targets or self._is_drained or self.group.is_withdrawn or self.must_end()):
            # Those that have arrived stay queued in the store until they are written.
            taken = self._in_hand.keys() | store.unwritten
            limit = URLS_DRAWN + len(self._in_hand) + min(len(store.unwritten), self._counts.total())
            next_of = partial(store.direct.frontier.next_of, from_end=from_end)
            found = await store.call(next_of, slot.run, slot.host, limit)
            self._is_drained = len(found) < limit
            entries = [entry for entry in found if entry.id not in taken]
            targets = await store.call(reuse, store.direct, entries, slot.fresh_after, private=store.private)
            self._in_hand |= {entry.id: entry for entry in targets}
            if reused := len(entries) - len(targets):
                self._counts["reused"] += reused
                reply({"moved": [slot.run]})
        return list(targets.values())

    async def fetch(self, target: Target, retry: Request | None) -> Download | Request:
        entry = self._in_hand[target.ticket]
        async with self._one_suspect if entry.attempts + 1 >= MAX_ATTEMPTS else nullcontext():
            result = await super().fetch(target, retry)
            if isinstance(result, Fetched | Unchanged) and entry.role != "sitemap":
                result = await self._built(result)
            reply({"through": entry.id})
        if isinstance(result, Request):
            return result
        # A failure may be of our own making if this process has stalled or is stopping.
        if not isinstance(result, Missed) or (time.time() < self.safe_until and not self.group.is_withdrawn):
            self._counts["failed" if isinstance(result, Missed) else "fetched"] += 1
            await self._store.put(entry.run, Arrival(entry.id, time.time(), result))
        del self._in_hand[entry.id]
        return result

    async def _built(self, download: Fetched | Unchanged) -> Download:
        """The copy behind a 304 may be a shell too, if something other than this service stored it."""
        store = self._store
        page = (
            download
            if isinstance(download, Fetched)
            else await store.call(held, store.direct, download.url, private=store.private)
        )
        return (page and await self._scripted.built(page, self.group)) or download

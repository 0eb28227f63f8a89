"""The store's frontier, as the `pages` spider sees it. It takes slots for each run in turn until SIGTERM."""

import asyncio
import os
import signal
import time
from collections import Counter
from collections.abc import AsyncIterator, MutableMapping
from contextlib import suppress

from scrapy import Request, signals
from scrapy.crawler import Crawler

from crawler.frontier import Batch, Frontier
from crawler.middlewares.meta import GROUP, TICKET
from suchlike.engine.children import reply
from suchlike.engine.crawling.async_store import AsyncStore, or_die
from suchlike.engine.crawling.batches import StoredBatch
from suchlike.engine.crawling.hosts import SharedRegistry
from suchlike.engine.crawling.scripted import ScriptedPages
from suchlike.store.fencing import LEASE_SECONDS, MARGIN_SECONDS, RENEW_SECONDS
from suchlike.store.slots import Slot

POLL_SECONDS = 0.1
# Shared out among the runs. A few are taken at a time, which leaves some for other workers.
MAX_SLOTS = 256
SLOTS_AT_A_TIME = 32
# A process that has met so many hosts, or lived so long, makes way for a new one. That bounds all that
# it keeps for each host, and the age of the addresses that it has pinned.
MAX_HOSTS = 10_000
MAX_SECONDS = 3600.0
# When it stops: how long transfers may take to end, and then the store to take what has arrived.
TRANSFER_SECONDS = 2.0
CLOSING_SECONDS = 5.0


class StoredFrontier(Frontier):
    """Serves the one run that is named, or else the cluster's. It notes each request's run in `runs`."""

    registry: SharedRegistry

    def __init__(self, store: AsyncStore, run_id: str | None, runs: MutableMapping[object, str]) -> None:
        super().__init__(SharedRegistry(store))
        self._store, self._run_id, self._runs = store, run_id, runs
        self._batches: list[StoredBatch] = []
        self._stopping = asyncio.Event()

    async def batches(self, crawler: Crawler) -> AsyncIterator[Batch]:
        store, loop, retires = self._store, asyncio.get_running_loop(), time.monotonic() + MAX_SECONDS
        scripted, one_suspect = ScriptedPages(crawler), asyncio.Lock()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        crawler.signals.connect(self._announce, signals.headers_received)
        for duty in (store.keep_writing(), self._keep_leases(), self._end_when_told()):
            store.spawn(duty)
        with or_die():
            await store.call(store.direct.hosts.forget_old)
            while True:
                if time.monotonic() > retires or len(self.registry.hosts) >= MAX_HOSTS:
                    self._stopping.set()
                for run_id in (
                    [self._run_id] if self._run_id else await store.call(store.direct.runs.on_cluster)
                ):
                    for slot in await self._take_slots(run_id):
                        self._batches.append(StoredBatch(crawler, store, slot, one_suspect, scripted))
                        yield self._batches[-1]
                await asyncio.sleep(POLL_SECONDS)

    def _in_hand(self) -> list[StoredBatch]:
        self._batches = [batch for batch in self._batches if not batch.is_handed_back]
        return list(self._batches)

    async def _take_slots(self, run_id: str) -> list[Slot]:
        store, held = self._store, Counter(batch.slot.run for batch in self._in_hand())
        share = max(1, MAX_SLOTS // len(held.keys() | {run_id}))
        if (
            (room := min(SLOTS_AT_A_TIME, share - held[run_id])) <= 0
            or store.trouble
            or self._stopping.is_set()
        ):
            return []
        return await store.call(store.direct.slots.take, run_id, store.holder, room, private=store.private)

    def _announce(self, request: Request) -> None:
        """If this process dies, its supervisor knows which URLs were being read."""
        reply({"reading": request.meta.get(TICKET)})
        if group := request.meta.get(GROUP):
            self._runs[request] = group.owner

    async def _keep_leases(self) -> None:
        """Often, since this is also how a cancelled run and a wanted host are noticed."""
        store = self._store
        while True:
            await asyncio.sleep(RENEW_SECONDS / 3)
            await self.registry.renew()
            if batches := self._in_hand():
                ids, until = [batch.slot.id for batch in batches], time.time() + LEASE_SECONDS
                kept = await store.call(store.direct.slots.renew, store.holder, ids, until, store.trouble)
                for batch in batches:
                    batch.safe_until = until - MARGIN_SECONDS
                    batch.group.is_withdrawn |= batch.slot.id not in kept

    async def _end_when_told(self) -> None:
        """Scrapy's own way of closing would wait for every download."""
        await self._stopping.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hand_back_all(), CLOSING_SECONDS)
        os._exit(0)

    async def _hand_back_all(self) -> None:
        self.registry.is_closing = True
        for batch in self._in_hand():
            batch.group.is_withdrawn = True
        deadline = time.monotonic() + TRANSFER_SECONDS
        while any(host.transfers for host in self.registry.hosts.values()) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        await self._store.flush()
        await asyncio.gather(self.registry.hand_back_all(), *(batch.hand_back() for batch in self._in_hand()))

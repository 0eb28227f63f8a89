"""The spider of the crawl child. It takes slots for each run in turn, until it is told to stop."""

import asyncio
import logging
import os
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, MutableMapping
from contextlib import suppress
from typing import Any

from scrapy import Request, Spider, signals

from crawler.middlewares.meta import ERRAND, TICKET
from suchlike.engine.children import reply
from suchlike.engine.crawling.desk import Desk
from suchlike.engine.crawling.hosts import SharedHosts
from suchlike.engine.crawling.scripted import ScriptedPages
from suchlike.engine.crawling.slices import Slice
from suchlike.store.fencing import LEASE_SECONDS, MARGIN_SECONDS, RENEW_SECONDS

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


class FrontierSpider(Spider):
    """Serves the one run that is named, or else the cluster's. It notes each request's run in `runs`."""

    name = "frontier"

    def __init__(
        self, desk: Desk, run_id: str | None, runs: MutableMapping[object, str], **arguments: Any
    ) -> None:
        super().__init__(**arguments)
        self._desk, self._run_id, self._runs = desk, run_id, runs
        self.commons = SharedHosts(desk, self._spawn)
        self._slices: set[Slice] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._one_suspect = asyncio.Lock()
        self._stopping = asyncio.Event()

    async def start(self) -> AsyncIterator[Request]:
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(self._stopping.set))
        # Scrapy opens these to all levels, so every download and call to MongoDB would make unread records.
        for name in (None, "scrapy"):
            logging.getLogger(name).setLevel(logging.WARNING)
        self.crawler.signals.connect(self._announce, signals.headers_received)
        for duty in (self._desk.keep_writing(), self._keep_leases(), self._keep_drawing()):
            self._spawn(duty)
        await self._stopping.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._close(), CLOSING_SECONDS)
        os._exit(0)
        yield

    def _announce(self, request: Request) -> None:
        """If this process dies, its keeper knows which URLs were being read."""
        reply({"reading": request.meta.get(TICKET)})
        if errand := request.meta.get(ERRAND):
            self._runs[request] = errand.owner

    def _spawn(self, duty: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(duty)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            traceback.print_exception(error, file=sys.__stderr__)
            os._exit(1)

    async def _keep_drawing(self) -> None:
        desk, retires = self._desk, time.monotonic() + MAX_SECONDS
        scripted = ScriptedPages(self.crawler)
        await desk.call(desk.store.hosts.forget_old)
        while time.monotonic() < retires and len(self.commons.hosts) < MAX_HOSTS:
            run_ids = [self._run_id] if self._run_id else await desk.call(desk.store.runs.on_cluster)
            held = Counter(one.slot.run for one in self._slices)
            for run_id in run_ids:
                share = max(1, MAX_SLOTS // len(held.keys() | {run_id}))
                room = min(SLOTS_AT_A_TIME, share - held[run_id])
                if room > 0 and not (desk.trouble or self._stopping.is_set()):
                    for slot in await desk.call(
                        desk.store.slots.take, run_id, desk.holder, room, private=desk.private
                    ):
                        self._slices.add(one := Slice(self.crawler, desk, slot, self._one_suspect, scripted))
                        self._spawn(self._work(one))
            await asyncio.sleep(POLL_SECONDS)
        self._stopping.set()

    async def _work(self, one: Slice) -> None:
        await one.work()
        self._slices.remove(one)

    async def _keep_leases(self) -> None:
        """Often, since this is also how a cancelled run and a wanted host are noticed."""
        desk = self._desk
        while True:
            await asyncio.sleep(RENEW_SECONDS / 3)
            await self.commons.renew()
            if slices := list(self._slices):
                ids, until = [one.slot.id for one in slices], time.time() + LEASE_SECONDS
                kept = await desk.call(desk.store.slots.renew, desk.holder, ids, until, desk.trouble)
                for one in slices:
                    one.safe_until = until - MARGIN_SECONDS
                    one.errand.is_withdrawn |= one.slot.id not in kept

    async def _close(self) -> None:
        self.commons.is_closing = True
        for one in self._slices:
            one.errand.is_withdrawn = True
        deadline = time.monotonic() + TRANSFER_SECONDS
        while any(host.transfers for host in self.commons.hosts.values()) and time.monotonic() < deadline:
            await asyncio.sleep(POLL_SECONDS)
        await self._desk.flush()
        await asyncio.gather(self.commons.hand_back_all(), *(one.hand_back() for one in self._slices))

"""The crawl service's way to the store: off the reactor's thread, and patient when the store fails."""

import asyncio
import logging
import os
import sys
import traceback
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, ParamSpec, TypeVar

from crawler.items import Fetched
from suchlike.engine.children import reply
from suchlike.engine.collect.arrivals import Arrival, record
from suchlike.errors import RefusedWrite, StoreError
from suchlike.store import Store

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 4
RETRY_SECONDS = 1.0
# Pages are written several at a time. These bound how long, and how much, waits in memory.
WRITE_SECONDS = 0.1
MAX_WAITING_BYTES = 16 * 2**20
MAX_WAITING_PAGES = 1000

logger = logging.getLogger(__name__)


@contextmanager
def or_die() -> Iterator[None]:
    """Scrapy would log the error and go on. A process that ends is replaced, and its leases are freed."""
    try:
        yield
    except Exception as error:
        traceback.print_exception(error, file=sys.__stderr__)
        os._exit(1)


class AsyncStore:
    """The `direct` store's methods block, so they go through `call`."""

    def __init__(self, store: Store, holder: str, *, private: bool) -> None:
        self.direct, self.holder, self.private = store, holder, private
        self._threads = ThreadPoolExecutor(THREADS)
        self._duties: set[asyncio.Task[None]] = set()
        self._troubles: dict[object, str] = {}
        self._waiting: list[tuple[str, Arrival]] = []
        self._waiting_bytes = 0
        self._writing = asyncio.Lock()
        # The ids of the entries that have arrived and are not yet stored.
        self.unwritten: set[str | None] = set()

    @property
    def trouble(self) -> str | None:
        """What the store says, for as long as any call to it keeps failing."""
        return next(iter(self._troubles.values()), None)

    def spawn(self, duty: Coroutine[Any, Any, None]) -> None:
        """Start work on the store that goes on in the background."""

        async def do() -> None:
            with or_die():
                await duty

        self._duties.add(task := asyncio.create_task(do()))
        task.add_done_callback(self._duties.discard)

    async def call(self, action: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """Try until the store answers."""
        call = partial(action, *arguments, **options)
        try:
            while True:
                try:
                    return await asyncio.wrap_future(self._threads.submit(call))
                except RefusedWrite:
                    raise
                except StoreError as error:
                    if not self._troubles:
                        logger.warning("Fetching pauses until the store works again. %s", error)
                    self._troubles[call] = str(error)
                    await asyncio.sleep(RETRY_SECONDS)
        finally:
            if self._troubles.pop(call, None) and not self._troubles:
                logger.warning("The store works again, and fetching goes on.")

    async def put(self, run_id: str, arrival: Arrival) -> None:
        self._waiting.append((run_id, arrival))
        self.unwritten.add(arrival.entry)
        self._waiting_bytes += len(arrival.outcome.body) if isinstance(arrival.outcome, Fetched) else 0
        if self._waiting_bytes > MAX_WAITING_BYTES or len(self._waiting) > MAX_WAITING_PAGES:
            await self.flush()

    async def flush(self) -> None:
        """Return when all that was put so far is stored."""
        async with self._writing:
            batch, self._waiting, self._waiting_bytes = self._waiting, [], 0
            if batch:
                await self.call(record, self.direct, [arrival for _, arrival in batch], private=self.private)
                self.unwritten -= {arrival.entry for _, arrival in batch}
                reply({"moved": sorted({run_id for run_id, _ in batch})})

    async def keep_writing(self) -> None:
        while True:
            await asyncio.sleep(WRITE_SECONDS)
            await self.flush()

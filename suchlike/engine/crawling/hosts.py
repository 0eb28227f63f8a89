"""Hosts that are shared through the store. A request is sent only under its host's lease."""

import asyncio
import time
from dataclasses import dataclass, replace

from crawler.hosts import HostRegistry
from suchlike import settings
from suchlike.engine.crawling.async_store import AsyncStore
from suchlike.store.fencing import LEASE_SECONDS, MARGIN_SECONDS
from suchlike.store.serialisation import digest

LOOK_SECONDS = 0.1
# A host is kept while its next request is due within this time.
SOON_SECONDS = 1.0
# After this long, a host that another process wants is handed over, and not asked for again at once.
TURN_SECONDS = 2.0
COURTESY_SECONDS = 3 * LOOK_SECONDS


@dataclass
class _Hold:
    taken: float
    safe_until: float
    is_wanted: bool = False
    is_ending: bool = False


class SharedRegistry(HostRegistry):
    def __init__(self, store: AsyncStore) -> None:
        super().__init__()
        self._store = store
        self._stored = store.direct.hosts
        self._delay = settings.host_delay()
        self._holds: dict[str, _Hold] = {}
        self.is_closing = False

    def may_send(self, name: str) -> bool:
        hold = self._holds.get(name)
        is_open = not (self.is_closing or self._store.trouble)
        return is_open and hold is not None and not hold.is_ending and time.time() < hold.safe_until

    async def claim(self, name: str) -> None:
        if not (name in self._holds or self.is_closing or self._store.trouble):
            now = time.time()
            if pace := await self._store.call(
                self._stored.take, name, self._store.holder, now + LEASE_SECONDS
            ):
                self.hosts[name].pace.learn(pace)
                self._holds[name] = _Hold(now, now + LEASE_SECONDS - MARGIN_SECONDS)
                self._store.spawn(self._keep(name, self._holds[name]))
                return
        await asyncio.sleep(LOOK_SECONDS)

    async def _keep(self, name: str, hold: _Hold) -> None:
        state, saved = self.hosts[name], (0.0, 0.0)
        pace = state.pace
        while state.transfers or not hold.is_ending:
            await asyncio.sleep(LOOK_SECONDS)
            if (asked := (pace.held_until, pace.crawl_delay)) != saved:
                # At once, so that what the host asked for outlives this process.
                saved = asked
                await self._store.call(self._stored.save_pace, name, self._store.holder, replace(pace))
            now = time.time()
            is_idle = not state.queue.locked() and now - pace.last_contact > SOON_SECONDS
            has_nothing_due = not state.transfers and (is_idle or pace.wait(self._delay) > SOON_SECONDS)
            hold.is_ending |= has_nothing_due or (hold.is_wanted and now - hold.taken > TURN_SECONDS)
        await self._store.call(self._stored.hand_back, name, self._store.holder, replace(pace))
        await asyncio.sleep(COURTESY_SECONDS * hold.is_wanted)
        del self._holds[name]

    async def renew(self) -> None:
        if holds := dict(self._holds):
            until = time.time() + LEASE_SECONDS
            kept = await self._store.call(self._stored.renew, self._store.holder, holds, until)
            for name, hold in holds.items():
                if name in kept:
                    hold.safe_until, hold.is_wanted = until - MARGIN_SECONDS, kept[name]
                else:
                    hold.is_ending = True

    async def hand_back_all(self) -> None:
        """For a process that is about to end. A host with a transfer under way is left for its supervisor."""
        for name in list(self._holds):
            if not self.hosts[name].transfers:
                await self._store.call(
                    self._stored.hand_back, name, self._store.holder, self.hosts[name].pace
                )

    async def robots(self, origin: str) -> tuple[bytes, float] | None:
        return await self._store.call(self._stored.robots, self._key(origin))

    async def keep_robots(self, origin: str, body: bytes, expires: float) -> None:
        await self._store.call(self._stored.keep_robots, self._key(origin), body, expires)

    def _key(self, origin: str) -> str:
        """What was read without the address guard must not reach a run that has it."""
        return digest(origin, str(self._store.private))

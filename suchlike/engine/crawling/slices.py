"""A slice: one turn at a slot. Its URLs are drawn a few at a time, fetched, and the slot is handed back."""

import asyncio
import time
from collections import Counter, deque
from contextlib import nullcontext
from functools import partial

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.items import Fetched, Missed, Target, Unchanged
from crawler.middlewares.causes import Cause, cause_of, fault_of
from crawler.middlewares.commons import commons_of
from crawler.middlewares.errands import Errand
from crawler.middlewares.meta import ERRAND, TICKET
from crawler.middlewares.retry import Postponed
from crawler.pace import Pace
from crawler.spiders.pages import outcome_of, request_for
from suchlike.engine.children import reply
from suchlike.engine.collect.arrivals import Arrival, held, reuse
from suchlike.engine.crawling.desk import Desk
from suchlike.engine.crawling.scripted import ScriptedPages
from suchlike.store.fencing import MARGIN_SECONDS
from suchlike.store.frontier import MAX_ATTEMPTS, FrontierEntry
from suchlike.store.slots import Slot

SLICE_SECONDS = 10.0
URLS_DRAWN = 32
# With a longer Crawl-delay, the slot waits in the store between its pages.
SHORT_DELAY = 2.0

_Try = tuple[FrontierEntry, Target, Request | None]


class Slice:
    """`one_suspect` lets through one at a time of the URLs that were in hand at two deaths."""

    def __init__(
        self, crawler: Crawler, desk: Desk, slot: Slot, one_suspect: asyncio.Lock, scripted: ScriptedPages
    ) -> None:
        self._scripted = scripted
        self._crawler, self._desk, self._one_suspect = crawler, desk, one_suspect
        self.slot = slot
        self.errand = Errand(slot.run, slot.failed_for)
        self.safe_until = slot.until - MARGIN_SECONDS
        self._pace: Pace = commons_of(crawler).hosts[slot.host].pace
        self._waiting: deque[_Try] = deque()
        self._postponed: deque[_Try] = deque()
        self._in_hand: set[str] = set()
        self._drawing = asyncio.Lock()
        self._is_drained = self._is_scattered = False
        self._counts: Counter[str] = Counter()

    async def work(self) -> None:
        width = 1 if self._pace.gap else self._crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        await asyncio.gather(*(self._fetch_in_turn() for _ in range(width)))
        await self._desk.flush()
        await self.hand_back()

    async def hand_back(self) -> None:
        desk, slot = self._desk, self.slot
        if await desk.call(desk.store.frontier.next_of, slot.run, slot.host, 1):
            due = max(time.time(), self._pace.last_contact + self._pace.gap - SHORT_DELAY / 2)
            await desk.call(desk.store.slots.hand_back, slot, due, self.errand.failed_for)
        else:
            await desk.call(desk.store.slots.close, slot)
        counts, self._counts = self._counts, Counter()
        reply({"moved": [slot.run], "slice": {"run": slot.run, "site": slot.host, "counts": counts}})

    def _is_over(self) -> bool:
        """Never while a site fails: only other pages can tell an outage from broken pages."""
        is_slow = self._counts.keys() - {"reused"} and self._pace.gap > SHORT_DELAY
        return bool(is_slow or time.time() - self.errand.began > SLICE_SECONDS) and not self.errand.is_failing

    async def _fetch_in_turn(self) -> None:
        while not self.errand.is_withdrawn and (attempt := await self._next()):
            entry, target, _ = attempt
            async with self._one_suspect if entry.attempts + 1 >= MAX_ATTEMPTS else nullcontext():
                outcome = await self._fetch(*attempt)
                if isinstance(outcome, Fetched | Unchanged) and entry.role != "sitemap":
                    outcome = await self._built(outcome)
                reply({"through": entry.id})
            if isinstance(outcome, Request):
                self._postponed.append((entry, target, outcome))
                continue
            # A failure may be of our own making if this process has stalled or is stopping.
            if not isinstance(outcome, Missed) or (
                time.time() < self.safe_until and not self.errand.is_withdrawn
            ):
                self._counts["failed" if isinstance(outcome, Missed) else "fetched"] += 1
                await self._desk.put(entry.run, Arrival(entry.id, time.time(), outcome))
            self._in_hand.remove(entry.id)

    async def _built(self, outcome: Fetched | Unchanged) -> Fetched | Unchanged | Missed:
        """The copy behind a 304 may be a shell too, if something other than this service stored it."""
        desk = self._desk
        page = (
            outcome
            if isinstance(outcome, Fetched)
            else await desk.call(held, desk.store, outcome.url, private=desk.private)
        )
        return (page and await self._scripted.built(page, self.errand)) or outcome

    async def _next(self) -> _Try | None:
        """Retries come last, so broken pages hold up no others."""
        async with self._drawing:
            if self.errand.is_failing and not self._is_scattered:
                # Broken pages are often neighbours, and a long run of them would pass for an outage.
                self._in_hand -= {entry.id for entry, _, _ in self._waiting}
                self._waiting.clear()
                self._is_scattered, self._is_drained = True, False
            while not (self._waiting or self._is_drained or self._is_over() or self.errand.is_withdrawn):
                await self._draw()
        if self._waiting and not self._is_over():
            return self._waiting.popleft()
        return self._postponed.popleft() if self._postponed else None

    async def _draw(self) -> None:
        desk, slot = self._desk, self.slot
        # Those that have arrived stay queued in the store until they are written.
        taken = self._in_hand | desk.unwritten
        limit = URLS_DRAWN + len(self._in_hand) + min(len(desk.unwritten), self._counts.total())
        draw = partial(desk.store.frontier.next_of, scattered=self._is_scattered)
        found = await desk.call(draw, slot.run, slot.host, limit)
        self._is_drained = len(found) < limit
        entries = [entry for entry in found if entry.id not in taken]
        targets = await desk.call(reuse, desk.store, entries, slot.fresh_after, private=desk.private)
        self._in_hand.update(entry.id for entry in targets)
        self._waiting.extend((entry, target, None) for entry, target in targets.items())
        if reused := len(entries) - len(targets):
            self._counts["reused"] += reused
            reply({"moved": [slot.run]})

    async def _fetch(
        self, entry: FrontierEntry, target: Target, retry: Request | None
    ) -> Fetched | Unchanged | Missed | Request:
        """The outcome, or else the request's next try."""
        if not entry.host:
            return Missed(target.url, fault_of(target.url).value)
        try:
            request = retry or request_for(target)
        except ValueError:
            return Missed(target.url, Cause.BAD_URL.value)
        request.meta.update({ERRAND: self.errand, TICKET: entry.id})
        try:
            return outcome_of(target, await self._crawler.engine.download_async(request))
        except Postponed as postponed:
            return postponed.retry
        except Exception as error:
            return Missed(target.url, cause_of(error).value)

"""Where the `pages` spider gets its URLs: a batch of one host's at a time."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable

from scrapy import Request
from scrapy.crawler import Crawler

from crawler.downloads import download
from crawler.groups import RequestGroup
from crawler.hosts import HostRegistry, registry_of
from crawler.items import Download, Target
from crawler.urls import host


class Batch(ABC):
    """Targets on one host, of which a few are under way at once, so that no host can fill the downloader."""

    def __init__(self, crawler: Crawler, name: str, group: RequestGroup) -> None:
        self.crawler, self.group = crawler, group
        self.pace = registry_of(crawler).hosts[name].pace
        # Those that were drawn from the front, and those from the end.
        self._waiting: tuple[deque[Target], deque[Target]] = deque(), deque()
        self._postponed: deque[tuple[Target, Request]] = deque()
        self._drawing = asyncio.Lock()

    @abstractmethod
    async def draw(self, *, from_end: bool) -> list[Target]:
        """Some that have not been drawn: the next ones, or the last ones backwards. None if all have been."""

    def is_over(self) -> bool:
        """Whether the rest must be left for a later batch."""
        return False

    async def fetch(self, target: Target, retry: Request | None) -> Download | Request:
        return await download(self.crawler, target, self.group, retry)

    async def crawl(self, emit: Callable[[Download], Awaitable[None]]) -> None:
        async def fetch_in_turn() -> None:
            result = None
            # Broken pages are often neighbours, and a long run of them would pass for an outage.
            while not self.group.is_withdrawn and (
                attempt := await self._next(from_end=isinstance(result, Request))
            ):
                if isinstance(result := await self.fetch(*attempt), Request):
                    self._postponed.append((attempt[0], result))
                else:
                    await emit(result)

        width = 1 if self.pace.gap else self.crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        await asyncio.gather(*(fetch_in_turn() for _ in range(width)))

    async def _next(self, *, from_end: bool) -> tuple[Target, Request | None] | None:
        """Retries come last, so broken pages hold up no others."""
        near, far = self._waiting[from_end], self._waiting[not from_end]
        async with self._drawing:
            if not (near or self.must_end()):
                near += await self.draw(from_end=from_end)
        if (near or far) and not self.must_end():
            return near.popleft() if near else far.pop(), None
        return self._postponed.popleft() if self._postponed else None

    def must_end(self) -> bool:
        """Never while a site fails: only other pages can tell an outage from broken pages."""
        return self.is_over() and not self.group.is_failing


class Frontier(ABC):
    def __init__(self, registry: HostRegistry) -> None:
        self.registry = registry

    @abstractmethod
    def batches(self, crawler: Crawler) -> AsyncIterator[Batch]:
        """They are crawled side by side. The crawl ends after the last."""


class ListFrontier(Frontier):
    """Given URLs, for a crawl that is alone."""

    def __init__(self, targets: Iterable[Target]) -> None:
        super().__init__(HostRegistry())
        self._of_host = defaultdict[str, list[Target]](list)
        for target in targets:
            self._of_host[host(target.url)].append(target)

    async def batches(self, crawler: Crawler) -> AsyncIterator[Batch]:
        for name, targets in self._of_host.items():
            yield _ListBatch(crawler, name, targets)


class _ListBatch(Batch):
    def __init__(self, crawler: Crawler, name: str, targets: list[Target]) -> None:
        super().__init__(crawler, name, RequestGroup())
        self._left = targets

    async def draw(self, *, from_end: bool) -> list[Target]:
        drawn, self._left = self._left, []
        return drawn[::-1] if from_end else drawn

"""What the middlewares know of hosts, and may share with other processes."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy.crawler import Crawler

from crawler.pace import Pace


@dataclass
class Host:
    pace: Pace = field(default_factory=Pace)
    transfers: int = 0
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    transfer_ended: asyncio.Event = field(default_factory=asyncio.Event)


class HostRegistry:
    """The hosts of a crawl that is alone. A frontier that shares them with other processes has a subclass."""

    def __init__(self) -> None:
        self.hosts: defaultdict[str, Host] = defaultdict(Host)

    def may_send(self, name: str) -> bool:
        return True

    async def claim(self, name: str) -> None:
        """Try for the right to send to the host, and bring its pace up to date. It is asked again if need
        be.
        """

    async def robots(self, origin: str) -> tuple[bytes, float] | None:
        """A robots.txt that was kept, and when it expires."""
        return None

    async def keep_robots(self, origin: str, body: bytes, expires: float) -> None:
        pass


def registry_of(crawler: Crawler) -> HostRegistry:
    return getattr(crawler.spider, "registry", None) or HostRegistry()

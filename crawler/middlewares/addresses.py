"""Keep the crawler out of the network that it runs in."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_network
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, NotConfigured

from crawler.causes import Cause, Refused
from crawler.middlewares.meta import TRUSTED_ORIGIN
from crawler.middlewares.resolver import Address, PinningResolver
from crawler.urls import host, origin

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Protocol assignments, most of which Python calls global before 3.11.10.
_IETF = ip_network("192.0.0.0/24")
# No dot, a suffix that is kept for local networks, or a number that some resolvers read as an address.
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(localhost|localdomain|local|internal|lan|corp|arpa|\d+|0x[\da-f]*)")


@lru_cache(maxsize=4096)
def is_public(address: Address) -> bool:
    """Whether the address is on the open internet. One that wraps an IPv4 address is judged by that."""
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if wrapped := address.ipv4_mapped or address.sixtofour:
            return is_public(wrapped)
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast and address not in _IETF


def looks_local(name: str) -> bool:
    return bool(_LOCAL_NAME.fullmatch(name))


class PublicAddressMiddleware:
    """Refuses a request if any address of its host is not public.

    Redirects and robots.txt are requests too. The verdict is the request's own, so neither a pinned
    name nor a pooled connection lets another request into a trusted origin.
    """

    def __init__(self, resolver: PinningResolver) -> None:
        self._resolver = resolver
        # Where only the proxy has DNS, each look-up may take seconds to fail.
        self._unresolved: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if crawler.settings.getbool("ALLOW_PRIVATE"):
            raise NotConfigured
        # Importing the reactor any earlier would install the wrong one.
        from twisted.internet import reactor

        running: Any = reactor
        resolver = PinningResolver()
        # Scrapy installs a resolver of its own just before the reactor runs.
        running.callWhenRunning(running.installNameResolver, resolver)
        return cls(resolver)

    async def process_request(self, request: Request) -> None:
        name = host(request.url)
        trusted = request.meta.get(TRUSTED_ORIGIN) == origin(request.url)
        if proxy := request.meta.get("proxy"):
            allowed = trusted or await self._may_go_to_proxy(name)
        else:
            allowed = all(map(is_public, await self._resolver.pin(name))) or trusted
        if not allowed:
            raise Refused(Cause.PRIVATE_ADDRESS)
        if proxy:
            try:
                await self._resolver.pin(host(proxy))
            except CannotResolveHostError as error:
                raise Refused(Cause.PROXY_DOWN) from error

    async def _may_go_to_proxy(self, name: str) -> bool:
        """A name that is unknown here is judged by its form, since the proxy may be the only way out."""
        if name not in self._unresolved:
            try:
                return all(map(is_public, await self._resolver.pin(name)))
            except CannotResolveHostError:
                self._unresolved.add(name)
        return not looks_local(name)

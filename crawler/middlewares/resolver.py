"""Name resolution that gives one answer per name, so that DNS cannot change between check and connection."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from scrapy.exceptions import CannotResolveHostError
from scrapy.resolver import HostResolution
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet import address
from twisted.internet.interfaces import IAddress, IHostnameResolver
from twisted.internet.threads import deferToThread
from zope.interface import implementer  # type: ignore[import-untyped]

Address = IPv4Address | IPv6Address


@implementer(IHostnameResolver)
class PinningResolver:
    """The reactor's resolver. It knows only the names that went through `pin`, so it fails closed."""

    def __init__(self) -> None:
        self._pinned: dict[str, list[Address]] = {}

    async def pin(self, name: str) -> list[Address]:
        """The addresses that every connection to `name` will use."""
        if name not in self._pinned:
            # Of two look-ups that overlap, the first to end stands: it may have been checked already.
            self._pinned.setdefault(name, await _look_up(name))
        return self._pinned[name]

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[type[IAddress]] | None = None,
        transportSemantics: str = "TCP",
    ) -> HostResolution:
        resolution = HostResolution(hostName)
        resolutionReceiver.resolutionBegan(resolution)
        for ip in self._pinned.get(_as_pinned(hostName), ()):
            kind = address.IPv4Address if ip.version == 4 else address.IPv6Address
            if addressTypes is None or kind in addressTypes:
                resolutionReceiver.addressResolved(kind("TCP", str(ip), portNumber))
        resolutionReceiver.resolutionComplete()
        return resolution


async def _look_up(name: str) -> list[Address]:
    try:
        return [ip_address(name)]
    except ValueError:
        pass
    try:
        found = await maybe_deferred_to_future(
            deferToThread(socket.getaddrinfo, name, None, type=socket.SOCK_STREAM)
        )
    except OSError as error:
        raise CannotResolveHostError(f"{name}: {error}") from error
    return [ip_address(endpoint[0]) for *_, endpoint in found]


def _as_pinned(name: str) -> str:
    """Undo Twisted's decoding of `xn--` labels. The idna codec would not: it turns ß into ss."""
    labels = name.lower().removesuffix(".").split(".")
    return ".".join(
        label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels
    )

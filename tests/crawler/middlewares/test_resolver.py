import asyncio
from dataclasses import dataclass, field

from twisted.internet.address import IPv4Address, IPv6Address

from crawler.middlewares.resolver import PinningResolver


@dataclass
class Answer:
    addresses: list[object] = field(default_factory=list)
    complete: bool = False

    def resolutionBegan(self, resolution: object) -> None:
        pass

    def addressResolved(self, address: object) -> None:
        self.addresses.append(address)

    def resolutionComplete(self) -> None:
        self.complete = True


def resolve(resolver: PinningResolver, name: str) -> Answer:
    answer = Answer()
    resolver.resolveHostName(answer, name, 80)
    return answer


def test_connections_get_only_addresses_that_were_pinned() -> None:
    resolver = PinningResolver()
    assert resolve(resolver, "127.0.0.1") == Answer([], complete=True)
    asyncio.run(resolver.pin("127.0.0.1"))
    asyncio.run(resolver.pin("::1"))
    assert resolve(resolver, "127.0.0.1") == Answer([IPv4Address("TCP", "127.0.0.1", 80)], complete=True)
    assert resolve(resolver, "::1") == Answer([IPv6Address("TCP", "::1", 80)], complete=True)

"""A limit on transfers that is shared out evenly."""

import asyncio
from collections import Counter, deque


class FairSemaphore:
    """A semaphore that gives each freed permit to the waiting owner who holds the fewest."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    async def acquire(self, owner: str) -> None:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        self._grant()
        await turn

    def release(self, owner: str) -> None:
        self._free += 1
        self._held -= Counter([owner])
        self._grant()

    def _grant(self) -> None:
        while self._free and self._waiting:
            owner = min(self._waiting, key=self._held.__getitem__)
            turns = self._waiting.pop(owner)
            turn = turns.popleft()
            if turns:
                self._waiting[owner] = turns
            if not turn.cancelled():
                self._free -= 1
                self._held[owner] += 1
                turn.set_result(None)

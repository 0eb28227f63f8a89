"""Scripts and data that a run's pages share."""

import time
from collections.abc import Hashable
from typing import NamedTuple

MAX_BYTES = 64 * 2**20
MAX_ANSWERS = 4096


class Relayed(NamedTuple):
    """`url` is where the redirects ended."""

    url: str
    status: int
    headers: dict[str, str]
    body: bytes


class KeptAnswers:
    """Forgets first what was used longest ago."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[float, Relayed]] = {}
        self._bytes = 0

    def get(self, key: Hashable) -> Relayed | None:
        if key not in self._kept:
            return None
        until, answer = self._kept[key] = self._kept.pop(key)
        return answer if time.monotonic() < until else None

    def keep(self, key: Hashable, answer: Relayed, seconds: float) -> None:
        if key in self._kept:
            self._forget(key)
        self._kept[key] = time.monotonic() + seconds, answer
        self._bytes += len(answer.body)
        while self._bytes > MAX_BYTES or len(self._kept) > MAX_ANSWERS:
            self._forget(next(iter(self._kept)))

    def _forget(self, key: Hashable) -> None:
        self._bytes -= len(self._kept.pop(key)[1].body)

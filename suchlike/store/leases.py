"""Leases: a name that one process holds at a time, and that frees itself when that process dies."""

import math
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from suchlike.store.database import Between, Database, OneOf, batched
from suchlike.store.fencing import LEASE_SECONDS, Fence, Lease
from suchlike.store.schema import LEASES

WAIT_SECONDS = 0.2


def new_holder() -> str:
    return secrets.token_hex(8)


class Leases:
    """`database` is not fenced: giving a lease back must work even when another was lost."""

    def __init__(self, database: Database, fence: Fence) -> None:
        self._database = database
        self._fence = fence

    @contextmanager
    def hold(self, names: Iterable[str], rest: float = 0.0) -> Iterator[set[str]]:
        """Take those of `names` that are free, and yield them. Afterwards each rests for `rest` seconds.

        Once any of them is lost, the block's writes raise `LeaseLost`.
        """
        self._fence.check()
        mine = {"holder": new_holder()}
        held: set[str] = set()
        lease = Lease(
            lambda until: len(held) <= self._database.update(LEASES, mine, {"until": until}),
            time.time() + LEASE_SECONDS,
        )
        try:
            with self._fence.under(lease):
                for batch in batched(names):
                    now = time.time()
                    taken = mine | {"until": now + LEASE_SECONDS, "pause": rest}
                    self._database.update(LEASES, {"id": OneOf(batch), "until": Between(below=now)}, taken)
                    self._database.write(LEASES, [{"id": name} | taken for name in batch], replace=False)
                held = {row["id"] for row in self._database.find(LEASES, mine, columns=())}
                yield held
        finally:
            self._database.delete(LEASES, mine | {"pause": 0.0})
            for (pause,) in self._database.tally(LEASES, mine, "pause"):
                released = {"holder": None, "until": time.time() + pause}
                self._database.update(LEASES, mine | {"pause": pause}, released)

    @contextmanager
    def wait_for(self, name: str, seconds: float = math.inf) -> Iterator[bool]:
        """Hold the name as soon as it is free. Yield False if that takes longer than `seconds`."""
        began = time.monotonic()
        while True:
            with self.hold([name]) as held:
                if held or time.monotonic() - began > seconds:
                    yield bool(held)
                    return
            time.sleep(min(WAIT_SECONDS, seconds / 20))

    def resting(self, prefix: str, beyond: float) -> set[str]:
        """The names with this prefix that will not be free within `beyond` seconds."""
        where = {"id": Between(prefix, prefix + "\uffff"), "until": Between(above=time.time() + beyond)}
        return {row["id"] for row in self._database.find(LEASES, where, columns=())}

    def forget_lapsed(self) -> None:
        """Drop leases that lapsed so long ago that no stalled holder will renew them."""
        self._database.delete(LEASES, {"until": Between(below=time.time() - 24 * 3600)})

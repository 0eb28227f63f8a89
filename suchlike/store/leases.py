"""Leases: a name that one process holds at a time, and that frees itself when that process dies."""

import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from suchlike.errors import StoreError
from suchlike.store.database import Between, Database, OneOf, batched
from suchlike.store.schema import LEASES

# A holder that misses five renewals is taken for dead.
LEASE_SECONDS = 15.0
RENEW_SECONDS = 3.0


def new_holder() -> str:
    return secrets.token_hex(8)


@contextmanager
def renewing(renew: Callable[[], object]) -> Iterator[None]:
    """Call `renew` at intervals, in a thread, for as long as the block runs."""
    ended = threading.Event()

    def keep_renewing() -> None:
        while not ended.wait(RENEW_SECONDS):
            with suppress(StoreError):
                renew()

    thread = threading.Thread(target=keep_renewing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


class Leases:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def hold(self, names: Iterable[str], rest: float = 0.0) -> Iterator[set[str]]:
        """Take those of `names` that are free, and yield them. Afterwards each rests for `rest` seconds."""
        mine = {"holder": new_holder()}
        try:
            with renewing(
                lambda: self._database.update(LEASES, mine, {"until": time.time() + LEASE_SECONDS})
            ):
                for batch in batched(names):
                    now = time.time()
                    taken = mine | {"until": now + LEASE_SECONDS, "pause": rest}
                    self._database.update(LEASES, {"id": OneOf(batch), "until": Between(below=now)}, taken)
                    self._database.write(LEASES, [{"id": name} | taken for name in batch], replace=False)
                yield {row["id"] for row in self._database.find(LEASES, mine, columns=())}
        finally:
            self._database.delete(LEASES, mine | {"pause": 0.0})
            for (pause,) in self._database.tally(LEASES, mine, "pause"):
                released = {"holder": None, "until": time.time() + pause}
                self._database.update(LEASES, mine | {"pause": pause}, released)

    def lengthen_rests(self, seconds: Iterable[tuple[str, float]]) -> None:
        """Make these held names rest at least so long once they are released."""
        self._database.update_each(
            LEASES, [({"id": name, "pause": Between(below=s)}, {"pause": s}) for name, s in seconds]
        )

    def resting(self, prefix: str, beyond: float) -> set[str]:
        """The names with this prefix that will not be free within `beyond` seconds."""
        where = {"id": Between(prefix, prefix + "\uffff"), "until": Between(above=time.time() + beyond)}
        return {row["id"] for row in self._database.find(LEASES, where, columns=())}

    def forget_lapsed(self) -> None:
        """Drop leases that lapsed so long ago that no stalled holder will renew them."""
        self._database.delete(LEASES, {"until": Between(below=time.time() - 24 * 3600)})

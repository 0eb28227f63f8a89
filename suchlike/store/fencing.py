"""Keeping a process that has lost its lease from writing.

Two things do that. Each write first checks the leases that its thread holds. A process can still stall
between the check and the write, so what is overwritten in place (answers, findings, the catalogue) also
carries an *epoch*, and the database itself keeps an earlier epoch from replacing a later one.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from suchlike import settings
from suchlike.errors import LeaseLost, StoreError

# A holder that misses five renewals is taken for dead.
LEASE_SECONDS = settings.lease_seconds()
RENEW_SECONDS = LEASE_SECONDS / 5
# A holder stops relying on its lease this much early, for clocks that differ and writes on their way.
MARGIN_SECONDS = LEASE_SECONDS * 2 / 15


class Lease:
    """A holder's own view of its lease. `extend` stores a new end, and says if the lease was still held."""

    def __init__(self, extend: Callable[[float], bool], until: float) -> None:
        self._extend = extend
        self.safe_until = until - MARGIN_SECONDS
        self.is_lost = False

    def renew(self) -> None:
        until = time.time() + LEASE_SECONDS
        if not self.is_lost and self._extend(until):
            self.safe_until = until - MARGIN_SECONDS
        else:
            self.is_lost = True

    def check(self) -> None:
        if time.time() > self.safe_until:
            self.renew()
        if self.is_lost:
            raise LeaseLost("The work was cancelled, or another process has taken it over.")


class Fence(threading.local):
    """The leases under which the present thread works."""

    def __init__(self) -> None:
        self.leases: list[Lease] = []

    def check(self) -> None:
        for lease in self.leases:
            lease.check()

    @contextmanager
    def under(self, lease: Lease) -> Iterator[None]:
        """Keep the lease alive, and make the block's writes depend on it."""
        self.leases.append(lease)
        try:
            with repeating(lease.renew):
                yield
        finally:
            self.leases.remove(lease)


@contextmanager
def repeating(action: Callable[[], object]) -> Iterator[None]:
    """Call `action` as often as leases are renewed, in a thread, for as long as the block runs."""
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(RENEW_SECONDS):
            with suppress(StoreError):
                action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()

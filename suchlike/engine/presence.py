"""Long-running processes: they hold a lease while they live, and outlast a store or broker that is down."""

import logging
import threading
from collections.abc import Callable, Sequence

from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.leases import new_holder

TICK_SECONDS = 2.0

logger = logging.getLogger("suchlike")


def live(store: Store, role: str) -> int:
    """How many processes have this role, such as a queue's name or "beat"."""
    return len(store.leases.resting(f"live/{role}/", 0))


def serve(store: Store, roles: Sequence[str], tick: Callable[[], object], stopped: threading.Event) -> None:
    """Be known in these roles, and call `tick` every few seconds until `stopped` is set."""
    while not stopped.is_set():
        try:
            with store.leases.hold([f"live/{role}/{new_holder()}" for role in roles]):
                while not stopped.is_set():
                    store.fence.check()
                    _try(tick)
                    stopped.wait(TICK_SECONDS)
        except SuchlikeError as error:
            logger.warning("%s", error)
            stopped.wait(TICK_SECONDS)


def serve_in_thread(store: Store, role: str, tick: Callable[[], object], stopped: threading.Event) -> None:
    threading.Thread(target=serve, args=(store, [role], tick, stopped), daemon=True).start()


def _try(tick: Callable[[], object]) -> None:
    try:
        tick()
    except SuchlikeError as error:
        logger.warning("%s", error)
    except Exception:
        logger.exception("Housekeeping failed, and will be tried again")

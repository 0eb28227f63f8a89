"""Without a cluster there is no beat, so the server keeps the concepts' schedules."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from suchlike.errors import BusyError, SuchlikeError
from suchlike.jobs.concepts.sending import send_owed
from suchlike.store import Store
from suchlike.web.drivers import Drivers

TICK_SECONDS, SENDING_SECONDS = 1.0, 15.0
# A concept that is still due after its try is held by another process, or cannot start.
RETRY_SECONDS = 60.0

logger = logging.getLogger("suchlike")


@contextmanager
def keeping_time(store: Store, drivers: Drivers) -> Iterator[None]:
    stopped = threading.Event()
    tried: dict[str, tuple[float | None, float]] = {}

    def start_due() -> None:
        for concept in store.concepts.due(now := time.time()):
            due, when = tried.get(concept.id, (None, 0.0))
            with suppress(BusyError):
                if (due != concept.due or now - when > RETRY_SECONDS) and drivers.start_due(concept):
                    tried[concept.id] = concept.due, now

    def repeat(duty: Callable[[], object], seconds: float) -> None:
        while not stopped.wait(seconds):
            try:
                duty()
            except SuchlikeError as error:
                logger.warning("The schedules wait. %s", error)
            except Exception:
                logger.exception("Keeping the schedules failed")

    # A slow webhook must not hold up a run.
    for duty in ((start_due, TICK_SECONDS), (lambda: send_owed(store), SENDING_SECONDS)):
        threading.Thread(target=repeat, args=duty, daemon=True).start()
    try:
        yield
    finally:
        stopped.set()

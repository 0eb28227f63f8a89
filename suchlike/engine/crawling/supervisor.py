"""Starts the crawl service when there is work, replaces it if it dies, and stops it when long idle."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from suchlike.engine.crawl_process import CrawlProcess, last_words
from suchlike.engine.crawling.service import serve
from suchlike.errors import StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import CRASHED, MAX_ATTEMPTS, failure
from suchlike.store.leases import new_holder

IDLE_SECONDS = 300.0

logger = logging.getLogger(__name__)


class Supervisor:
    """A process has one resolver, so runs that allow private addresses have a child of their own.

    `moved` is called, in another thread, with a run that has new pages and the counts of any batch that
    ended.
    """

    def __init__(
        self, store: Store, run_id: str | None, moved: Callable[[str, Counter[str]], object], *, private: bool
    ) -> None:
        self._store, self._run_id, self._moved, self._private = store, run_id, moved, private
        self._process: CrawlProcess | None = None
        self._listener: threading.Thread | None = None
        self._last_heard = 0.0
        # The last words of each child that died with no URL to blame, since a page was last stored.
        self._deaths: list[str] = []

    def tend(self, run_ids: list[str]) -> None:
        """Raises if children keep dying for no URL's fault. The next call tries again."""
        if self._listener and self._listener.is_alive():
            if time.monotonic() - self._last_heard > IDLE_SECONDS:
                self.stop()
        elif len(self._deaths) >= MAX_ATTEMPTS:
            said, self._deaths = self._deaths[-1], []
            raise SuchlikeError(f"The crawl process ended early: {last_words(said)}")
        elif any(self._store.slots.free(run_id, 1, private=int(self._private)) for run_id in run_ids):
            holder, self._last_heard = new_holder(), time.monotonic()
            self._process = CrawlProcess(
                partial(serve, self._store.url, self._run_id, holder, self._private), self._log
            )
            self._listener = threading.Thread(target=self._listen, args=(self._process, holder), daemon=True)
            self._listener.start()

    def stop(self) -> None:
        """Return when the child has handed its work back and ended."""
        if self._process and self._listener:
            self._process.child.terminate()
            self._process.child.wait()
            self._listener.join(5)

    def _listen(self, process: CrawlProcess, holder: str) -> None:
        reading: set[str] = set()
        for news in process.news():
            self._last_heard = time.monotonic()
            if entry := news.get("reading"):
                reading.add(entry)
            reading.discard(news.get("through"))
            self._pass_on(news)
        is_orderly, said = process.child.wait(), process.end()
        # If the store is away, the leases lapse by themselves.
        with suppress(StoreError):
            if not is_orderly:
                self._log(__name__, logging.ERROR, f"The crawl process died. {said}")
                self._deaths += [] if reading else [said]
                self._blame(sorted(reading))
            self._store.hosts.release(holder)
            self._store.slots.release(holder)

    def _pass_on(self, news: dict[str, Any]) -> None:
        counts: Counter[str] = Counter()
        if ended := news.get("batch"):
            counts.update(ended["counts"])
            logger.info("%s: %s", ended["host"], in_words(counts), extra={"run": ended["run"]})
        for run_id in news.get("moved", ()):
            self._deaths = []
            self._moved(run_id, counts)

    def _log(self, name: str, level: int, message: str, run_id: str | None = None) -> None:
        """A command's user is told of the store's trouble. The rest ends up in the run's summary."""
        if self._run_id and not name.endswith(".async_store"):
            level = logging.INFO
        logging.getLogger(name).log(level, "%s", message, extra={"run": run_id or self._run_id})

    def _blame(self, ids: list[str]) -> None:
        changes = {
            entry.id: failure(CRASHED) | {"attempts": 0}
            if entry.attempts + 1 >= MAX_ATTEMPTS
            else {"attempts": entry.attempts + 1}
            for entry in self._store.frontier.get(ids)
        }
        self._store.frontier.change("queued", changes)


def in_words(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[what]} {what}" for what in ("fetched", "reused", "failed"))

"""Keeping a crawl child: started when there is work, replaced if it dies, and stopped when long idle."""

import logging
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from suchlike.engine.children import Child
from suchlike.engine.crawling.child import serve
from suchlike.errors import StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.frontier import CRASHED, MAX_ATTEMPTS, failure
from suchlike.store.leases import new_holder

IDLE_SECONDS = 300.0

logger = logging.getLogger(__name__)


class Keeper:
    """A process has one resolver, so runs that allow private addresses have a child of their own.

    `moved` is called, in another thread, with a run that has new pages and the counts of any slice that
    ended.
    """

    def __init__(
        self, store: Store, run_id: str | None, moved: Callable[[str, Counter[str]], object], *, private: bool
    ) -> None:
        self._store, self._run_id, self._moved, self._private = store, run_id, moved, private
        self._child: Child | None = None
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
            last_words, self._deaths = self._deaths[-1], []
            raise SuchlikeError(f"The crawl process ended early: {last_words[:300] or 'it was killed'}")
        elif any(self._store.slots.free(run_id, 1, private=int(self._private)) for run_id in run_ids):
            errors, holder = tempfile.TemporaryFile(), new_holder()  # noqa: SIM115 (the listener closes it)
            self._child, self._last_heard = Child(serve, errors), time.monotonic()
            self._child.send(
                {"store": self._store.url, "run": self._run_id, "holder": holder, "private": self._private}
            )
            self._listener = threading.Thread(
                target=self._listen, args=(self._child, holder, errors), daemon=True
            )
            self._listener.start()

    def stop(self) -> None:
        """Return when the child has handed its work back and ended."""
        if self._child and self._listener:
            self._child.terminate()
            self._child.wait()
            self._listener.join(5)

    def _listen(self, child: Child, holder: str, errors: IO[bytes]) -> None:
        reading: set[str] = set()
        while news := child.receive():
            self._last_heard = time.monotonic()
            if entry := news.get("reading"):
                reading.add(entry)
            reading.discard(news.get("through"))
            self._pass_on(news)
        is_orderly = child.wait()
        child.close()
        with errors:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip()
        # If the store is away, the leases lapse by themselves.
        with suppress(StoreError):
            if not is_orderly:
                self._log(logger, logging.ERROR, f"The crawl process died. {said}")
                self._deaths += [] if reading else [said.rpartition("\n")[2]]
                self._blame(sorted(reading))
            self._store.hosts.release(holder)
            self._store.slots.release(holder)

    def _pass_on(self, news: dict[str, Any]) -> None:
        counts: Counter[str] = Counter()
        if "log" in news:
            name, level, message, about = news["log"]
            self._log(logging.getLogger(name), level, message, about)
        if ended := news.get("slice"):
            counts.update(ended["counts"])
            logger.info("%s: %s", ended["site"], in_words(counts), extra={"run": ended["run"]})
        for run_id in news.get("moved", ()):
            self._deaths = []
            self._moved(run_id, counts)

    def _log(self, log: logging.Logger, level: int, message: str, run_id: str | None = None) -> None:
        """A command's user is told of the store's trouble. The rest ends up in the run's summary."""
        if self._run_id and not log.name.endswith(".desk"):
            level = logging.INFO
        log.log(level, "%s", message, extra={"run": run_id or self._run_id})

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

"""The one way to run Scrapy: a child process with one spider, which reports to its parent.

Importing this does not import Scrapy.
"""

import logging
import os
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from suchlike.engine.children import Child, reply
from suchlike.errors import LeaseLost, SuchlikeError
from suchlike.store.fencing import LEASE_SECONDS, Fence, repeating

WATCH_SECONDS = 0.1

# Takes a record's logger, level and message, and its run if that is known.
Log = Callable[[str, int, str, str | None], None]


class CrawlProcess:
    """In the child, `main` gets the parent's orders and calls `crawl_here`."""

    def __init__(self, main: Callable[[Iterator[Any]], None], log: Log | None) -> None:
        self._errors, self._log = tempfile.TemporaryFile(), log  # noqa: SIM115 (`end` closes it)
        self.child = Child(main, self._errors)

    def news(self) -> Iterator[dict[str, Any]]:
        """Until the child ends."""
        while news := self.child.receive():
            if "log" not in news:
                yield news
            elif self._log:
                self._log(*news["log"])

    def end(self) -> str:
        """Kill the child if it lives, and return what it wrote to stderr."""
        self.child.close()
        with self._errors as errors:
            errors.seek(0)
            return errors.read().decode(errors="replace").strip()


def last_words(said: str) -> str:
    return said.rpartition("\n")[2][:300] or "it was killed"


class LogToParent(logging.Handler):
    """Scrapy's messages name a request, and `runs` may have the run of each one that is being answered."""

    def __init__(self) -> None:
        super().__init__()
        self.runs: WeakKeyDictionary[object, str] = WeakKeyDictionary()

    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record)
        run_id = next((run_id for request, run_id in self.runs.items() if str(request) in message), None)
        reply({"log": [record.name, record.levelno, message, run_id]})


def crawl_here(spider: str, log: LogToParent, settings: Mapping[str, object], **arguments: object) -> None:
    # Until the spider starts there is nothing to hand back, and the reactor would swallow an exception.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    from crawler.launch import crawl

    # Scrapy opens its loggers to all levels, so every download would make records that nobody reads.
    logging.disable(logging.INFO)
    logging.getLogger().addHandler(log)
    crawl(spider, {"LOG_ENABLED": False, "DOWNLOADER_STATS": False, **settings}, **arguments)


def items_of(
    spider: str,
    arguments: Mapping[str, object],
    *,
    private: bool,
    fence: Fence,
    log: Log | None = None,
    is_wanted: Callable[[], bool] = lambda: True,
) -> Iterator[dict[str, Any]]:
    """Run a spider to its end. It goes on only while this process tells it that the `fence`'s leases hold, so
    it also stops if this process stalls. Without a `log`, nothing that the child says is passed on.
    """
    leases = list(fence.leases)

    def safe_until() -> float:
        ends = (0.0 if lease.is_lost else lease.safe_until for lease in leases)
        return min(ends, default=time.time() + LEASE_SECONDS)

    process = CrawlProcess(partial(_crawl_under_leases, spider, arguments, private), log)
    try:
        process.child.send(safe_until())
        with repeating(lambda: process.child.send(safe_until() if is_wanted() else 0.0)):
            for news in process.news():
                if "finished" in news:
                    return
                yield news["item"]
        was_stopped = process.child.wait()
    finally:
        said = process.end()
    if was_stopped:
        raise LeaseLost(f"The {spider} process was stopped or cancelled, or could not renew its leases.")
    raise SuchlikeError(f"The {spider} process ended early: {last_words(said if log else '')}")


class _ItemsToParent:
    def process_item(self, item: object) -> object:
        reply({"item": item})
        return item


def _crawl_under_leases(
    spider: str, arguments: Mapping[str, object], private: bool, ends: Iterator[float]
) -> None:
    until = next(ends)

    def listen() -> None:
        nonlocal until
        for until in ends:  # noqa: B007
            pass

    def stop_at_the_end() -> None:
        while time.time() < until:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    for duty in (listen, stop_at_the_end):
        threading.Thread(target=duty, daemon=True).start()
    crawl_here(
        spider, LogToParent(), {"ALLOW_PRIVATE": private, "ITEM_PIPELINES": {_ItemsToParent: 1}}, **arguments
    )
    reply({"finished": True})
    os._exit(0)

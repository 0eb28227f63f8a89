"""Seeing runs through without holding up the pages: on the cluster, or else each in a child process."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from extractor.messages import _
from suchlike.engine import runners
from suchlike.engine.children import Child
from suchlike.engine.presence import serve_in_thread
from suchlike.errors import BusyError, SuchlikeError
from suchlike.jobs.concepts.schedule import keep_time
from suchlike.jobs.concepts.sending import send_after, send_owed
from suchlike.jobs.registry import job_named
from suchlike.store import Store
from suchlike.store.runs import Run

# Each uses every core while it mines.
MAX_RUNS = 4


class Drivers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._children: dict[str, Child] = {}
        self._lock = threading.RLock()

    def has(self, run_id: str) -> bool:
        return run_id in self._live()

    @contextmanager
    def room(self) -> Iterator[None]:
        """Hold a place for one more run."""
        with self._lock:
            if not self._has_room():
                raise BusyError(_("{most} runs are under way. Wait for one, or cancel one.", most=MAX_RUNS))
            yield

    def start(self, run_id: str) -> None:
        if runners.launch(self._store, self._store.runs.get(run_id)):
            return
        with self._lock:
            self.end(run_id)
            child = self._children[run_id] = Child(_drive)
            child.send({"store": self._store.url, "run": run_id})

    @contextmanager
    def keeping_time(self) -> Iterator[None]:
        """Without a cluster there is no beat, so the server starts the concepts that are due."""
        store, stopped = self._store, threading.Event()

        def start(run: Run) -> None:
            if not self.has(run.id):
                self.start(run.id)

        arguments = store, "schedule", start, stopped, self._has_room
        threading.Thread(target=keep_time, args=arguments, daemon=True).start()
        # A slow webhook must not hold up a run.
        serve_in_thread(store, "send", lambda: send_owed(store), stopped)
        try:
            yield
        finally:
            stopped.set()

    def _has_room(self) -> bool:
        return len(self._live()) < MAX_RUNS

    def end(self, run_id: str) -> None:
        """The child of a run that has just ended may still be closing. It hands its leases back."""
        with self._lock:
            if old := self._children.pop(run_id, None):
                old.terminate()
                old.wait()
                old.close()

    def _live(self) -> dict[str, Child]:
        with self._lock:
            for run_id in [run_id for run_id, child in self._children.items() if not child.is_alive()]:
                self._children.pop(run_id).close()
            return dict(self._children)


def _drive(orders: Iterator[Any]) -> None:
    order = next(orders)
    # A run that fails says why in the store.
    with suppress(SuchlikeError), Store(order["store"]) as store:
        run = store.runs.get(order["run"])
        send_after(store, job_named(run.job).finish(store, run))
    # The thread that watches stdin would hold up an ordinary exit.
    os._exit(0)

"""Following links. They wait until all pages in hand are mined, so that arrival order decides nothing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from suchlike.engine.collect.targets import OVER_BUDGET, budget_left, queued
from suchlike.engine.sources import DEFAULT_FOLLOW_BUDGET, Sources
from suchlike.store import Store
from suchlike.store.database import BATCH
from suchlike.store.links import Link, place_of
from suchlike.store.notes import Notes
from suchlike.store.runs import Run

# So many of a wave's links beyond the budget are kept, to show that pages went unread, and on which hosts.
SURPLUS = 1000


class Finds:
    """Adds the links of some pages to those that wait, of which only the best are kept."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run = store, run
        self._budget = _budget(run)
        self._unpruned = self._keep = 0
        self._worst: str | None = None

    def add(self, links: list[Link]) -> None:
        run_id = self._run.id
        if not links:
            return
        self._keep = _room(self._store, run_id, self._budget, links[0].depth) + SURPLUS
        good = {link.url: link for link in links if not self._worst or place_of(run_id, link) < self._worst}
        new = [good[url] for url in self._store.frontier.unknown(run_id, list(good))]
        self._store.links.add(run_id, sorted(new, key=lambda link: place_of(run_id, link))[: self._keep])
        self._unpruned += len(new)
        if self._unpruned > self._keep:
            self.prune()

    def prune(self) -> None:
        if self._unpruned:
            self._worst, self._unpruned = self._store.links.prune(self._run.id, self._keep), 0


def admit(store: Store, run: Run) -> None:
    """Begin the next wave: the best of the waiting links are queued, as far as the budget goes."""
    room, surplus = max(0, budget_left(store, run.id, _budget(run))), SURPLUS
    while surplus and (links := store.links.best(run.id, BATCH)):
        unknown = set(store.frontier.unknown(run.id, [link.url for link in links]))
        items = [queued(run.id, link) for link in links if link.url in unknown]
        fitting, over = items[:room], items[room : room + surplus]
        store.frontier.add([*fitting, *(replace(item, state="failed", cause=OVER_BUDGET) for item in over)])
        store.links.remove(run.id, links)
        room, surplus = room - len(fitting), surplus - len(over)
    store.links.clear(run.id)


def note_leads(store: Store, run_id: str, item_id: str, leads: object) -> None:
    """Keep what a page says of where to go, for the job's `steer`."""
    _leads(store, run_id).write(
        int.from_bytes(item_id.rpartition("/")[2].encode()), {"leads": [(item_id, leads)]}
    )


def noted_leads(store: Store, run_id: str) -> Iterator[Any]:
    """Pairs of a page's id and its leads."""
    return _leads(store, run_id).read("leads")


def _leads(store: Store, run_id: str) -> Notes:
    # The key sorts after those of gatherings, which clear all before them.
    return Notes(store.database, run_id, f"{run_id}~")


def _budget(run: Run) -> int:
    return Sources.of(run).budget or DEFAULT_FOLLOW_BUDGET


@lru_cache(maxsize=64)
def _room(store: Store, run_id: str, budget: int, depth: int) -> int:
    """Counted once for each depth. It only ever shrinks, so an old count loses no link."""
    return max(0, budget_left(store, run_id, budget))

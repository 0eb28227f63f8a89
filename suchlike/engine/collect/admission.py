"""Links on their way into the frontier.

They wait until all pages in hand are mined, so that arrival order decides nothing.
"""

from dataclasses import replace
from functools import lru_cache

from suchlike.engine.collect.targets import OVER_BUDGET, budget_left, queued
from suchlike.engine.sources import DEFAULT_FOLLOW_BUDGET, Sources
from suchlike.store import Store
from suchlike.store.database import BATCH
from suchlike.store.links import Link, place_of
from suchlike.store.runs import Run

# So many links beyond the budget are kept, to show that pages went unread, and on which hosts.
SURPLUS = 1000


class LinkCollector:
    """Adds the links of some pages to those that wait, of which only the best are kept."""

    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run = store, run
        self._budget = Sources.of(run).budget or DEFAULT_FOLLOW_BUDGET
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
    """Queue the best of the waiting links, as far as the budget goes."""
    budget = Sources.of(run).budget
    room, surplus = max(0, budget_left(store, run.id, budget)) if budget else DEFAULT_FOLLOW_BUDGET, SURPLUS
    while surplus and (links := store.links.best(run.id, BATCH)):
        unknown = set(store.frontier.unknown(run.id, [link.url for link in links]))
        entries = [queued(run, link) for link in links if link.url in unknown]
        fitting, over = entries[:room], entries[room : room + surplus]
        store.frontier.add([*fitting, *(replace(entry, state="failed", cause=OVER_BUDGET) for entry in over)])
        store.links.remove(run.id, links)
        room, surplus = room - len(fitting), surplus - len(over)
    store.links.clear(run.id)


@lru_cache(maxsize=64)
def _room(store: Store, run_id: str, budget: int, depth: int) -> int:
    """Counted once for each depth. It only ever shrinks, so an old count loses no link."""
    return max(0, budget_left(store, run_id, budget))

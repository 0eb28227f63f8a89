"""The URLs that a run is to download."""

from collections.abc import Iterable

from crawler.urls import host
from suchlike.store import Store
from suchlike.store.database import Between
from suchlike.store.frontier import FrontierEntry, entry_id, failure
from suchlike.store.links import Link
from suchlike.store.runs import Run

OVER_BUDGET = "over the page budget"


def add_urls(store: Store, run: Run, urls: Iterable[str]) -> None:
    store.frontier.add(queued(run, Link(url, "start")) for url in urls)


def queued(run: Run, link: Link) -> FrontierEntry:
    id_, round_ = entry_id(run.id, link.url), max(1, run.round)
    return FrontierEntry(
        id_, run.id, link.url, host(link.url), "queued", link.role, round_, link.depth, link.priority
    )


def budget_left(store: Store, run_id: str, budget: int) -> int:
    """The budget, less every URL that has been taken on. Files are free."""
    taken = store.frontier.count(run_id) - store.frontier.count(run_id, origin="file")
    return budget - taken + store.frontier.count(run_id, state="failed", cause=OVER_BUDGET)


def enforce_budget(store: Store, run_id: str, budget: int) -> None:
    """Drop the queued URLs that do not fit, by id, so that the same ones go whoever found them first."""
    if (left := budget_left(store, run_id, budget)) < 0:
        room = max(0, store.frontier.count(run_id, state="queued") + left)
        kept = store.frontier.ids(run_id, "queued", room) if room else [""]
        store.frontier.change_all(
            run_id, {"state": "queued", "id": Between(above=kept[-1])}, failure(OVER_BUDGET)
        )

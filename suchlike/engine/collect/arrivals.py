"""How queued URLs become stored pages: by reuse, or by what the crawler brings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from crawler.items import Download, Fetched, Missed, Target, Unchanged
from suchlike.errors import RefusedWrite
from suchlike.store import Store
from suchlike.store.database import Row
from suchlike.store.frontier import REFUSED, FrontierEntry, arrival, failure
from suchlike.store.pages import StoredPage


class Arrival(NamedTuple):
    """`entry` is the id of the run's page, if a run asked for it."""

    entry: str | None
    seen: float
    outcome: Download


def reuse(
    store: Store, entries: Sequence[FrontierEntry], fresh_after: float, *, private: bool
) -> dict[FrontierEntry, Target]:
    """Give entries their fresh copies. The rest are returned, each with what to ask its server."""
    copies = store.pages.copies([entry.source for entry in entries], private=private)
    reused, targets = {}, {}
    for entry in entries:
        copy = copies.get(entry.source)
        if copy and copy.checked > fresh_after:
            reused[entry.id] = arrival(copy.id, "reused", copy.checked)
            continue
        target = Target(entry.source, html_only=entry.role != "sitemap", ticket=entry.id)
        if copy:
            etag, modified = copy.headers.get("etag"), copy.headers.get("last-modified")
            target = replace(target, etag=etag, last_modified=modified, final_url=copy.final_url)
        targets[entry] = target
    store.frontier.change("queued", reused)
    return targets


def held(store: Store, url: str, *, private: bool) -> Fetched | None:
    """The copy that a 304 for the URL vouches for."""
    copy = store.pages.copies([url], private=private).get(url)
    page = next(store.pages.each([copy.id])) if copy else None
    return Fetched(url, page.final_url, page.headers, page.body) if page else None


def failure_for_now(store: Store, entry: FrontierEntry, cause: str) -> Row:
    """The change that fails a page which did arrive. A download is not reused, and resuming asks for it."""
    if entry.origin == "file":
        return failure(cause) | {"final": None}
    store.pages.discard(entry.page)
    return failure(cause) | {"final": None, "origin": None}


def record(store: Store, arrivals: Sequence[Arrival], *, private: bool) -> None:
    """What the store will never take fails alone."""
    try:
        _write(store, arrivals, private)
    except RefusedWrite:
        for one in arrivals:
            try:
                _write(store, [one], private)
            except RefusedWrite:
                _write(store, [one._replace(outcome=Missed(one.outcome.url, REFUSED))], private)


def _write(store: Store, arrivals: Sequence[Arrival], private: bool) -> None:
    outcomes = [one.outcome for one in arrivals]
    pages = [StoredPage(o.url, o.final_url, o.headers, o.body) for o in outcomes if isinstance(o, Fetched)]
    page_ids = iter(store.pages.save(pages, downloaded=True, private=private))
    copies = {}
    if unchanged := [outcome.url for outcome in outcomes if isinstance(outcome, Unchanged)]:
        copies = store.pages.copies(unchanged, private=private)
        store.pages.confirm([copy.id for copy in copies.values()])
    changes: dict[str | None, Row] = {}
    for entry, seen, outcome in arrivals:
        if isinstance(outcome, Missed):
            changes[entry] = failure(outcome.cause) | {"seen": seen}
        elif isinstance(outcome, Fetched):
            page_id = next(page_ids)
            changes[entry] = arrival(page_id, "fetched", seen) if page_id else failure("too large")
        elif copy := copies.get(outcome.url):
            changes[entry] = arrival(copy.id, "reused", seen)
    store.frontier.change("queued", {entry: row for entry, row in changes.items() if entry})

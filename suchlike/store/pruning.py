"""Freeing the space of old runs, and of the pages that no remaining run uses."""

import time
from collections import Counter

from suchlike.store import Store
from suchlike.store.database import Between, OneOf, batched
from suchlike.store.runs import Run
from suchlike.store.schema import FRONTIER, PAGES

# A page is stored a moment before its entry points at it, so a new page may only look unused.
SETTLING_SECONDS = 60.0


def old_runs(store: Store, before: float, keep: int) -> list[Run]:
    """Runs that ended before this time, but for each concept's newest `keep` answers and what it owes."""
    answers: Counter[str | None] = Counter()
    old = []
    for run in store.runs.newest():
        answers[run.concept] += run.state == "done"
        kept = run.concept and run.state == "done" and answers[run.concept] <= keep
        if run.finished and run.finished < before and not kept and not store.runs.owing(run):
            old.append(run)
    return old


def prune(store: Store, runs: list[Run], before: float, *, dry_run: bool) -> int:
    """Delete these runs, and count and delete the pages from before this time that no other run uses."""
    going = {run.id for run in runs}
    if not dry_run:
        for run in runs:
            store.runs.delete(run.id, force=True)
    long_ago = Between(below=min(before, time.time() - SETTLING_SECONDS))
    old = {"stored": long_ago, "checked": long_ago}
    count = 0
    for batch in batched(row["id"] for row in store.database.scan(PAGES, old, columns=())):
        users = store.database.tally(FRONTIER, {"page": OneOf(batch)}, "page", "run")
        unused = sorted(set(batch) - {page for page, run_id in users if run_id not in going})
        count += len(unused) if dry_run else store.database.delete(PAGES, old | {"id": OneOf(unused)})
    return count

"""Giving a run that has ended another go."""

from dataclasses import replace

from suchlike.collect.targets import OVER_BUDGET
from suchlike.errors import SuchlikeError
from suchlike.pipeline.jobs import reads_pages
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.store.searches import ANSWERED


def reopen(store: Store, run: Run) -> None:
    """What was fetched and mined stays. Searches and downloads that failed are tried again."""
    if run.state != "done" and not reads_pages(run):
        raise SuchlikeError(f"Run {run.id} was cut short. Give the `suchlike {run.job}` command again.")
    if run.state not in ("failed", "cancelled"):
        return
    if not run.spec["sources"]:
        raise SuchlikeError(f"Run {run.id} never started. Use `suchlike concept run` instead.")
    _check_overlap(store, run)
    store.tasks.clear(run.id)
    unanswered = [search for search in store.searches.of_run(run.id) if search.outcome not in ANSWERED]
    store.searches.save([replace(search, outcome=None) for search in unanswered], replace=True)
    for cause in store.items.tally(run.id, "cause", state="failed").keys() - {OVER_BUDGET}:
        undownloaded = {"state": "failed", "cause": cause, "origin": None}
        store.items.change_all(run.id, undownloaded, {"state": "queued", "cause": None})
    # A run that was prepared must not look for its files again: this machine may not have them.
    store.runs.move(run.id, ["failed", "cancelled"], "running" if run.round else "preparing")


def rank_again(store: Store, run: Run) -> None:
    """Set a finished run going at its last stage. Nothing is fetched or mined."""
    _check_overlap(store, run)
    store.runs.move(run.id, ["done"], "running")


def _check_overlap(store: Store, run: Run) -> None:
    if run.concept and (other := store.runs.unfinished(run.concept)):
        raise SuchlikeError(f"{run.concept} is already running, as run {other.id}.")

"""Giving a run that has ended another go."""

from dataclasses import replace

from extractor.messages import _
from suchlike.engine.reports import can_improve, retried
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.runs import GOING, Run
from suchlike.store.searches import ANSWERED


def reopen(store: Store, run: Run) -> None:
    """What was fetched and mined stays. Searches and downloads that failed are tried again.

    A finished run that has any keeps its answer until the new one is ready.
    """
    if run.state in GOING or (run.state == "done" and not can_improve(store, run)):
        return
    if not run.spec:
        raise SuchlikeError(_("Run {run} never started. Use `suchlike concept run` instead.", run=run.id))
    _check_overlap(store, run)
    store.tasks.clear(run.id)
    unanswered = [search for search in store.searches.of_run(run.id) if search.outcome != ANSWERED]
    store.searches.save([replace(search, outcome=None) for search in unanswered], replace=True)
    # Each keeps its cause until it arrives, so that a retry that is cancelled still reports it.
    store.frontier.change_all(run.id, retried(store, run.id) | {"state": "failed"}, {"state": "queued"})
    # A run that was prepared must not look for its files again: this machine may not have them.
    store.runs.move(run.id, [run.state], "running" if run.round else "preparing")


def rank_again(store: Store, run: Run) -> None:
    """Set a finished run going at its last stage. Nothing is fetched or mined."""
    _check_overlap(store, run)
    store.runs.move(run.id, ["done"], "running")


def _check_overlap(store: Store, run: Run) -> None:
    if run.concept and (other := store.runs.unfinished(run.concept)):
        raise SuchlikeError(
            _("{concept} is already running, as run {run}.", concept=run.concept, run=other.id)
        )

"""Runners decide where a run's tasks are done."""

from suchlike.errors import SuchlikeError
from suchlike.pipeline.planner import prepare
from suchlike.runners import local
from suchlike.store import Store
from suchlike.store.runs import Run


def finish(store: Store, run_id: str) -> Run:
    """Take the run to its end from wherever it stands, and raise if that end is not an answer."""
    run = store.runs.get(run_id)
    if run.state == "preparing":
        prepare(store, run, upload=False)
    local.drive(store, run.id)
    ended = store.runs.find(run.id)
    if not ended or ended.state != "done":
        raise SuchlikeError((ended and ended.error) or f"Run {run.id} was cancelled.")
    return ended

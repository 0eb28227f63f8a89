"""Runners decide where a run's tasks are done: here, or on the cluster if a broker is set."""

from extractor.messages import _
from suchlike import settings
from suchlike.engine.children import prefork
from suchlike.engine.jobs import Stages
from suchlike.engine.planner import prepare
from suchlike.engine.requests import Request
from suchlike.engine.sources import Sources
from suchlike.errors import SuchlikeError, UsageError
from suchlike.store import SQLITE, Store
from suchlike.store.runs import Run


def has_cluster(store: Store) -> bool:
    if not settings.broker_url():
        return False
    if store.url.startswith(SQLITE):
        raise UsageError("SUCHLIKE_BROKER needs a store that workers share. Set SUCHLIKE_STORE=mongodb://...")
    return True


def cluster_store() -> Store:
    """The configured store, for a command that makes sense only on a cluster."""
    if not settings.broker_url() or settings.store_url().startswith(SQLITE):
        raise UsageError(
            "This needs a cluster. Set SUCHLIKE_STORE=mongodb://... and SUCHLIKE_BROKER=redis://..."
        )
    return Store()


def start_miners(request: Request) -> None:
    """For a command that will make this one run, and has opened no store yet."""
    if isinstance(request, Sources) and request.names_pages and not settings.broker_url():
        from suchlike.engine.runners.local import miners

        prefork(miners())


def create(store: Store, job: str, request: Request, concept: str | None = None) -> Run:
    """Enter a new run. Nothing works on it until `launch` or `finish` is called."""
    request = request.checked_against(store)
    if cluster := has_cluster(store) and request.is_for_workers(is_scheduled=bool(concept)):
        from suchlike.engine.runners.cluster import broker

        broker.oldest_waiting()  # with the broker down, fail before anything is stored
    return store.runs.add(job, request.model_dump(), request.about(), concept, cluster=cluster)


def launch(store: Store, run: Run) -> bool:
    """Set the run going, and say whether the cluster has it. If not, it needs `finish`."""
    if run.state == "preparing":
        prepare(store, run)
    if not (run.cluster and has_cluster(store)):
        return False
    from suchlike.engine.runners.cluster.dispatch import move_on

    move_on(store, run.id)
    return True


def finish(store: Store, run_id: str, stages: Stages) -> Run:
    """Take the run to its end from wherever it stands, and raise if that end is not an answer."""
    run = store.runs.get(run_id)
    if run.cluster and launch(store, run):
        from suchlike.engine.runners.cluster.client import wait

        wait(store, run.id)
    else:
        from suchlike.engine.runners.local import drive

        drive(store, run.id, stages)
    ended = store.runs.find(run.id)
    if not ended or ended.state != "done" or ended.error:
        raise SuchlikeError((ended and ended.error) or _("Run {run} was cancelled.", run=run.id))
    return ended

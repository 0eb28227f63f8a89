"""A Celery worker that does stored tasks."""

import logging
import os
import socket
import threading
from collections.abc import Sequence
from functools import cache
from typing import get_args

from celery import shared_task, signals

from suchlike.concepts.history import drop_warning
from suchlike.errors import BrokerError, SuchlikeError
from suchlike.pipeline.stages import perform
from suchlike.runners.cluster import broker, presence
from suchlike.runners.cluster.dispatch import move_on, sweep
from suchlike.store import Store
from suchlike.store.leases import new_holder
from suchlike.store.tasks import Stage, Task

logger = logging.getLogger("suchlike")


def work(store: Store, queues: Sequence[str], concurrency: int) -> None:
    """Serve these queues until stopped. Each worker also sweeps, so runs recover without a beat."""
    app = broker.celery_app()
    stopped = threading.Event()
    keeper = threading.Thread(
        target=presence.serve, args=(store, queues, lambda: sweep(store), stopped), daemon=True
    )

    def leave(**_: object) -> None:
        stopped.set()
        if keeper.is_alive():
            keeper.join(5)

    signals.worker_ready.connect(lambda **_: keeper.start(), weak=False)
    signals.worker_shutdown.connect(leave, weak=False)
    name = f"{'+'.join(queues)}.{os.getpid()}@{socket.gethostname()}"
    options = [f"--queues={','.join(queues)}", f"--concurrency={concurrency}", f"--hostname={name}"]
    app.take_over("worker", *options, "--loglevel=INFO", "--without-mingle", "--without-gossip")


@cache
def _store() -> Store:
    """One for each pool process, opened once it has started."""
    return Store()


def _do(task_id: str, concept: str, run: str) -> str:
    store = _store()
    task = perform(store, task_id, new_holder())
    try:
        move_on(store, run)
    except BrokerError as error:
        logger.warning("%s", error)  # the next sweep sends them
    if task and (ended := store.runs.find(run)) and ended.state == "failed":
        raise SuchlikeError(f"{concept}: run failed. {ended.error}")  # so that Flower shows a failure
    return f"{concept}: {_result(store, task) if task else 'nothing left to do'}"


def _result(store: Store, task: Task) -> str:
    run = store.runs.find(task.run)
    if not run or run.state != "running":
        state = run.state if run else "deleted"
        rows = f", {store.rows.count(run, only_accepted=True)} rows" if run and run.answer else ""
        warning = run and drop_warning(store, run)
        return f"run {state}{rows}" + (f". {warning}" if warning else "")
    if task.stage == "mine":
        return f"mined {len(task.part)} pages"
    if task.stage == "crawl":
        return f"crawled host shards {task.part[0]} to {task.part[1] - 1}"
    return "searched" if task.stage == "search" else f"ranked; round {run.round} follows"


for _stage in get_args(Stage):
    shared_task(name=f"suchlike.{_stage}", throws=(SuchlikeError,))(_do)

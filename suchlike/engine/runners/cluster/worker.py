"""A Celery worker that does stored tasks."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import get_args

from celery import current_app, shared_task, signals

from suchlike.engine import presence
from suchlike.engine.children import GRACE_SECONDS
from suchlike.engine.jobs import Stages
from suchlike.engine.logs import start_logging
from suchlike.engine.runners.cluster import broker
from suchlike.engine.runners.cluster.crawling import crawl_until
from suchlike.engine.runners.cluster.dispatch import move_on, sweep
from suchlike.engine.stopping import Terminated, terminable
from suchlike.engine.tasks import perform
from suchlike.errors import BrokerError, SuchlikeError
from suchlike.store import Store
from suchlike.store.leases import new_holder
from suchlike.store.runs import Run
from suchlike.store.tasks import Stage, Task, public_name

# When a worker stops, tasks in hand have this long to finish before they are handed back.
FINISHING_SECONDS = 2.0

logger = logging.getLogger("suchlike")
signals.setup_logging.connect(lambda **_: start_logging(), weak=False)


@dataclass(frozen=True)
class Duties:
    """What a worker is handed: each job's stages by its name, what to warn of when a run has ended, and
    a function that sends out finished answers and returns what went wrong.

    Pool processes that are spawned get them pickled, so all must be modules' functions.
    """

    stages_of: Callable[[str], Stages]
    warning_of: Callable[[Store, Run], str | None]
    send_owed: Callable[[Store], list[str]]


def work(store: Store, duties: Duties, queues: Sequence[str], concurrency: int) -> None:
    """Serve these queues until stopped. Each worker also sweeps, so runs recover without a beat."""
    app = broker.celery_app()
    # A spawned pool process, as on macOS, imports the tasks for itself.
    app.conf.update(imports=[__name__], suchlike_duties=duties)
    stopped = threading.Event()
    threads = [
        threading.Thread(
            target=presence.serve, args=(store, queues, lambda: sweep(store), stopped), daemon=True
        )
    ]
    if "crawl" in queues:
        threads.append(threading.Thread(target=crawl_until, args=(store, stopped), daemon=True))

    def send() -> None:
        for fault in duties.send_owed(store):
            logger.warning("%s", fault)

    if "rank" in queues:
        threads.append(
            threading.Thread(target=presence.serve, args=(store, ["send"], send, stopped), daemon=True)
        )

    def begin(**_: object) -> None:
        for thread in threads:
            thread.start()

    def wind_down(**_: object) -> None:
        stopped.set()
        threading.Thread(target=_recall_tasks, daemon=True).start()

    def leave(**_: object) -> None:
        stopped.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(GRACE_SECONDS + 2)

    signals.worker_ready.connect(begin, weak=False)
    signals.worker_shutting_down.connect(wind_down, weak=False)
    signals.worker_shutdown.connect(leave, weak=False)
    name = f"{'+'.join(queues)}.{os.getpid()}@{socket.gethostname()}"
    options = [f"--queues={','.join(queues)}", f"--concurrency={concurrency}", f"--hostname={name}"]
    app.take_over("worker", *options, "--loglevel=INFO", "--without-mingle", "--without-gossip")


def _recall_tasks() -> None:
    """Celery would wait for them, however long they take."""
    while True:
        time.sleep(FINISHING_SECONDS)
        for pid in broker.celery_app().busy_processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)


@cache
def _store() -> Store:
    """One for each pool process, opened once it has started."""
    return Store()


def _do(task_id: str, concept: str, run: str) -> str:
    store, duties = _store(), current_app.conf.suchlike_duties

    task, idle = None, "nothing left to do"
    try:
        with terminable():
            task = perform(store, task_id, new_holder(), duties.stages_of)
    except Terminated:
        idle = "handed back"
    try:
        move_on(store, run)
    except BrokerError as error:
        logger.warning("%s", error, extra={"run": run})  # the next sweep sends them
    if task and (ended := store.runs.find(run)) and ended.state == "failed":
        raise SuchlikeError(f"{concept}: run failed. {ended.error}")  # so that Flower shows a failure
    return f"{concept}: {_result(store, duties, task) if task else idle}"


def _result(store: Store, duties: Duties, task: Task) -> str:
    run = store.runs.find(task.run)
    if not run or run.state != "running":
        state = run.state if run else "deleted"
        rows = f", {store.rows.count(run, only_accepted=True)} rows" if run and run.answer else ""
        warning = run and duties.warning_of(store, run)
        return f"run {state}{rows}" + (f". {warning}" if warning else "")
    if task.stage == "mine":
        return f"mined {len(task.part)} pages"
    if task.stage == "gather":
        return "gathered a part"
    return "searched" if task.stage == "search" else f"round {run.round} goes on"


def _crawled(done: str, concept: str, run: str) -> str:
    return f"{concept}: {done}"


for _stage in get_args(Stage):
    shared_task(name=f"suchlike.{public_name(_stage)}", throws=(SuchlikeError,))(
        _crawled if _stage == "crawl" else _do
    )

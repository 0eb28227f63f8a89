"""The embedded runner: one child crawls, a pool of them mines and gathers, and this process does the rest."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from crawler.settings import PATIENCE
from suchlike import settings
from suchlike.engine.children import Child
from suchlike.engine.crawling.supervisor import Supervisor
from suchlike.engine.jobs import Stages
from suchlike.engine.planner import advance, prepare
from suchlike.engine.runners.miner import do_tasks
from suchlike.engine.sources import Sources
from suchlike.engine.tasks import PARALLEL, perform
from suchlike.engine.waiting import driver_lease
from suchlike.errors import RefusedWrite, StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.leases import new_holder

MAX_MINERS = 8
WAIT_SECONDS = 0.2
RETRY_SECONDS = 1.0

logger = logging.getLogger(__name__)


def miners() -> int:
    return min(MAX_MINERS, settings.cores())


def drive(store: Store, run_id: str, stages: Stages) -> None:
    """Work on the run until it stops running. Work that another process holds is waited for."""
    with store.leases.hold([driver_lease(run_id) + new_holder()]), ExitStack() as stack:
        # Under the lease, so that it is never running with nobody to drive it.
        if (run := store.runs.get(run_id)).state == "preparing":
            prepare(store, run)
        driver = _Driver(store, run_id, stages, stack)
        failing_since = last_failure = -float("inf")
        while True:
            try:
                if not store.runs.is_running(run_id):
                    return
                driver.step()
            except StoreError as error:
                # A full store still answers reads, so steps that pass between failures prove nothing.
                now, patience = time.monotonic(), float(PATIENCE)
                if now - last_failure > max(patience, 2 * RETRY_SECONDS):
                    failing_since = now
                    logger.warning("The run waits for the store. %s", error, extra={"run": run_id})
                if isinstance(error, RefusedWrite) or now - failing_since >= patience:
                    raise
                last_failure = now
                time.sleep(RETRY_SECONDS)


class _Driver:
    """Its children are stopped when `stack` closes."""

    def __init__(self, store: Store, run_id: str, stages: Stages, stack: ExitStack) -> None:
        self._store, self._run_id, self._stages = store, run_id, stages
        self._news = threading.Event()
        private = Sources.of(store.runs.get(run_id)).allow_private
        self._supervisor = Supervisor(store, run_id, lambda *_: self._news.set(), private=private)
        self._miners = [_Miner(store, stages) for _ in range(miners())]
        self._busy: dict[_Miner, tuple[str, Future[None]]] = {}
        self._threads = stack.enter_context(ThreadPoolExecutor(len(self._miners)))
        stack.callback(self._supervisor.stop)
        for miner in self._miners:
            stack.callback(miner.stop)

    def step(self) -> None:
        store, run_id = self._store, self._run_id
        self._news.clear()
        for miner in [miner for miner, (_, outcome) in self._busy.items() if outcome.done()]:
            self._busy.pop(miner)[1].result()
        advance(store, run_id)
        self._tend_crawler()
        given = {task_id for task_id, _ in self._busy.values()}
        tasks = [task for task in store.tasks.free(run_id, len(self._miners)) if task.id not in given]
        if tasks and tasks[0].stage not in PARALLEL:
            perform(store, tasks[0].id, new_holder(), lambda _: self._stages)
            return
        idle = [miner for miner in self._miners if miner not in self._busy]
        for miner, task in zip(idle, (task for task in tasks if task.stage in PARALLEL), strict=False):
            outcome = self._threads.submit(miner.finish, miner.begin(task.id))
            outcome.add_done_callback(lambda _: self._news.set())
            self._busy[miner] = task.id, outcome
        self._news.wait(WAIT_SECONDS)

    def _tend_crawler(self) -> None:
        try:
            self._supervisor.tend([self._run_id])
        except StoreError:
            raise
        except SuchlikeError as error:
            self._store.runs.stop(self._run_id, "failed", str(error))


class _Miner:
    """One child process, started when first needed and again if a page kills it."""

    def __init__(self, store: Store, stages: Stages) -> None:
        self._main = partial(do_tasks, stages)
        self._store = store
        self._holder = new_holder()
        self._child: Child | None = None

    def begin(self, task_id: str) -> Child:
        if self._child and not self._child.is_alive():
            self.stop()
        child = self._child = self._child or Child(self._main)
        child.send({"store": self._store.url, "task": task_id, "holder": self._holder})
        return child

    def finish(self, child: Child) -> None:
        answer = child.receive()
        if answer and answer["error"]:
            raise StoreError(answer["error"])
        if not answer:
            was_stopped = child.wait()
            if not (self._store.tasks.release(self._holder) or was_stopped):
                raise SuchlikeError("A mining process died before it could take any work.")

    def stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.terminate()
            child.wait()
            child.close()

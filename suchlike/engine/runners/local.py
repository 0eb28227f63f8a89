"""The embedded runner: mining in a pool of child processes, and the other stages in this one."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from suchlike import settings
from suchlike.engine.children import Child
from suchlike.engine.jobs import Reader, Stages
from suchlike.engine.performing import perform
from suchlike.engine.planner import advance
from suchlike.engine.runners.miner import mine_until_none_is_left
from suchlike.engine.stages import do
from suchlike.errors import StoreError, SuchlikeError
from suchlike.store import Store
from suchlike.store.leases import new_holder

MAX_MINERS = 8
WAIT_SECONDS = 0.2


def drive(store: Store, run_id: str, stages: Stages) -> None:
    """Work on the run until it stops running. Tasks that another process holds are waited for."""
    size = min(MAX_MINERS, settings.cores())
    miners = [_Miner(store, run_id, stages.reader) for _ in range(size)]
    with ThreadPoolExecutor(size) as threads:
        try:
            while store.runs.is_running(run_id):
                advance(store, run_id, max_crawl_tasks=1)
                tasks = store.tasks.free(run_id, size)
                if not tasks:
                    time.sleep(WAIT_SECONDS)
                elif tasks[0].stage == "mine":
                    list(threads.map(_Miner.work, miners[: len(tasks)]))
                else:
                    perform(store, tasks[0].id, new_holder(), partial(do, stages=stages))
        finally:
            for miner in miners:
                miner.stop()


class _Miner:
    """One child process, started when first needed and again if a page kills it."""

    def __init__(self, store: Store, run_id: str, reader: Reader) -> None:
        self._reader = reader
        self._store = store
        self._run_id = run_id
        self._holder = new_holder()
        self._child: Child | None = None

    def work(self) -> None:
        child = self._child = self._child or Child(partial(mine_until_none_is_left, self._reader))
        child.send({"store": self._store.url, "run": self._run_id, "holder": self._holder})
        answer = child.receive()
        if answer and answer["error"]:
            raise StoreError(answer["error"])
        # A child that is no longer ours was stopped on purpose.
        if not answer and self._child and not self.stop():
            raise SuchlikeError("A mining process died before it could take any work.")

    def stop(self) -> int:
        """End the child, and return how many tasks it held."""
        child, self._child = self._child, None
        if not child:
            return 0
        child.close()
        return self._store.tasks.release(self._holder)

"""A run under seeded faults must give a calm run's answer, and exceed no host's rate.

The seed fixes the faults, their victims and how many pages are mined before each. The rest is up to timing.
"""

import random
import signal
import time
from bisect import bisect_left
from itertools import cycle, islice

from benchmarks.cluster.harness import PATIENCE, cluster, family, main, send, verdict
from benchmarks.cluster.hosts import ADDRESSES, Hosts
from suchlike.store import schema
from tests.harness import alive

WORKERS = 2
# A host's rate is counted over this many delays. One request more is allowed, since a process can be
# stopped between taking its turn and sending.
WINDOW = 10
# The faults fall in this first share of the run, so that it is still going at the last.
SPREAD = 0.7


class Faults:
    """A worker that ends is replaced at once, as a supervisor would."""

    KINDS = ("sigkill", "sigterm", "sigstop", "empty_redis", "restart_mongodb")

    def __init__(self, running, lease):
        self._running, self._lease = running, lease
        self._workers = [running.worker() for _ in range(WORKERS)]
        self._stopped = {}
        # The processes of workers that were ended, for as long as they live on.
        self.doomed = []

    def sigkill(self, victim):
        self._replace(victim, signal.SIGKILL)

    def sigterm(self, victim):
        self._replace(victim, signal.SIGTERM)

    def sigstop(self, victim):
        """For longer than its leases last."""
        send(pids := family(self._workers[victim]), signal.SIGSTOP)
        self._stopped |= dict.fromkeys(pids, time.monotonic() + 1.5 * self._lease)

    def empty_redis(self, _):
        self._restart(self._running.redis)

    def restart_mongodb(self, _):
        self._restart(self._running.mongo)

    def wait(self, condition):
        """Meanwhile, wake the stopped processes whose time is up."""

        def holds():
            for pid in [pid for pid, until in self._stopped.items() if until < time.monotonic()]:
                send([pid], signal.SIGCONT)
                del self._stopped[pid]
            self.doomed = list(filter(alive, self.doomed))
            return condition()

        try:
            self._running.wait(holds)
        except BaseException:
            send(self._stopped, signal.SIGCONT)
            raise

    def _replace(self, victim, number):
        self.doomed += family(self._workers[victim])
        self._workers[victim].send_signal(number)
        self._workers[victim] = self._running.start("worker", "--concurrency=1")

    def _restart(self, server):
        server.stop(kill=True)
        time.sleep(self._lease / 4)
        server.start()


def calm_answer(urls, patience):
    with cluster(patience, host_delay=0) as running:
        run = running.launch(running.enter(urls))
        running.worker(concurrency=WORKERS)
        running.finish(run)
        return running.answer(run)


def busiest(arrivals, seconds):
    """The most requests that any host had within so many seconds."""
    return max(bisect_left(some, at + seconds) - n for some in arrivals.values() for n, at in enumerate(some))


def benchmark(pages=100_000, faults=200, seed=1, hosts=20, delay=0.1, lease=15.0, patience=PATIENCE):
    chance = random.Random(seed)
    kinds = chance.sample(list(islice(cycle(Faults.KINDS), faults)), faults)
    moments = [int((n + chance.random()) / faults * SPREAD * pages) + 1 for n in range(faults)]
    with Hosts() as web:
        calm = calm_answer(urls := web.urls(pages, ADDRESSES[:hosts]), patience)
        web.arrivals()
        with cluster(patience, host_delay=delay, lease=lease) as running:
            store, run = running.store, running.launch(running.enter(urls))
            striking, began = Faults(running, lease), time.perf_counter()
            client = running.start("runs", "resume", run.id)
            for kind, moment in zip(kinds, moments, strict=True):
                striking.wait(
                    lambda moment=moment: (
                        store.frontier.count(run.id, state="mined") >= moment
                        or not store.runs.is_running(run.id)
                    )
                )
                assert store.runs.is_running(run.id), f"It ended early: {store.runs.get(run.id).error}"
                getattr(striking, kind)(chance.randrange(WORKERS))
            striking.wait(lambda: client.poll() is not None and not striking.doomed)
            assert client.returncode == 0, "The waiting command gave up."
            running.finish(run)
            seconds, answer = time.perf_counter() - began, running.answer(run)
            assert store.database.count(schema.PAGES, {}) == pages
        arrivals = web.arrivals()
    is_same, again = bool(calm) and answer == calm, sum(map(len, arrivals.values())) - pages - hosts
    print(f"{pages} pages under {faults} faults: {seconds:.0f} s, {again} requests repeated")
    print(f"the calm run's answer, of {len(calm)} rows: {'the same' if is_same else 'DIFFERENT'}")
    most = busiest(arrivals, WINDOW * delay)
    return [is_same, verdict(f"most requests to a host in {WINDOW} delays", most, most=WINDOW + 1)]


if __name__ == "__main__":
    main(benchmark)

"""What the benchmarks share: a cluster of their own, their arguments and their verdicts."""

import argparse
import inspect
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from benchmarks.cluster.hosts import SEEDS
from crawler.engines import NAMES as ENGINES
from deploy.servers import Mongo, Redis
from suchlike.engine import presence, runners
from suchlike.engine.collect.targets import add_urls
from suchlike.errors import StoreError
from suchlike.store import Store
from tests.harness import COMMAND, descendants, new_run

POLL_SECONDS = 0.05
# A day: the full sizes take long, and nothing here should hang for ever.
PATIENCE = 24 * 3600.0


class Cluster:
    def __init__(self, folder, mongo, redis, store, patience):
        self.folder, self.mongo, self.redis, self.store = folder, mongo, redis, store
        self.processes = []
        self._deadline = time.monotonic() + patience

    def start(self, *words):
        with (self.folder / "commands.log").open("ab") as log:
            self.processes.append(subprocess.Popen([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=log))
        return self.processes[-1]

    def worker(self, *queues, concurrency=1):
        """Return when it serves."""
        role = queues[0] if queues else "mine"
        before = presence.live(self.store, role)
        process = self.start("worker", f"--concurrency={concurrency}", *(f"--queue={q}" for q in queues))
        self.wait(lambda: presence.live(self.store, role) > before)
        return process

    def enter(self, urls):
        """An expansion of these URLs, which may be more than a request takes. `launch` sets it going."""
        run = new_run(self.store, "expand", seeds=SEEDS, urls=urls[:1], allow_private=True)
        add_urls(self.store, run, urls)
        return run

    def launch(self, run):
        runners.launch(self.store, run)
        return run

    def wait(self, condition):
        """Return the seconds until it held. The store may be away meanwhile."""
        began = time.perf_counter()
        while True:
            with suppress(StoreError):
                if condition():
                    return time.perf_counter() - began
            if time.monotonic() > self._deadline:
                raise TimeoutError((self.folder / "commands.log").read_text()[-5000:])
            time.sleep(POLL_SECONDS)

    def wait_past(self, run, *states):
        """Return the seconds until no page was in these states."""
        return self.wait(lambda: not any(self.store.frontier.ids(run.id, state, 1) for state in states))

    def finish(self, run):
        """Return the seconds until the run had its answer, from all of its pages."""
        seconds = self.wait(lambda: self.store.runs.get(run.id).finished)
        ended, causes = (
            self.store.runs.get(run.id),
            self.store.frontier.tally(run.id, "cause", state="failed"),
        )
        assert ended.state == "done" and not causes, (ended.error, causes)
        return seconds

    def answer(self, run):
        return list(self.store.rows.scan(self.store.runs.get(run.id), only_accepted=False))


@contextmanager
def cluster(patience=PATIENCE, **settings):
    """`settings` are SUCHLIKE_ variables, in lower case and without that prefix."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        mongo, redis = map(stack.enter_context, (Mongo(folder / "mongo"), Redis(folder / "redis")))
        (closed := stack.enter_context(socket.socket())).bind(("127.0.0.1", 0))
        settings |= {f"{name}_url": f"http://127.0.0.1:{closed.getsockname()[1]}" for name in ENGINES}
        settings |= {"store": mongo.url_of("benchmark"), "broker": redis.url}
        variables = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith("SUCHLIKE_") or name.lower().endswith("_proxy"))
        } | {f"SUCHLIKE_{name.upper()}": str(value) for name, value in settings.items()}
        stack.enter_context(patch.dict(os.environ, variables, clear=True))
        running = Cluster(folder, mongo, redis, stack.enter_context(Store()), patience)
        try:
            yield running
        finally:
            for process in running.processes:
                if process.poll() is None:
                    send(family(process), signal.SIGKILL)
                process.wait()


def family(process):
    return [process.pid, *descendants(process.pid)]


def send(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def verdict(measure, ratio, least=0.0, most=float("inf")):
    is_met = least <= ratio <= most
    wanted = f"at least {least}" if least else f"at most {most}"
    print(f"{measure}: {ratio:.2f} ({wanted}){'' if is_met else ' MISSED'}", flush=True)
    return is_met


def main(benchmark):
    """Each of its parameters is an option. Exit with 1 unless all of its verdicts are good."""
    parser = argparse.ArgumentParser(description=sys.modules[benchmark.__module__].__doc__)
    for name, parameter in inspect.signature(benchmark).parameters.items():
        default = parameter.default
        parser.add_argument(f"--{name}", type=type(default), default=default, help=f"default: {default}")
    sys.exit(not all(benchmark(**vars(parser.parse_args()))))

import os
import random
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

import suchlike
from deploy.servers import Redis
from suchlike.engine import presence
from suchlike.store import Store
from tests.harness import PASSWORD, PLANETS, listing, wait_until
from tests.servers import Server


class Cluster:
    """Real servers, and real processes of the command."""

    def __init__(self, folder, redis):
        self.folder, self.redis = folder, redis
        self.store = Store()
        self.processes = []

    def start(self, *words):
        with (self.folder / f"{len(self.processes)}.log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, Path(__file__).with_name("rigged.py"), *map(str, words)],
                env=os.environ
                | {"GATES": str(self.folder), "SUCHLIKE_LEASE": "4", "PYTEST_PYTHON": sys.executable},
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def worker(self, queue=None, concurrency=1):
        before = presence.live(self.store, queue or "mine")
        process = self.start("worker", "--concurrency", concurrency, *["--queue", queue] * bool(queue))
        wait_until(lambda: presence.live(self.store, queue or "mine") > before)
        return process

    def arm(self, stage):
        (self.folder / stage).touch()

    def caught(self, stage):
        """The pid of the process that stands still in this stage."""
        path = self.folder / f"{stage}.pid"
        return int(wait_until(lambda: path.exists() and path.read_text()))

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))


@pytest.fixture
def cluster(quick_crawls, mongo, tmp_path, monkeypatch):
    with Redis(tmp_path / "redis", password=PASSWORD) as redis:
        monkeypatch.setenv("SUCHLIKE_STORE", mongo.url_of(f"t{secrets.token_hex(6)}"))
        monkeypatch.setenv("SUCHLIKE_BROKER", redis.url)
        running = Cluster(tmp_path, redis)
        with running.store:
            yield running
        for process in running.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    assert PASSWORD not in running.logs()


class Web:
    """120 pages on three hosts, each with its own mix of names."""

    def __init__(self, sites):
        self.sites = sites
        chance = random.Random(1)
        self.urls = []
        for number in range(120):
            site = sites[number % len(sites)]
            names = ["Mars", *chance.sample(PLANETS[:3] + PLANETS[4:], 5), f"Moon {chance.choice('ABCDEFG')}"]
            site.routes[f"/{number}"] = listing(names)
            self.urls.append(site.url(f"/{number}"))
        self.arguments = [
            "expand",
            "Mars",
            "Venus",
            "--allow-private",
            *(f"--url={url}" for url in self.urls),
        ]

    def embedded_answer(self, folder):
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("SUCHLIKE_BROKER")
            patch.setenv("SUCHLIKE_HOST_DELAY", "0")
            found = suchlike.expand(
                "Mars,Venus", urls=self.urls, all=True, allow_private=True, store=folder / "e.db"
            )
        return [vars(row) for row in found.instances]


@pytest.fixture
def web():
    with ExitStack() as stack:
        yield Web([stack.enter_context(Server(address=f"127.0.0.{n}")) for n in (2, 3, 4)])

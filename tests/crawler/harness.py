"""Runs the pages spider in a process of its own, as the application does, and brings back its items."""

import os
import pickle
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from scrapy import Request

from crawler.frontier import ListFrontier
from crawler.items import Fetched, Missed, Target, Unchanged
from crawler.launch import crawl
from crawler.middlewares.meta import TRUSTED_ORIGIN, VALIDATORS_OF
from crawler.settings import DOWNLOADER_MIDDLEWARES
from crawler.urls import origin

ROOT = Path(__file__).parents[2]
QUICK = {"ALLOW_PRIVATE": True, "HOST_DELAY": 0, "PATIENCE": 2}

Item = Fetched | Unchanged | Missed


class Trusting:
    """Trusts the origin of each target that ends in #trusted, as the search spider trusts its endpoint."""

    def process_request(self, request: Request) -> None:
        if (target := request.meta.get(VALIDATORS_OF)) and target.url.endswith("#trusted"):
            request.meta[TRUSTED_ORIGIN] = origin(target.url)


class Recorder:
    def process_item(self, item: Item) -> Item:
        pickle.dump((time.monotonic(), item), sys.stdout.buffer)
        return item


class FullDisk:
    def process_item(self, item: Item) -> Item:
        raise OSError("disk full")


@dataclass
class Crawl:
    """What came out, in order, each item with its monotonic time."""

    timeline: list[tuple[float, Item]]
    exit_code: int
    stderr: str

    @property
    def results(self) -> list[Fetched | Unchanged | Missed]:
        return [item for _, item in self.timeline]

    def result(self, url: str) -> Fetched | Unchanged | Missed:
        (only,) = (item for item in self.results if item.url == url)
        return only

    def outcome(self, url: str) -> str:
        """The cause of a miss, or else the name of the item's type."""
        item = self.result(url)
        return item.cause if isinstance(item, Missed) else type(item).__name__

    def time_of(self, item: Item) -> float:
        return next(when for when, other in self.timeline if other == item)


def environment(**extra: str) -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy") and not name.startswith("SUCHLIKE_")
    }
    return {**inherited, "PYTHONPATH": str(ROOT), **extra}


def run(
    targets: Iterable[Target | str],
    settings: Mapping[str, object] = QUICK,
    *,
    frontier: type[ListFrontier] = ListFrontier,
    env: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    prepare: str = "",
) -> Crawl:
    """`names` is all the DNS that the crawl has, and `prepare` a statement to run before it."""
    wanted = [Target(target) if isinstance(target, str) else target for target in targets]
    everything = {
        "ITEM_PIPELINES": {"tests.crawler.harness.Recorder": 1},
        "DOWNLOADER_MIDDLEWARES": DOWNLOADER_MIDDLEWARES | {"tests.crawler.harness.Trusting": 1},
        **settings,
    }
    with tempfile.TemporaryDirectory() as elsewhere, tempfile.TemporaryFile() as output:
        process = subprocess.run(
            [sys.executable, "-m", "tests.crawler.harness"],
            input=pickle.dumps((frontier, everything, wanted, names or {}, prepare)),
            stdout=output,
            stderr=subprocess.PIPE,
            cwd=elsewhere,
            env=environment(**(env or {})),
            timeout=120,
        )
        output.seek(0)
        timeline = []
        while output.peek():
            timeline.append(pickle.load(output))
    return Crawl(timeline, process.returncode, process.stderr.decode())


def stay_on_loopback(names: Mapping[str, str]) -> None:
    """Ask no name server from now on, and report any other connection in place of making it."""
    look_up = socket.getaddrinfo
    known = {"localhost": "127.0.0.1", **names}

    def from_table(name, port, family=0, type=0, proto=0, flags=0):
        return look_up(known.get(name, name), port, family, type, proto, flags | socket.AI_NUMERICHOST)

    def guard(event, arguments):
        if event == "socket.connect" and not ip_address(arguments[1][0]).is_loopback:
            print(f"tried to connect to {arguments[1]}", file=sys.stderr)
            raise ConnectionRefusedError

    socket.getaddrinfo = from_table
    sys.addaudithook(guard)


if __name__ == "__main__":
    kind, overrides, given, dns, statement = pickle.load(sys.stdin.buffer)
    stay_on_loopback(dns)
    exec(statement)
    crawl("pages", overrides, frontier=kind(given))

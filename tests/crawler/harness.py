"""Runs the pages spider in a process of its own, as the application does, and brings back its items."""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from scrapy import Request

from crawler.items import Fetched, HostPause, Missed, Target, Unchanged
from crawler.launch import crawl
from crawler.middlewares.meta import TRUSTED_ORIGIN
from crawler.spiders.pages import PagesSpider
from crawler.urls import origin

ROOT = Path(__file__).parents[2]
QUICK = {"ALLOW_PRIVATE": True, "HOST_DELAY": 0, "RETRY_BACKOFF": 0.05}

Item = Fetched | Unchanged | Missed | HostPause


class TrustingSpider(PagesSpider):
    """Trusts the origin of each target that ends in #trusted, as the search spider trusts its endpoint."""

    name = "trusting"

    def _request(self, target: Target) -> Request:
        request = super()._request(target)
        if target.url.endswith("#trusted"):
            request.meta[TRUSTED_ORIGIN] = origin(target.url)
        return request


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
    def pauses(self) -> list[HostPause]:
        return [item for _, item in self.timeline if isinstance(item, HostPause)]

    @property
    def results(self) -> list[Fetched | Unchanged | Missed]:
        return [item for _, item in self.timeline if not isinstance(item, HostPause)]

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
    spider: str = "pages",
    env: Mapping[str, str] | None = None,
) -> Crawl:
    wanted = [Target(target) if isinstance(target, str) else target for target in targets]
    everything = {
        "ITEM_PIPELINES": {"tests.crawler.harness.Recorder": 1},
        "SPIDER_MODULES": ["crawler.spiders.pages", "tests.crawler.harness"],
        **settings,
    }
    with tempfile.TemporaryDirectory() as elsewhere, tempfile.TemporaryFile() as output:
        process = subprocess.run(
            [sys.executable, "-m", "tests.crawler.harness"],
            input=pickle.dumps((spider, everything, wanted)),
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


if __name__ == "__main__":
    name, overrides, given = pickle.load(sys.stdin.buffer)
    crawl(name, overrides, targets=iter(given))

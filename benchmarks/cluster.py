"""Scaling, as ratios measured in one run on real servers and worker processes. Linux only.

python -m benchmarks.cluster [mining] [crawling]
"""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deploy.servers import Mongo, Redis
from suchlike.engine import runners
from suchlike.engine.crawling.keeper import Keeper
from suchlike.engine.planner import advance
from suchlike.engine.runners.cluster import presence
from suchlike.store import Store
from suchlike.store.runs import Run
from tests import harness
from tests.harness import finish

NAMES = [f"Maker {first}{second}" for first in "ABCDEFGHIJ" for second in "klmnopqrst"]
HOSTS = [f"127.2.0.{number}" for number in range(1, 101)]
CRAWLED_PAGES = 6000


def page(number: int) -> bytes:
    """About 100 KB and 2,500 tags. One page in five lists the seeds."""
    chance = random.Random(number)
    words = [f"w{chance.getrandbits(24):x}" for _ in range(500)]
    names = NAMES[:2] + chance.sample(NAMES[2:], 30) if number % 5 == 0 else words[:32]
    rows = "".join(f'<li><a href="/m/{name}">{name}</a> <em>{len(name)}</em></li>' for name in names)
    stories = "".join(
        f'<div class="story"><h3><a href="/s/{word}">{word}</a></h3>'
        f"<p>{' '.join(chance.choices(words, k=34))}</p></div>"
        for word in words[:280]
    )
    return f"<html><title>Page {number}</title><body><ul>{rows}</ul>{stories}</body></html>".encode()


def new_run(store: Store, **sources: object) -> Run:
    run = harness.new_run(store, "expand", seeds=NAMES[:2], **sources)
    runners.prepare(store, run)
    return run


def seconds_to_finish(store: Store, folder: Path) -> float:
    """From a prepared run to its answer. Uploading is not counted."""
    run = new_run(store, pages=folder)
    began = time.perf_counter()
    finish(store, run)
    return time.perf_counter() - began


@contextmanager
def worker(store: Store, processes: int) -> Iterator[subprocess.Popen[bytes]]:
    words = [sys.executable, "-m", "suchlike", "worker", f"--concurrency={processes}"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not presence.live(store, "mine"):
                time.sleep(0.1)
            yield process
        finally:
            process.terminate()


def peak_megabytes(parent: int) -> float:
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in children]
    return max(int(status.split("VmHWM:")[1].split()[0]) for status in statuses) / 1024


def mining(scratch: Path, mongo: Mongo, redis: Redis) -> None:
    for number in range(10_000):
        path = scratch / "pages" / str(number // 1000) / f"site{number % 500}.example" / f"{number}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(page(number))
    with Store(scratch / "embedded.db") as store:
        local = seconds_to_finish(store, scratch / "pages")
    os.environ.update(SUCHLIKE_STORE=mongo.url_of("mining"), SUCHLIKE_BROKER=redis.url)
    with Store() as store:
        with worker(store, 1):
            one = seconds_to_finish(store, scratch / "pages")
        with worker(store, 2) as process:
            two = seconds_to_finish(store, scratch / "pages")
            small = seconds_to_finish(store, scratch / "pages/0")
            memory = peak_megabytes(process.pid)
    del os.environ["SUCHLIKE_BROKER"]
    print(f"10,000 pages: local pool {local:.1f} s, one worker process {one:.1f} s, two {two:.1f} s")
    print(f"two processes against one: {one / two:.2f} times (wanted: 1.6 or more)")
    print(f"cluster against the local pool: {local / two:.0%} (wanted: 70% or more)")
    print(f"10,000 pages against 1,000: {two / small:.1f} times (wanted: 11 or less)")
    print(f"largest worker process: {memory:.0f} MB (wanted: under 300)")


def crawling(mongo: Mongo) -> None:
    os.environ["SUCHLIKE_HOST_DELAY"] = "0"
    this = [sys.executable, "-m", "benchmarks.cluster"]
    with subprocess.Popen([*this, "--serve"], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(server.stdout.readline())
            began = time.perf_counter()
            subprocess.run([*this, "--bare", str(port)], check=True)
            bare = time.perf_counter() - began
            with Store(mongo.url_of("crawling")) as store:
                run = new_run(store, urls=urls(port), allow_private=True)
                advance(store, run.id)
                began = time.perf_counter()
                keeper = Keeper(store, run.id, lambda *_: None, private=True)
                while store.lanes.of_run(run.id, 1):
                    keeper.tend([run.id])
                    time.sleep(0.1)
                ours = time.perf_counter() - began
                keeper.stop()
                assert store.frontier.count(run.id, state="ready") == CRAWLED_PAGES
        finally:
            server.kill()
    print(f"pages a second: bare Scrapy {CRAWLED_PAGES / bare:.0f}, into MongoDB {CRAWLED_PAGES / ours:.0f}")
    print(f"crawling against a bare spider: {bare / ours:.0%} (wanted: 90% or more)")


def urls(port: int) -> list[str]:
    return [f"http://{HOSTS[number % len(HOSTS)]}:{port}/{number}" for number in range(CRAWLED_PAGES)]


def crawl_bare(port: int) -> None:
    """Scrapy's defaults, with as many transfers as ours and no delay. It stores nothing."""
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    class Bare(Spider):
        name = "bare"
        start_urls = urls(port)

        def parse(self, response: object) -> None:
            pass

    settings = {"LOG_LEVEL": "ERROR", "CONCURRENT_REQUESTS": 64, "DOWNLOAD_DELAY": 0}
    process = AsyncCrawlerProcess(
        settings | {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    )
    process.crawl(Bare)
    process.start()


async def serve() -> None:
    bodies = [page(number) for number in range(50)]

    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1][1:]
                body = bodies[int(path) % len(bodies)] + path if path.isdigit() else b""
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s"
                    % (len(body), body)
                )
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    port = (await asyncio.start_server(talk, HOSTS[0], 0)).sockets[0].getsockname()[1]
    await asyncio.start_server(talk, HOSTS[1:], port)
    print(port, flush=True)
    await asyncio.sleep(600)


def main(parts: list[str]) -> None:
    os.environ.pop("SUCHLIKE_BROKER", None)
    with (
        tempfile.TemporaryDirectory() as folder,
        Mongo(Path(folder, "mongo")) as mongo,
        Redis(Path(folder, "redis")) as redis,
    ):
        if "mining" in parts:
            mining(Path(folder), mongo, redis)
        if "crawling" in parts:
            crawling(mongo)


if __name__ == "__main__":
    if "--serve" in sys.argv:
        asyncio.run(serve())
    elif "--bare" in sys.argv:
        crawl_bare(int(sys.argv[-1]))
    else:
        main(sys.argv[1:] or ["mining", "crawling"])

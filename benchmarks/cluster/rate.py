"""A worker's crawl into MongoDB, over a Scrapy spider that stores nothing.

Each clock starts at the first request.
"""

import time
from multiprocessing import get_context

from pymongo import MongoClient

from benchmarks.cluster.harness import cluster, main, verdict
from benchmarks.cluster.hosts import ADDRESSES, STORIES, Hosts
from crawler.settings import MAX_TRANSFERS

USED = ADDRESSES[:100]


def crawl_bare(urls):
    """Scrapy's defaults, with as many transfers as ours and no delay."""
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    class Bare(Spider):
        name = "bare"
        start_urls = urls

        def parse(self, response):
            pass

    settings = {"LOG_LEVEL": "ERROR", "CONCURRENT_REQUESTS": MAX_TRANSFERS, "DOWNLOAD_DELAY": 0}
    process = AsyncCrawlerProcess(
        settings | {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    )
    process.crawl(Bare)
    process.start()


def print_bytes(url, pages):
    with MongoClient(url) as client:
        client.admin.command("fsync")
        for name in ("pages", "frontier"):
            stats = client.get_default_database().command("collStats", name)
            print(f"bytes a page in {name}: {(stats['size'] + stats['totalIndexSize']) / pages:.0f}")


def benchmark(pages=10_000, latency=0.0, stories=STORIES):
    with Hosts(latency, stories) as hosts, cluster(host_delay=0) as running:
        spider = get_context("spawn").Process(target=crawl_bare, args=[hosts.urls(pages, USED)])
        spider.start()
        spider.join()
        times = [at for some in hosts.arrivals().values() for at in some]
        assert len(times) == pages
        bare = max(times) + latency - min(times)
        running.worker("crawl")
        running.wait_past(run := running.launch(running.enter(hosts.urls(pages, USED))), "queued")
        ours = time.time() - min(map(min, hosts.arrivals().values()))
        assert running.store.frontier.count(run.id, state="ready") == pages
        print_bytes(running.store.url, pages)
    print(f"pages a second: bare Scrapy {pages / bare:.0f}, into MongoDB {pages / ours:.0f}")
    return [verdict("crawl rate, over bare Scrapy's", bare / ours, least=0.9)]


if __name__ == "__main__":
    main(benchmark)

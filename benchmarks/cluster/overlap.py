"""Crawling and mining together, over the slower of the two alone. Each has one process."""

from benchmarks.cluster.harness import cluster, main, verdict
from benchmarks.cluster.hosts import ADDRESSES, STORIES, Hosts

USED = ADDRESSES[:100]


def benchmark(pages=10_000, latency=0.4, stories=STORIES):
    with Hosts(latency, stories) as hosts, cluster(host_delay=0) as running:

        def start(count):
            return running.launch(running.enter(hosts.urls(count, USED)))

        running.worker("crawl")
        running.wait_past(warming := start(len(USED)), "queued")
        crawling = running.wait_past(run := start(pages), "queued")
        running.worker("mine")
        running.wait_past(warming, "ready")
        left = running.store.frontier.count(run.id, state="ready")
        mining = running.wait_past(run, "ready") * pages / left
        together = running.wait_past(run := start(pages), "queued", "ready")
        assert running.store.frontier.count(run.id, state="mined") == pages
    print(f"{pages} pages: crawling {crawling:.1f} s, mining {mining:.1f} s, together {together:.1f} s")
    return [verdict("together, over the slower alone", together / max(crawling, mining), most=1.2)]


if __name__ == "__main__":
    main(benchmark)

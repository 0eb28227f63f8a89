"""A small run beside a run on a slow host, and beside a large run, over the same run alone. One worker."""

import time
from statistics import median

from benchmarks.cluster.harness import cluster, main, verdict
from benchmarks.cluster.hosts import ADDRESSES, SLOW, Hosts

OURS, THEIRS = ADDRESSES[:50], ADDRESSES[50:]


def benchmark(small=100, large=20_000, delay=0.5, latency=0.05, stories=0, repeats=3):
    with Hosts(latency, stories) as hosts, cluster(host_delay=delay) as running:

        def seconds():
            time.sleep(delay)  # so that the hosts owe the last run no pause
            began = time.perf_counter()
            running.finish(running.launch(running.enter(hosts.urls(small, OURS))))
            return time.perf_counter() - began

        def beside(urls, mined):
            other = running.launch(running.enter(urls))
            running.wait(lambda: len(running.store.frontier.ids(other.id, "mined", mined)) == mined)
            taken = median(seconds() for _ in range(repeats))
            assert running.store.frontier.ids(other.id, "queued", 1), "The other run was over too soon."
            running.store.runs.cancel(other.id)
            return taken

        running.worker(concurrency=2)
        seconds()  # starts the crawl process, and reads each robots.txt
        alone = median(seconds() for _ in range(repeats))
        slow = beside(hosts.urls(small, [SLOW]), 1)
        crowded = beside(hosts.urls(large, THEIRS), large // 50)
    print(
        f"{small} pages: {alone:.2f} s alone, {slow:.2f} s by a slow host, {crowded:.2f} s by {large} pages"
    )
    return [
        verdict("beside a slow host, over alone", slow / alone, most=1.3),
        verdict("during a large run, over alone", crowded / alone, most=3),
    ]


if __name__ == "__main__":
    main(benchmark)

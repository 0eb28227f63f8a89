"""The peak memory of each process in a large run, over that in a small one."""

from benchmarks.cluster.harness import cluster, family, main, peak_megabytes, verdict
from benchmarks.cluster.hosts import ADDRESSES, Hosts
from tests.harness import children_named


def measure(hosts, pages):
    with cluster(host_delay=0) as running:
        run = running.launch(running.enter(hosts.urls(pages, ADDRESSES[:100])))
        crawl, mine, rank = (running.worker(queue) for queue in ("crawl", "mine", "rank"))
        seconds = running.wait_past(run, "queued")
        (scrapy,) = children_named(crawl.pid, "crawling.service")
        peaks = {"Scrapy": peak_megabytes(scrapy), "crawl worker": peak_megabytes(crawl.pid)}
        seconds += running.finish(run)
        peaks |= {
            "mine worker": peak_megabytes(mine.pid),
            "miner": max(map(peak_megabytes, family(mine)[1:])),
        }
        ranker = max(map(peak_megabytes, family(rank)))
    sizes = ", ".join(f"{name} {peak:.0f}" for name, peak in peaks.items())
    print(f"{pages} pages in {seconds:.0f} s. MB: {sizes}, ranker {ranker:.0f}", flush=True)
    return peaks


def benchmark(small=10_000, large=100_000, stories=0):
    with Hosts(stories=stories) as hosts:
        before, after = measure(hosts, small), measure(hosts, large)
    return [verdict(f"{name}, large over small", after[name] / before[name], most=1.5) for name in before]


if __name__ == "__main__":
    main(benchmark)

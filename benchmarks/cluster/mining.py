"""Mining saved pages: two processes over one, the cluster over the local pool, and ten times the pages."""

import os
import time
from unittest.mock import patch

from benchmarks.cluster.harness import cluster, main, verdict
from benchmarks.cluster.hosts import SEEDS, STORIES, page
from suchlike.engine import runners
from suchlike.store import Store
from tests.harness import finish, new_run, save_pages


def seconds_to_finish(store, folder):
    """From a prepared run to its answer. Uploading is not counted."""
    run = new_run(store, "expand", seeds=SEEDS, pages=folder)
    runners.prepare(store, run)
    began = time.perf_counter()
    finish(store, run)
    return time.perf_counter() - began


def benchmark(pages=10_000):
    with cluster() as running:
        folder = running.folder / "pages"
        for n in range(pages):
            save_pages(folder, {f"{n * 10 // pages}/site{n % 500}.example/{n}.html": page(n, STORIES)})
        with patch.dict(os.environ), Store(running.folder / "embedded.db") as store:
            del os.environ["SUCHLIKE_BROKER"]
            local = seconds_to_finish(store, folder)
        running.worker()
        one = seconds_to_finish(running.store, folder)
        running.worker()
        two, tenth = (seconds_to_finish(running.store, some) for some in (folder, folder / "0"))
    print(f"{pages} pages: local pool {local:.1f} s, one worker {one:.1f} s, two {two:.1f} s")
    return [
        verdict("two workers over one", one / two, least=1.6),
        verdict("the cluster's speed over the local pool's", local / two, least=0.7),
        verdict("all the pages over a tenth", two / tenth, most=11),
    ]


if __name__ == "__main__":
    main(benchmark)

"""How much faster two worker processes gather an extraction than one, on MongoDB.

python -m benchmarks.gathering [RECORDS]

Each record has a page of its own, which is the most work for the steps that one process does.
"""

import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.catalogue import sightings
from deploy.servers import Mongo
from suchlike.jobs.catalogue.search import Query, every
from suchlike.store import Store
from suchlike.store.packing import digest
from tests.gathering import found, go_on, mined, work

TARGET = 1.6


def worker(url, run_id):
    """Returns the CPU seconds that it took."""
    start = time.process_time()
    with Store(url) as store:
        work(store, run_id)
    return time.process_time() - start


def measure(url, size, workers):
    with Store(url) as store, ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        run_id = mined(store, (found(f"https://{s.site}/{s.id}", s.fields) for s in sightings(size)))
        list(pool.map(worker, [url] * workers, [run_id] * workers))
        start, cpu, parallel = time.perf_counter(), time.process_time(), 0.0
        while not go_on(store, run_id):
            parallel += sum(pool.map(worker, [url] * workers, [run_id] * workers))
        seconds, serial = time.perf_counter() - start, time.process_time() - cpu
        share = serial / (serial + parallel)
        print(
            f"{workers} at work: {seconds:.1f} s; {serial + parallel:.1f} s of CPU, {share:.0%} of it serial"
        )
        rows = store.rows.scan(store.runs.get(run_id), only_accepted=False)
        return seconds, digest(*map(repr, rows), *map(repr, every(store, Query())))


if __name__ == "__main__":
    records = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as folder, Mongo(Path(folder)) as mongo:
        (one, first), (two, second) = (measure(mongo.url_of(f"g{n}"), records, n) for n in (1, 2))
    print(f"two workers over one: {one / two:.2f} (at least {TARGET})")
    sys.exit("The results differ." if first != second else one / two < TARGET)

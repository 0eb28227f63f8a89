"""Gathering an extraction, two workers over one.

Each record has a page of its own, which is the most work for the steps that one process does.
"""

from benchmarks.catalogue import sightings
from benchmarks.cluster.harness import cluster, family, main, peak_megabytes, verdict
from suchlike.jobs.catalogue.search import Query, every
from suchlike.store.packing import digest
from tests.gathering import found, mined


def measure(records, count):
    with cluster() as running:
        store, workers = running.store, [running.worker("rank") for _ in range(count)]
        pages = (found(f"https://{one.site}/{one.id}", one.fields) for one in sightings(records))
        run = running.launch(store.runs.get(mined(store, pages, cluster=True)))
        seconds = running.finish(run)
        peak = max(peak_megabytes(pid) for worker in workers for pid in family(worker))
        print(f"{records} records, {count} at work: {seconds:.1f} s, at most {peak:.0f} MB", flush=True)
        return seconds, digest(*map(repr, running.answer(run)), *map(repr, every(store, Query())))


def benchmark(records=100_000):
    (one, first), (two, second) = measure(records, 1), measure(records, 2)
    assert first == second, "The results differ."
    return [verdict("two workers over one", one / two, least=1.6)]


if __name__ == "__main__":
    main(benchmark)

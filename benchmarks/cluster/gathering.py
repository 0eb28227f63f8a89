"""Gathering an extraction, two workers over one: as a whole, and in each phase that is parallel.

Each record has a page of its own, which is the most work for the steps that one process does.
"""

import time
from collections import Counter

from benchmarks.catalogue import sightings
from benchmarks.cluster.harness import cluster, family, main, peak_megabytes, verdict
from suchlike.jobs.catalogue.search import Query, every
from suchlike.store.serialisation import digest
from tests.gathering import found, mined

PHASES = ("records", "offers")
# A parallel phase must gain this much from a second worker to be worth its tasks.
PAYS = 1.3


def seconds_by_phase(store, run):
    seconds, last = Counter(), time.perf_counter()
    while not (run := store.runs.get(run.id)).finished:
        task = store.tasks.first(run.id)
        time.sleep(0.1)
        spent, last = time.perf_counter() - last, time.perf_counter()
        seconds[run.job_state.get("phase") if task and task.stage == "gather" else "one process"] += spent
    return seconds


def measure(records, count):
    with cluster() as running:
        store, workers = running.store, [running.worker("rank") for _ in range(count)]
        pages = (found(f"https://{one.site}/{one.id}", one.fields) for one in sightings(records))
        run = running.launch(store.runs.get(mined(store, pages, cluster=True)))
        seconds = seconds_by_phase(store, run)
        running.finish(run)
        peak = max(peak_megabytes(pid) for worker in workers for pid in family(worker))
        spent = ", ".join(f"{phase} {own:.1f} s" for phase, own in seconds.items())
        print(f"{records} records, {count} at work: {spent}; at most {peak:.0f} MB", flush=True)
        return seconds, digest(*map(repr, running.answer(run)), *map(repr, every(store, Query())))


def benchmark(records=100_000):
    (one, first), (two, second) = measure(records, 1), measure(records, 2)
    assert first == second, "The results differ."
    print(f"the whole, two workers over one: {one.total() / two.total():.2f}")
    return [
        verdict(f"{phase}, two workers over one", one[phase] / two[phase], least=PAYS) for phase in PHASES
    ]


if __name__ == "__main__":
    main(benchmark)

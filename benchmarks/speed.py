"""Side by side: `expand` and a corpus against parsing their pages, and `--help` against imports.

python -m benchmarks.speed SHARED
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import suchlike

PARSE = """
import sys, pathlib, parsel, w3lib.encoding
for path in pathlib.Path(sys.argv[1]).rglob("*.html"):
    parsel.Selector(w3lib.encoding.html_to_unicode(None, path.read_bytes())[1])
"""


def timed(*arguments, store=None):
    """Seconds, CPU seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"SUCHLIKE_STORE": f"sqlite:///{store or f'{scratch}/store.db'}"}
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *arguments], env=env, **quiet).pid, 0)
        assert status == 0, arguments
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def corpus(shared, pages):
    """Adding the encyclopedia, and then each of its questions in this process."""
    base, base_cpu, _ = timed("-c", PARSE, pages)
    with tempfile.TemporaryDirectory() as scratch:
        store = Path(scratch, "store.db")
        cpu = timed("-m", "suchlike", "corpus", "add", "wiki", pages, store=store)[1]
        size = store.stat().st_size / sum(path.stat().st_size for path in Path(pages).rglob("*.html"))
        print(f"corpus add: CPU {cpu / base_cpu:.1f} times; the store has {size:.3f} of the bytes")
        keys = [json.loads(path.read_bytes()) for path in sorted(shared.glob("data/encyclopedia/*.json"))]
        seconds = []
        for seeds in [keys[0]["seeds"][0], *(seeds for key in keys for seeds in key["seeds"])]:
            start = time.perf_counter()
            suchlike.expand(seeds, corpus="wiki", store=store)
            seconds.append(time.perf_counter() - start)
    usual, worst = median(seconds[1:]), max(seconds[1:])
    print(f"a question: median {usual / base:.4f} times ({usual * 1000:.0f} ms), at most {worst / base:.3f}")


def main(shared):
    data = subprocess.check_output([sys.executable, shared / "tools/data.py"], text=True).strip()
    corpus(shared, f"{data}/wikipedia")
    ratios, costs, peaks = [], [], []
    for path in sorted(shared.glob("data/concepts/*.json")):
        seeds, pages = json.loads(path.read_bytes())["seeds"][0], f"{data}/web/{path.stem[:2]}"
        base, base_cpu, _ = timed("-c", PARSE, pages)
        seconds, cpu, peak = timed("-m", "suchlike", "expand", *seeds, "--pages", pages)
        print(
            f"{path.stem:24} {seconds:.2f} s against {base:.2f} s, CPU {cpu / base_cpu:.2f}x, {peak:.0f} MB"
        )
        ratios.append(seconds / base)
        costs.append(cpu / base_cpu)
        peaks.append(peak)
    for label, values in (("time", ratios), ("CPU", costs)):
        print(f"expand, {label}: median {median(values):.2f} times, at most {max(values):.2f}")
    print(f"expand: at most {max(peaks):.0f} MB")
    helps = (
        timed("-m", "suchlike", "--help")[0] / timed("-c", "import scrapy, scipy.sparse")[0] for _ in range(7)
    )
    print(f"--help: {median(helps):.2f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Whole processes side by side: `expand` against parsing the same pages, and `--help` against imports.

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

PARSE = """
import sys, pathlib, parsel, w3lib.encoding
for path in pathlib.Path(sys.argv[1]).glob("*/*.html"):
    parsel.Selector(w3lib.encoding.html_to_unicode(None, path.read_bytes())[1])
"""


def timed(*arguments):
    """Seconds, CPU seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | {"SUCHLIKE_STORE": f"sqlite:///{scratch}/store.db"}
        start = time.perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *arguments], env=env, **quiet).pid, 0)
        assert status == 0, arguments
        return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(shared):
    data = subprocess.check_output([sys.executable, shared / "tools/data.py"], text=True).strip()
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

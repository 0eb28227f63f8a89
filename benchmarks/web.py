"""How long pages take to open with 50,000 names and 100,000 items, against a few hundred.

python -m benchmarks.web [sqlite|mongodb]
"""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from timeit import repeat

import httpx

import suchlike
from benchmarks.catalogue import sightings
from deploy.servers import Mongo
from extractor.records.pack import pack_of
from suchlike.jobs.catalogue.merging import merge
from suchlike.store import Store
from suchlike.store.schema import CATALOGUE

SIZES = ((500, 1_000), (50_000, 230_000))


def save_lists(folder, count):
    """Three sites agree on each list of 500."""
    for site in "abc":
        (folder / site).mkdir(parents=True)
        for start in range(0, count, 500):
            names = ["Mars", "Venus", *(f"World {n:x}z" for n in range(start, start + 500))]
            (folder / site / f"{start}.html").write_text(
                "".join(f"<li class={site}>{name}" for name in names)
            )


def seconds(url, folder, names, records):
    save_lists(folder, names)
    found = suchlike.expand("Mars,Venus", pages=folder, all=True, rounds=1, store=url)
    command = [sys.executable, "-m", "suchlike", "serve", "--port", "0"]
    with Store(url) as store, ExitStack() as stack:
        merge(store, pack_of("book"), sightings(records))
        server = subprocess.Popen(
            command, env=os.environ | {"SUCHLIKE_STORE": store.url}, stderr=subprocess.PIPE
        )
        stack.callback(server.terminate)
        client = httpx.Client(
            base_url=re.search(r"http\S+", server.stderr.readline().decode())[0], trust_env=False
        )
        run, count = f"/runs/{found.run}", len(found.instances)
        print(f"{count:,} names, {store.database.count(CATALOGUE, {}):,} items")
        pages = {
            "home": "/",
            "run": run,
            "its last page": f"{run}?offset={count - 100}",
            "graph": f"{run}/graph",
            "catalogue": "/catalogue",
            "search": "/catalogue?q=press7&max_price=60",
        }
        return {
            name: min(repeat(lambda path=path: client.get(path).raise_for_status(), number=1, repeat=7))
            for name, path in pages.items()
        }


def main(kind="sqlite"):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url_of = (
            stack.enter_context(Mongo(folder)).url_of
            if kind == "mongodb"
            else lambda name: folder / f"{name}.db"
        )
        small, large = (seconds(url_of(f"s{size[0]}"), folder / str(size[0]), *size) for size in SIZES)
    for name in small:
        print(f"{name:14} {1000 * large[name]:4.0f} ms, {large[name] / small[name]:.1f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""How merging, searching and one new page grow with the catalogue. Merging and the page go by CPU time.

python -m benchmarks.catalogue [sqlite|mongodb]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from timeit import repeat

from deploy.servers import Mongo
from extractor.records.pack import pack_of
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.catalogue.search import Query, page_of
from suchlike.store import Store
from suchlike.store.serialisation import digest
from tests.shops import page, sighting

SIZES = (10_000, 100_000)
SHOPS = 3
# A child's peak memory starts at its parent's, so the command is started by a small process.
USAGE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def sightings(count):
    """Books in Chinese and English, each in up to three shops. A third of the records have no ISBN."""
    for n in range(count):
        draw = random.Random(book := random.Random(n).randrange(count // 2))
        words = [f"word{draw.randrange(20_000)}" for _ in range(4)]
        han = "".join(chr(0x4E00 + draw.randrange(3000)) for _ in range(6))
        fields = {
            "title": han if book % 2 else " ".join(words),
            "author": [f"author{book}"],
            "publisher": f"press{draw.randrange(500)}",
            "publication_date": str(1950 + draw.randrange(75)),
            "current_price": f"{5 + n % 90}.00",
            "currency": "CNY",
        } | ({"isbn": f"978{book:010}"} if n % 3 else {})
        yield sighting(digest(str(n)), f"shop{n % SHOPS}.example", fields)


def products(count):
    """Goods without codes, which each shop names in its own way."""
    for n in range(count):
        draw = random.Random(n // SHOPS)
        words = [
            "".join(random.Random(int(20_000 ** draw.random())).choices(ascii_lowercase, k=6))
            for _ in range(6)
        ]
        model = "".join(draw.choices(ascii_lowercase, k=2)) + str(draw.randrange(100, 9999))
        title = " ".join([*random.Random(n).sample(words, 5), model])
        yield sighting(digest("product", str(n)), f"shop{n % SHOPS}.example", {"title": title})


def measure(url, size):
    with Store(url) as store:
        records, start = list(sightings(size)), time.process_time()
        merge(store, pack_of("book"), records)
        times = {"merging": time.process_time() - start}
        queries = {
            "search for a name": Query(records[7].fields["author"][0]),
            "search by price": Query(min_price=50),
            "search by date": Query(since="2000"),
        }
        for name, query in queries.items():
            times[name] = min(repeat(lambda query=query: page_of(store, query, 20), number=1, repeat=9))
        records, start = list(products(size)), time.process_time()
        merge(store, pack_of("product"), records)
        times["matching without codes"] = time.process_time() - start
    return times


def one_page(url, folder):
    """The seconds and megabytes of a whole `suchlike extract`, for a new shop's page of a known product."""
    used = []
    for n, one in enumerate(list(products(9))[::SHOPS]):
        data = {
            "@type": "Product",
            "name": one.fields["title"],
            "offers": {"price": "9", "priceCurrency": "USD"},
        }
        head = f'<link rel="canonical" href="https://new.example/{n}">'
        head += f'<script type="application/ld+json">{json.dumps(data)}</script>'
        (path := Path(folder, f"{n}.html")).write_text(page(f"<h1>{data['name']}</h1><p>$9.00", head=head))
        command = [
            sys.executable,
            "-c",
            USAGE,
            sys.executable,
            "-m",
            "suchlike",
            "extract",
            path,
            "--pack",
            "product",
        ]
        said = subprocess.check_output(command, env=os.environ | {"SUCHLIKE_STORE": url})
        used.append([float(figure) for figure in said.split()])
    return [median(figures) for figures in zip(*used, strict=True)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        mongo = servers.enter_context(Mongo(Path(folder))) if sys.argv[1:] == ["mongodb"] else None
        urls = {n: mongo.url_of(f"b{n}") if mongo else f"sqlite:///{folder}/{n}.db" for n in (0, *SIZES)}
        measure(f"{folder}/warm-up.db", 100)
        small, large = (measure(urls[n], n) for n in SIZES)
        alone, beside = one_page(urls[0], folder), one_page(urls[SIZES[-1]], folder)
    for name in small:
        print(f"{name}: {large[name] / small[name]:.1f} times as long at 100,000 ({large[name]:.4f} s)")
    for unit, none, many in zip(("s", "MB"), alone, beside, strict=True):
        print(f"one new page: {many / none:.2f} times beside 100,000 ({many:.1f} against {none:.1f} {unit})")

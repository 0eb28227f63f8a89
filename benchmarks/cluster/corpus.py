"""A corpus of made-up pages: its size and pace, a question's cost as it grows, and two workers over one."""

import os
import random
import time
from statistics import median
from unittest.mock import patch

import suchlike
from benchmarks.cluster.harness import cluster, main, verdict
from tests.archives import in_ranges, warc
from tests.harness import listing
from tests.servers import Server

ARCHIVES, KINDS, MEMBERS = 20, 2000, 200


def name(kind, member):
    return f"Kind{kind} Member{member}"


def page(number):
    """A menu that every page has, and a list of its own. The first kinds are by far the commonest."""
    chance = random.Random(number)
    kind = int(KINDS * chance.random() ** 3)
    members = [0, 1, *chance.sample(range(2, MEMBERS), chance.randint(4, 40))]
    menu = "<nav>" + "".join(
        f"<div><a href=/{word}>{word}</a></div>" for word in ("Home", "News", "Maps", "Help")
    )
    return listing([name(kind, member) for member in members], f"Page {number}") + menu


def write_archives(folder, pages):
    paths = [folder / f"{number}.warc.gz" for number in range(ARCHIVES)]
    for number, path in enumerate(paths):
        path.write_bytes(
            warc({f"http://s{n % 500}.example/{n}": page(n) for n in range(number, pages, ARCHIVES)})
        )
    return paths


def timed(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def question(kind, store):
    seeds = [name(kind, 0), name(kind, 1)]
    return median(timed(suchlike.expand, seeds, corpus="all", store=store) for _ in range(3))


def benchmark(pages=200_000, on_workers=20_000):
    with cluster() as running:
        paths, store = write_archives(running.folder, pages), running.folder / "embedded.db"
        with patch.dict(os.environ):
            del os.environ["SUCHLIKE_BROKER"]
            first = timed(suchlike.add_to_corpus, "all", paths[: ARCHIVES // 10], store=store)
            early = question(0, store)
            rest = timed(suchlike.add_to_corpus, "all", paths[ARCHIVES // 10 :], store=store)
            late, (corpus,) = question(0, store), suchlike.list_corpora(store=store)
        print(f"{corpus.pages} pages, {corpus.lists} lists: {first + rest:.0f} s, {store.stat().st_size:,} B")
        print(f"a question about the commonest kind: {early:.2f} s, and then {late:.2f} s")

        some = write_archives(running.folder, on_workers)
        routes = {
            f"/{n}.warc.gz": in_ranges(b"".join(one.read_bytes() for one in some[n::2])) for n in (0, 1)
        }
        with Server(routes) as server:
            seconds = []
            for corpus_name in ("one", "two"):
                running.worker()
                urls = list(map(server.url, routes))
                seconds.append(timed(suchlike.add_to_corpus, corpus_name, urls, allow_private=True))
    return [
        verdict("adding all the pages over a tenth", (first + rest) / first, most=12),
        verdict("asking them over a tenth", late / early, most=2),
        verdict("two workers over one", seconds[0] / seconds[1], least=1.7),
    ]


if __name__ == "__main__":
    main(benchmark)

"""What each stage of `extract` adds, and its CPU time against a bare parse.

python -m benchmarks.records SHARED stages|speed
"""

import sys
import time
from argparse import Namespace
from collections import Counter, defaultdict
from contextlib import ExitStack, suppress
from multiprocessing import get_context
from pathlib import Path

from parsel import Selector

from benchmarks.stages import without_layout, without_metadata
from extractor.decoding import decode
from extractor.markup import UnreadablePage
from extractor.records.pack import pack_of
from extractor.records.scanning import CompiledPack
from ranker.records.templates import Templates
from suchlike.engine.document import Document
from suchlike.jobs.extract.reading import read_page, reader
from suchlike.jobs.extract.records import records_of

sys.path.append(str(Path(sys.argv[1], "tools")))
import score

PACKS = {"books": "book", "products": "product", "listings": "product"}
STAGES = {
    "all stages": [],
    "no non-rule stage": [without_layout],
    "no metadata": [without_metadata],
    "neither": [without_layout, without_metadata],
}
WAYS = {
    "the index alone": lambda _: lambda document: document.parsed.stream.page.attributes,
    "extract": lambda pack: reading(pack, site=False),
    "extract --site": lambda pack: reading(pack, site=True),
}
PASSES = 2


def paths_of(task):
    return sorted((score.unpacked() / task / "pages").glob("*/*"))


def extracted(task, compiled):
    documents = (Document(str(path), "", decode(path.read_bytes()), "", 0) for path in paths_of(task))
    pages = [page for document in documents if (page := read_page(compiled, document, "auto"))]
    templates, found = Templates(compiled.pack), defaultdict(list)
    for page in pages:
        templates.learn(page.site, page.drafts[0])
    for page in pages:
        found["/".join(Path(page.source).parts[-2:])] = list(
            map(vars, records_of(compiled.pack, templates, page))
        )
    return found


def stages():
    show, score.show = score.show, lambda *_: None
    for task in ("books", "products"):
        for name, removals in STAGES.items():
            with ExitStack() as removed:
                for removal in removals:
                    removed.enter_context(removal())
                found = extracted(task, CompiledPack(pack_of(PACKS[task])))
            score.extracted = lambda *_, found=found: found
            show(
                f"{task}, {name}",
                score.score_fields(Namespace(gold=None, task=task, rest=[], only="", errors=False)),
            )


def reading(pack, *, site):
    """What a worker calls for each page of a run."""
    return reader(Namespace(spec={"pack": pack, "site": site}))


def timed(way, task):
    """The CPU time of parsel and of this way, page by page in turn. Both start from the page's bytes."""
    read, spent = WAYS[way](PACKS[task]), Counter()
    # Small pages of no site load the libraries, as a worker's first pages do.
    warming = sorted(Path(sys.argv[1], "data", "cases").glob("*.html"))
    for path in (*warming, *paths_of(task)):
        body, url = path.read_bytes(), f"https://{path.parent.name}/{path.name}"
        start = time.process_time()
        Selector(decode(body))
        middle = time.process_time()
        with suppress(UnreadablePage):
            read(Document(url, path.parent.name, decode(body), url, 0))
        if path not in warming:
            spent.update(parsel=middle - start, own=time.process_time() - middle)
    return spent


def speed():
    """Each pass has a new process, so no cache knows a page or its site beforehand."""
    with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for way in WAYS:
            spent = {
                task: sum((pool.apply(timed, (way, task)) for _ in range(PASSES)), Counter())
                for task in PACKS
            }
            spent["all pages"] = sum(spent.values(), Counter())
            ratios = (f"{task} {own['own'] / own['parsel']:.1f}" for task, own in spent.items())
            print(f"{way}, times a parse: {', '.join(ratios)}")


if __name__ == "__main__":
    {"stages": stages, "speed": speed}[sys.argv[2]]()

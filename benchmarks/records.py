"""What each stage of `extract` adds, and its CPU time against a bare parse.

python -m benchmarks.records SHARED stages|speed
"""

import sys
import time
from argparse import Namespace
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path

from parsel import Selector

from benchmarks.stages import without_layout, without_metadata
from extractor.decoding import decode
from extractor.records.pack import pack_of
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack
from ranker.records.templates import Templates
from suchlike.engine.document import Document
from suchlike.jobs.extract.reading import read_page
from suchlike.jobs.extract.settling import records_of

sys.path.append(str(Path(sys.argv[1], "tools")))
import score

PACKS = {"books": "book", "products": "product", "listings": "product"}
STAGES = {
    "all stages": [],
    "no non-rule stage": [without_layout],
    "no metadata": [without_metadata],
    "neither": [without_layout, without_metadata],
}
PASSES = 3


def paths_of(task):
    return sorted((score.unpacked() / task / "pages").glob("*/*"))


def extracted(task, kit):
    documents = (Document(str(path), "", decode(path.read_bytes()), "", 0) for path in paths_of(task))
    pages = [page for document in documents if (page := read_page(kit, document, "auto"))]
    templates, found = Templates(kit.pack), defaultdict(list)
    for page in pages:
        templates.learn(page.site, page.drafts[0])
    for page in pages:
        found["/".join(Path(page.source).parts[-2:])] = list(map(vars, records_of(kit.pack, templates, page)))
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


def speed():
    """Both start from the page's bytes. The first pass fills the caches, as a worker's first pages do."""
    total = Counter()
    for task, pack in PACKS.items():
        kit, bodies = CompiledPack(pack_of(pack)), [path.read_bytes() for path in paths_of(task)]
        ways = {"parsel": Selector, "extract": lambda markup, kit=kit: read(kit, markup, "")}
        spent = Counter()
        for number in range(PASSES):
            for name, way in ways.items():
                start = time.process_time()
                for body in bodies:
                    way(decode(body))
                spent[name] += (time.process_time() - start) * bool(number)
        total.update(spent)
        print(f"{task}: {spent['extract'] / spent['parsel']:.2f} times a parse")
    print(f"all pages: {total['extract'] / total['parsel']:.2f} times a parse")


if __name__ == "__main__":
    {"stages": stages, "speed": speed}[sys.argv[2]]()

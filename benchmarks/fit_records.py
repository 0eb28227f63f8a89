"""Fits the weights that choose a record's values, and scores each site with the weights fitted without it.

python -m benchmarks.fit_records SHARED [--errors] [--write]

Only --write replaces the shipped weights.
"""

import sys
from argparse import Namespace
from collections import defaultdict
from itertools import pairwise

import numpy as np

from benchmarks.records import PACKS, score
from benchmarks.regression import Examples, fitted, write_weights
from extractor.decoding import decode
from extractor.records.detail_page import DetailPage
from extractor.records.pack import pack_of
from extractor.records.scanning import CompiledPack, ScannedPage
from extractor.records.scorer import MEANINGS, WEIGHTS_FILE, Scorer
from ranker.records.templates import Templates
from suchlike.engine.document import Document
from suchlike.jobs.extract.reading import read_page
from suchlike.jobs.extract.records import records_of

TASKS = ("books", "products")
RIDGE = 0.4
# Thirty sites show many features only once or twice, so each weight starts from what its feature should mean.
PRIORS = {
    **{
        "bias": -2.8,
        "declared": 4.2,
        "ruled": 4.6,
        "guessed": 2.8,
        "title": 6,
        "repeated": 0.5,
        "echoed": 0.8,
    },
    **{"first": 0.8, "far": -0.4, "astray": -0.8, "before": -0.6, "by_button": 0.7, "margin": -1.2},
    **{"hidden": -1, "amount": 2, "price_label": 2.2, "plain_label": 1.4, "called_price": 1.2},
    **{"stressed": 0.4, "linked": -1.5, "wordy": -1.2, "other_label": -1.2, "charge": -5, "side_price": -3},
    **{
        "former": -6,
        "seems_former": -2.5,
        "reduced": 1,
        "other_variant": -10,
        "unseen": -1,
        "list_marked": 4.5,
        "list_hinted": 3.2,
    },
    **{"list_apart": -1.2, "list_impossible": -8, "stated": 3.8, "control": 3.4, "of_option": -3},
    **{
        "leads": 1,
        "agreed": 1.5,
        "prose": -4.5,
        "list_of_other": -5,
        "against_button": -3.5,
        "against_notice": -4,
    },
}
BANDS = (0.25, 0.5, 0.7, 0.9, 1.01)


def sites_of(task):
    sites, folder = defaultdict(list), score.unpacked() / task
    for gold in score.gold_pages(folder, ""):
        path = folder / "pages" / gold["page"]
        sites[path.parent.name].append((gold, Document(str(path), "", decode(path.read_bytes()), "", 0)))
    return sites


def examples(compiled, site, pages):
    """A site weighs as much as six pages at most, since its pages repeat one template."""
    for gold, document in pages:
        for name, found in (
            DetailPage(ScannedPage(compiled, document.parsed, document.source)).proposals().items()
        ):
            if found and name in gold["fields"]:
                features = {
                    k: np.array([float(one.features.get(k, 0)) for one in found]) for k in list(MEANINGS)[1:]
                }
                right = [score.same_value(name, one.candidate.value, gold["fields"][name]) for one in found]
                yield Examples(
                    site, features, np.array(right, float), np.full(len(found), min(1, 6 / len(pages)))
                )


def left_out(compiled, sites, weights, verdicts):
    found = defaultdict(list)
    for site, pages in sites.items():
        compiled.scorer, templates = Scorer(weights[site]), Templates(compiled.pack)
        read = [(gold, page) for gold, document in pages if (page := read_page(compiled, document, "auto"))]
        for _, page in read:
            templates.learn(page.site, page.drafts[0])
        for gold, page in read:
            first, *_ = records = records_of(compiled.pack, templates, page)
            found[gold["page"]] = list(map(vars, records))
            verdicts += [
                (first.evidence[name].confidence, score.same_value(name, first.fields[name], accepted))
                for name, accepted in gold["fields"].items()
                if name in first.evidence
            ]
    return found


def main():
    packs = {task: CompiledPack(pack_of(PACKS[task])) for task in TASKS}
    sites, seen, verdicts = {task: sites_of(task) for task in TASKS}, [], []
    for task, compiled in packs.items():
        compiled.scorer = Scorer(PRIORS)
        seen += [one for site, pages in sites[task].items() for one in examples(compiled, site, pages)]
    weights = fitted(seen, PRIORS, RIDGE)
    if "--write" in sys.argv:
        write_weights(WEIGHTS_FILE, "fit_records.py", {"values": weights[None]})
    show, score.show = score.show, lambda *_: None
    for task, compiled in packs.items():
        found = left_out(compiled, sites[task], defaultdict(lambda: weights[None], weights), verdicts)
        score.extracted = lambda *_, found=found: found
        options = Namespace(gold=None, task=task, rest=[], only="", errors="--errors" in sys.argv)
        show(f"{task}, site left out", score.score_fields(options))
    for low, high in pairwise(BANDS):
        if band := [pair for pair in verdicts if low <= pair[0] < high]:
            said, right = np.mean(band, axis=0)
            print(f"confidence from {low}: {len(band)} values, mean {said:.2f}, right {right:.2f}")


if __name__ == "__main__":
    main()

"""Fit the weights by which offers are matched, and report on each set with weights fitted without it.

python -m benchmarks.fit_matching FOLDER

FOLDER has a folder for each set, with `offers.jsonl` to import and `pairs.tsv`, the pairs of addresses that
are one item. A set with "books" in its name is read with the book pack.
"""

import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.regression import Examples, fitted, write_weights
from extractor.records.pack import pack_of
from ranker.records import matching
from ranker.records.linking import Linking
from ranker.records.pairs import WEIGHTS_FILE, OfferPairs
from ranker.records.traits import traits_of
from suchlike.jobs.catalogue.importing import Feed

# Few sets have dates, authors, makers or subtitles, so they could not be left out without these.
PRIORS = {"same_date": 2.0, "other_date": -1.5, "same_main_title": 2.0, "same_person": 1.0, "same_maker": 0.5}
RIDGE = 20.0
# Each set weighs as much as this many true pairs.
PAIRS = 1000


class MatchingSet:
    def __init__(self, folder):
        self.name, self.pack = folder.name, pack_of("book" if "books" in folder.name else "product")
        self.offers = sorted(Feed(self.pack, folder / "offers.jsonl").sightings(), key=lambda one: one.id)
        self.traits = [traits_of(self.pack, one) for one in self.offers]
        self.candidates = found = OfferPairs(self.traits)
        places = {one.url: place for place, one in enumerate(self.offers)}
        lines = (folder / "pairs.tsv").read_text().splitlines()
        self.wanted = {tuple(sorted(places.get(url, -1) for url in line.split())) for line in lines}
        self.labels = np.array(
            [pair in self.wanted for pair in zip(found.left, found.right, strict=True)], float
        )
        blocks, self.kins = defaultdict(list), {}
        for one in self.offers:
            own = matching.signature(self.pack, one)
            blocks[matching.block_of(own) or one.id].append((one, own))
        for block in blocks.values():
            self.kins |= zip((one.id for one, _ in block), matching.items_of(self.pack, block), strict=True)

    def examples(self, features):
        return Examples(
            self.name, features, self.labels, np.full(len(self.labels), PAIRS / self.labels.sum())
        )

    def scores(self, weights):
        """Precision, recall and F1 over the pairs of offers from different shops."""
        linking = Linking(self.traits, [self.kins[one.id] for one in self.offers])
        linking.join_by_pairs(self.candidates, self.candidates.chances(weights), self.pack.name == "book")
        items = defaultdict(list)
        for place, group in enumerate(linking.groups):
            items[group].append(place)
        pairs = (pair for own in items.values() for pair in combinations(own, 2))
        given = {(a, b) for a, b in pairs if self.offers[a].site != self.offers[b].site}
        right = len(given & self.wanted)
        return right / len(given), right / len(self.wanted), 2 * right / (len(given) + len(self.wanted))


def weights_of(sets):
    alone = fitted([one.examples(one.candidates.features) for one in sets], PRIORS, RIDGE)[None]
    rivals = fitted([one.examples(one.candidates.among_rivals(alone)) for one in sets], PRIORS, RIDGE)[None]
    return {"alone": alone, "among_rivals": rivals}


if __name__ == "__main__":
    sets = [MatchingSet(folder) for folder in sorted(Path(sys.argv[1]).iterdir()) if folder.is_dir()]
    write_weights(WEIGHTS_FILE, "fit_matching.py", weights_of(sets))
    scores = {one.name: one.scores(weights_of([other for other in sets if other is not one])) for one in sets}
    for name, own in (scores | {"mean": np.mean(list(scores.values()), 0)}).items():
        print("{}, left out: precision {:.3f}, recall {:.3f}, f1 {:.3f}".format(name, *own))

"""The pairs being described, and what several groups of features need of them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ranker.synonyms.candidates import Candidates
from ranker.synonyms.corpus import SAMPLE, Corpus, WordPlaces
from ranker.synonyms.shop import Shop
from ranker.synonyms.sparse import Values, cosines, meetings, sampled, sizes
from ranker.synonyms.terms import Pair, is_unspaced

Features = dict[str, Values]


class Batch:
    """Pair `n` is of the terms numbered `left[n]` and `right[n]`."""

    def __init__(self, shop: Shop, candidates: Candidates, pairs: Sequence[Pair]) -> None:
        self.shop, self.candidates, self.pairs = shop, candidates, pairs
        self.terms = sorted({term for pair in pairs for term in pair})
        numbers = {term: number for number, term in enumerate(self.terms)}
        self.left, self.right = (
            np.array([numbers[pair[side]] for pair in pairs], np.int64) for side in (0, 1)
        )

    @cached_property
    def in_titles(self) -> WordPlaces:
        return self.shop.titles.places(self.terms)

    @cached_property
    def in_queries(self) -> WordPlaces:
        return self.shop.queries.places(self.terms)

    def both(self, name: str, values: Values) -> Features:
        """A property of terms as one of pairs, in which their order does not matter."""
        return either(name, values[self.left], values[self.right])

    def heads(self, corpus: Corpus) -> Features:
        """The habits of each term's last word or character, which tell goods from colours and sizes."""
        lasts = [term[-1] if is_unspaced(term[-1]) else term.split()[-1] for term in self.terms]
        heads, head = np.unique(lasts, return_inverse=True)
        places = corpus.places(heads.tolist())
        return self.both("head_closing", places.closing[head]) | self.both(
            "head_position", places.position[head]
        )

    def meeting(self, places: WordPlaces) -> Features:
        """How often the two terms share a text, and how often they touch there."""
        counts, lengths = places.counts, places.lengths
        flip = counts[self.left] > counts[self.right]
        rare, common = np.where(flip, self.right, self.left), np.where(flip, self.left, self.right)
        few = sampled(places.starts, SAMPLE)
        met, near = np.zeros((2, len(rare)))
        for pair, one, other in meetings(few, places.starts, rare, common):
            gap = np.maximum(one - other - lengths[common[pair]], other - one - lengths[rare[pair]])
            # A term that is only there as part of the other has not met it.
            np.add.at(met, pair, gap >= 0)
            np.add.at(near, pair, (gap >= 0) & (gap <= 1))
        share = met / sizes(few)[rare]
        together = share * counts[rare]
        return {
            "together": together,
            "share_of_rarer": share,
            "share_of_commoner": together / (counts[common] + 1),
            "adjacent": near / met,
        }

    def company(self, corpus: Corpus, places: WordPlaces) -> Features:
        """How the two terms meet, how each stands in its texts, and how alike their other words are."""
        counts = places.counts
        contexts = corpus.contexts(places.holders, self.terms)
        focus = np.sqrt(contexts.multiply(contexts).sum(axis=1))
        return {
            **self.both("count", counts if corpus.texts else np.full(len(counts), np.nan)),
            **self.meeting(places),
            "context": cosines(contexts, self.left, self.right),
            **self.both("focus", np.where(counts, focus, np.nan)),
            **self.both("alone", places.alone),
            **self.both("closing", places.closing),
            **self.both("position", places.position),
        }


def either(name: str, one: Values, other: Values) -> Features:
    return {f"least_{name}": np.minimum(one, other), f"most_{name}": np.fmax(one, other)}

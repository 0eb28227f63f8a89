"""How sellers use the words by which two terms differ: 抽屉 and 透明, of 抽屉收纳盒 and 透明收纳盒.

Those of equals turn up in the same titles. Those of siblings are common words that exclude each other.
"""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Prefix

from ranker.synonyms.features.batch import Batch, Features, either
from ranker.synonyms.sparse import Values
from ranker.synonyms.terms import Pair, is_unspaced, squeezed, stem, without_common_ends

# Words that start with this many like letters have one root: fence and fencing.
ROOT = 4


def features(batch: Batch) -> Features:
    titles = batch.shop.titles
    parts = {n: part for n, pair in enumerate(batch.pairs) if (part := _chinese_parts(*pair))}
    inner = Batch(batch.shop, batch.candidates, list(parts.values()))
    places = inner.in_titles
    found = inner.meeting(places) | inner.both("count", places.counts) | inner.both("closing", places.closing)
    columns = {name: np.full(len(batch.pairs), np.nan) for name in found}
    for name, values in found.items():
        columns[name][list(parts)] = values if titles.texts else np.nan
    return columns | either("real_word", *_real_words(batch))


def _real_words(batch: Batch) -> Iterator[Values]:
    """For each side, how often sellers write the commonest of its words whose root the other side lacks."""
    counts, forms = batch.shop.titles.word_counts, list(map(squeezed, batch.terms))
    roots = [
        [(stem(word)[:ROOT], counts[word]) for word in term.split() if not is_unspaced(word)]
        for term in batch.terms
    ]
    sides = batch.left.tolist(), batch.right.tolist()
    for order in (sides, sides[::-1]):
        found = [
            max([count for root, count in roots[a] if root not in forms[b]], default=0)
            for a, b in zip(*order, strict=True)
        ]
        yield np.array(found) * (1 if counts else np.nan)


def _chinese_parts(one: str, other: str) -> Pair | None:
    """What is left of two Chinese terms that share a character, without their common ends."""
    if set(one).isdisjoint(other) or not (is_unspaced(one) and is_unspaced(other)):
        return None
    start, (a, b) = Prefix.similarity(one, other), without_common_ends(one, other)
    return _widened(one, start, a), _widened(other, start, b)


def _widened(term: str, start: int, rest: str) -> str:
    """A single character is no word, so it is taken with the one that it most likely makes a word with."""
    if len(rest := rest.strip()) > 1:
        return rest
    start = max(0, min(start, len(term) - 2))
    if len(term) > 3:
        start -= start % 2
    return term[start : start + 2].strip()

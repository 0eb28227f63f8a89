"""How sellers use two terms in titles."""

from collections import Counter

import numpy as np

from ranker.synonyms.features.batch import Batch, Features, either
from ranker.synonyms.sparse import Values
from ranker.synonyms.terms import is_unspaced


def features(batch: Batch) -> Features:
    titles, found = batch.shop.titles, batch.candidates
    company = batch.company(titles, batch.in_titles)
    seen = np.where(company["least_count"] > 0, 1, np.nan)
    listed = np.array([found.listed.get(pair, 0) for pair in batch.pairs]) * seen
    return {
        **company,
        **batch.heads(titles),
        "listed": listed,
        "listed_share": listed / company["least_count"],
        "bracketed": np.array([found.bracketed.get(pair, 0) for pair in batch.pairs]) * seen,
        **_partners(batch, listed),
    }


def _partners(batch: Batch, listed: Values) -> Features:
    """A brand has one name in the other script, so a term with a better partner there is spoken for.

    `main_partner` is 1 if no term in the other script is listed with it more often than the pair's other.
    `other_partner` is the share of its titles that list it with a better one.
    """
    best: Counter[str] = Counter()
    for (a, b), count in batch.candidates.listed.items():
        if is_unspaced(a) != is_unspaced(b):
            best[a], best[b] = max(best[a], count), max(best[b], count)
    most = np.array([best[term] for term in batch.terms], np.float64)
    share, sides = most / (batch.in_titles.counts + 1), (batch.left, batch.right)
    main = [((listed + 0.5) / (most[side] + 0.5)).clip(max=1) for side in sides]
    other = [share[side] * (1 - own) for side, own in zip(sides, main, strict=True)]
    return either("main_partner", *main) | either("other_partner", *other)

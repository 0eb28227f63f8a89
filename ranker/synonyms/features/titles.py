"""How sellers use two terms in titles."""

import numpy as np

from ranker.synonyms.features.batch import Batch, Features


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
    }

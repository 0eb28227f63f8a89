"""What buyers click after searching with two terms."""

import numpy as np

from ranker.synonyms.corpus import CONTEXT, SAMPLE
from ranker.synonyms.features.batch import Batch, Features, either
from ranker.synonyms.sparse import cosines, dots, largest, matrix, product, scaled, sizes


def features(batch: Batch) -> Features:
    shop, left, right = batch.shop, batch.left, batch.right
    each = largest(scaled(shop.clicks, 1), CONTEXT)
    items = product(largest(batch.in_queries.holders, SAMPLE), each, CONTEXT)
    whole = {n: shop.query_numbers[term] for n, term in enumerate(batch.terms) if term in shop.query_numbers}
    alone = matrix(np.ones(len(whole)), list(whole), list(whole.values()), batch.in_queries.starts.shape)
    same_items = cosines(items, left, right)
    clicked = same_items * 0
    swaps = [batch.candidates.swapped.get(pair, [0]) for pair in batch.pairs]
    titles = scaled(items @ shop.item_titles, 1)
    holders = batch.in_titles.holders

    def leads(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        """The share of the one's clicks that go to titles with the other."""
        return np.where(sizes(titles)[one] > 0, np.nan_to_num(dots(titles, holders, one, other)), np.nan)

    return {
        "items": same_items,
        "items_alone": cosines(alone @ each, left, right),
        "simrank": np.array(list(map(max, swaps))) + clicked,
        "swaps": np.array(list(map(sum, swaps))) + clicked,
        "titles": cosines(shop.titles.contexts(titles), left, right),
        **either("leads_to_other", leads(left, right), leads(right, left)),
        **either("leads_to_itself", leads(left, left), leads(right, right)),
    }

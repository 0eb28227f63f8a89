"""What is known of a pair, in the paper's four groups and a fifth. Evidence that the shop lacks is NaN."""

from collections.abc import Sequence

import numpy as np

from ranker.synonyms.candidates import Candidates
from ranker.synonyms.features import clicks, differences, literal, queries, titles
from ranker.synonyms.features.batch import Batch, Features
from ranker.synonyms.shop import Shop
from ranker.synonyms.terms import Pair

GROUPS = {"literal": literal, "title": titles, "difference": differences, "query": queries, "click": clicks}


def features_of(shop: Shop, candidates: Candidates, pairs: Sequence[Pair]) -> Features:
    """Each is named after its group, as in "title.context". No value depends on the other pairs asked for."""
    batch = Batch(shop, candidates, pairs)
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            f"{group}.{name}": np.asarray(values, np.float32)
            for group, module in GROUPS.items()
            for name, values in module.features(batch).items()
        }

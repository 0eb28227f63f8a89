"""How buyers use two terms in queries."""

from collections import defaultdict
from itertools import count

import numpy as np

from ranker.synonyms.corpus import SAMPLE
from ranker.synonyms.features.batch import Batch, Features
from ranker.synonyms.sparse import dots, largest, matrix, owners


def features(batch: Batch) -> Features:
    shop, places = batch.shop, batch.in_queries
    numbers = [shop.query_numbers.get(term) for term in batch.terms]
    uses = np.array([0 if number is None else shop.uses[number] for number in numbers], np.float64)
    company = batch.company(shop.queries, places)
    frames = _frames(batch)
    return {
        **company,
        **batch.heads(shop.queries),
        **batch.both("uses", uses if shop.queries.texts else uses * np.nan),
        "frames": frames,
        "frame_share": frames / company["least_count"].clip(max=SAMPLE),
    }


def _frames(batch: Batch) -> np.ndarray:
    """In how many of their commonest queries the one term can stand for the other and make a known query."""
    starts, queries = batch.in_queries.starts, batch.shop.queries.texts
    common = starts.multiply(largest(batch.in_queries.holders, SAMPLE)).tocsr()
    numbers: defaultdict[tuple[str, str], int] = defaultdict(count().__next__)
    terms = owners(common)
    opens = common.data.astype(np.int64) - 1
    spans = zip(
        common.indices.tolist(),
        opens.tolist(),
        (opens + batch.in_queries.lengths[terms]).tolist(),
        strict=True,
    )
    columns = [numbers[queries[n][:start].strip(), queries[n][end:].strip()] for n, start, end in spans]
    frames = matrix(np.ones(len(columns)), terms, columns, (len(batch.terms), len(numbers)))
    return dots(frames, frames, batch.left, batch.right)

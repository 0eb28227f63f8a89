"""The paper's ranking of a graph's candidates, and its baseline."""

from collections.abc import Iterator

import numpy as np

from ranker.lists.graph import Graph
from ranker.lists.pagerank import pagerank


def rank(graph: Graph, method: str) -> Iterator[tuple[int, float]]:
    """Every candidate, best first, with its score relative to the best one's."""
    if not graph.names:
        return iter(())
    if method == "frequency":
        scores = np.bincount(graph.candidates).astype(np.float64)
    else:
        scores = pagerank(graph.size, graph.edges)[: len(graph.names)]
    scores = (scores / scores.max()).round(9)
    order = np.argsort(-scores, kind="stable")
    return zip(order.tolist(), scores[order].tolist(), strict=True)

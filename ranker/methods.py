"""The ways to rank a graph's candidates."""

from collections.abc import Iterator

import numpy as np

from ranker.graph import Graph
from ranker.pagerank import Floats, pagerank

# A list weighs this many times more for each further seed that it holds.
SEED_FACTOR = 8.0
MAX_SEEDS_WEIGHED = 5
# Longer walks than the paper's reach the names that share no list with two seeds.
SEED_RESTART = 0.05


def rank(graph: Graph, method: str) -> Iterator[tuple[int, float]]:
    """Every candidate, best first, with its score relative to the best one's."""
    if not graph.names:
        return iter(())
    if method == "frequency":
        scores = np.bincount(graph.candidates).astype(np.float64)
    else:
        scores = (pagerank(graph.size, graph.edges) if method == "paper" else _from_seeds(graph))[
            : len(graph.names)
        ]
    scores = (scores / scores.max()).round(9)
    order = np.argsort(-scores, kind="stable")
    return zip(order.tolist(), scores[order].tolist(), strict=True)


def _from_seeds(graph: Graph) -> Floats:
    is_seed = np.isin(np.arange(graph.size), graph.seeds).astype(np.float64)
    seeds_held = np.bincount(graph.structures, is_seed[graph.candidates])
    weights = SEED_FACTOR ** (np.minimum(seeds_held, MAX_SEEDS_WEIGHED) - 1)
    edges = graph.edges
    edges.weights[: len(graph.structures) + len(weights)] = np.concatenate(
        (weights[graph.structures], weights)
    )
    return pagerank(graph.size, edges, is_seed, SEED_RESTART)

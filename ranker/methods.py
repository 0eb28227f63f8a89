"""The ways to turn findings into a ranked list."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from extractor.lists.findings import PageFindings
from ranker.graph import Graph
from ranker.pagerank import Floats, pagerank

# A list weighs this many times more for each further seed that it holds.
SEED_FACTOR = 8.0
MAX_SEEDS_WEIGHED = 5
# Longer walks than the paper's reach the names that share no list with two seeds.
SEED_RESTART = 0.05


@dataclass(frozen=True)
class Ranked:
    """A candidate. `score` is relative to the best one's."""

    name: str
    score: float
    sources: list[str]


def rank(pages: Iterable[PageFindings], method: str) -> list[Ranked]:
    """Every candidate, best first."""
    graph = Graph(pages, _seed_weight) if method == "default" else Graph(pages)
    if not graph.names:
        return []
    size = len(graph.kinds)
    scores: Floats
    if method == "frequency":
        scores = np.array([graph.extractions[node] for node in range(size)], np.float64)
    elif method == "paper":
        scores = pagerank(size, graph.edges)
    else:
        seeds = np.array([kind == "seed" for kind in graph.kinds], np.float64)
        scores = pagerank(size, graph.edges, seeds, SEED_RESTART)
    nodes = list(graph.names.values())
    relative = (scores[nodes] / scores[nodes].max()).round(9).tolist()
    ranked = [
        Ranked(graph.labels[node], score, graph.sources[node])
        for node, score in zip(nodes, relative, strict=True)
    ]
    return sorted(ranked, key=lambda row: -row.score)


def _seed_weight(seeds: int) -> float:
    return SEED_FACTOR ** (min(seeds, MAX_SEEDS_WEIGHED) - 1)

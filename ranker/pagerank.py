"""PageRank on a sparse undirected graph."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The paper's λ: the chance of jumping instead of following an edge.
RESTART = 0.15
TOLERANCE = 1e-10
MAX_STEPS = 200


@dataclass(frozen=True)
class Edges:
    """Edge `i` joins nodes `left[i]` and `right[i]`, both ways, with a positive weight."""

    left: NDArray[np.int64]
    right: NDArray[np.int64]
    weights: Floats


def pagerank(size: int, edges: Edges, restart_at: Floats | None = None, restart: float = RESTART) -> Floats:
    """The stationary distribution of a walk that jumps to `restart_at`, or anywhere."""
    from scipy.sparse import coo_array

    one_way = coo_array((edges.weights, (edges.left, edges.right)), shape=(size, size))
    matrix = (one_way + one_way.T).tocsr()
    degrees = matrix.sum(axis=1)
    share = np.divide(1 - restart, degrees, out=np.zeros(size), where=degrees > 0)
    jump = np.full(size, 1 / size) if restart_at is None else restart_at / restart_at.sum()
    ranks: Floats = jump
    for _ in range(MAX_STEPS):
        walked = matrix @ (ranks * share)
        previous, ranks = ranks, walked + (1 - walked.sum()) * jump
        if np.abs(ranks - previous).sum() < TOLERANCE:
            break
    return ranks

"""PageRank on a sparse undirected graph."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ranker.arrays import Floats

# The paper's λ: the chance of jumping instead of following an edge.
RESTART = 0.15
# Of the sum of all changes in one step.
TOLERANCE = 1e-6
MAX_STEPS = 200


@dataclass(frozen=True)
class Edges:
    """Edge `i` joins nodes `left[i]` and `right[i]`, both ways, with a positive weight."""

    left: NDArray[np.int32]
    right: NDArray[np.int32]
    weights: Floats


def pagerank(size: int, edges: Edges) -> Floats:
    """The stationary distribution of a walk that may jump anywhere."""
    from scipy.sparse import coo_array

    one_way = coo_array((edges.weights, (edges.left, edges.right)), shape=(size, size)).tocsr()
    other_way = one_way.T
    degrees = one_way.sum(axis=0) + one_way.sum(axis=1)
    share = np.divide(1 - RESTART, degrees, out=np.zeros(size), where=degrees > 0)
    jump = np.full(size, 1 / size)
    # An undirected walk has real eigenvalues, so Chebyshev's extrapolation applies. This graph is nearly
    # bipartite, and plain iteration would take over three times the steps.
    ranks: Floats = jump
    previous, boost = jump, 1.0
    for step in range(MAX_STEPS):
        leaving = ranks * share
        walked = one_way @ leaving + other_way @ leaving + RESTART * jump
        if np.abs(walked - ranks).sum() < TOLERANCE:
            break
        previous, ranks = ranks, previous + boost * (walked - previous)
        boost = 1 / (1 - (1 - RESTART) ** 2 * (boost / 4 if step else 1 / 2))
    return np.asarray(ranks / ranks.sum())

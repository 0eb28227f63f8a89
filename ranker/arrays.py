"""What the jobs' arithmetic shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Added to a divisor that may be 0.
TINY = 1e-9


def logistic(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds.clip(-50, 50)))
    return chance


def logit(chance: Floats) -> Floats:
    odds: Floats = np.log((chance + 1e-3) / (1 - chance + 1e-3))
    return odds


def greatest(groups: NDArray[np.integer], values: NDArray[np.generic], size: int) -> Floats:
    """For each group, the greatest of its values, or 0."""
    most = np.zeros(size)
    np.maximum.at(most, groups, values.astype(np.float64))
    return most

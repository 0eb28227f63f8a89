"""What the jobs' arithmetic shares."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def logistic(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds.clip(-50, 50)))
    return chance

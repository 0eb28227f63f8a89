"""What the jobs' arithmetic shares."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Added to a divisor that may be 0.
TINY = 1e-9
# Long arrays are worked on this many values at a time, so that a formula's steps take no memory to speak of.
BLOCK = 1 << 15


def _blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + BLOCK) for start in range(0, length, BLOCK))


def blockwise(length: int, formula: Callable[[slice], NDArray[np.generic]]) -> Floats:
    """The array of which `formula` gives each part."""
    values = np.empty(length)
    for part in _blocks(length):
        values[part] = formula(part)
    return values


def sums(groups: NDArray[np.integer], formula: Callable[[slice], NDArray[np.generic]], size: int) -> Floats:
    """For each group, the sum of its values, which `formula` gives part by part."""
    total = np.zeros(size)
    for part in _blocks(len(groups)):
        np.add.at(total, groups[part], formula(part).astype(np.float64, copy=False))
    return total


def logistic(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds.clip(-50, 50)))
    return chance


def logit(chance: Floats) -> Floats:
    odds: Floats = np.log((chance + 1e-3) / (1 - chance + 1e-3))
    return odds


def greatest(groups: NDArray[np.integer], values: NDArray[np.generic], size: int) -> Floats:
    """For each group, the greatest of its values, or 0."""
    return maxima(groups, values.__getitem__, size)


def maxima(groups: NDArray[np.integer], formula: Callable[[slice], NDArray[np.generic]], size: int) -> Floats:
    """As `greatest`, of values that `formula` gives part by part."""
    most = np.zeros(size)
    for part in _blocks(len(groups)):
        np.maximum.at(most, groups[part], formula(part).astype(np.float64, copy=False))
    return most


def totals(groups: NDArray[np.integer], values: NDArray[np.generic], size: int) -> Floats:
    """As `sums`, of values that are at hand."""
    return sums(groups, values.__getitem__, size)


def grouped(groups: NDArray[np.integer], size: int) -> Callable[[int], NDArray[np.int32]]:
    """What gives the places of a group, in order. One sort of them all would take four times the memory."""
    counts = sums(groups, lambda part: np.ones(len(groups[part])), size).astype(np.int32)
    order, ends = np.empty(len(groups), np.int32), np.cumsum(counts, dtype=np.int32) - counts
    for part in _blocks(len(groups)):
        places = np.argsort(groups[part], kind="stable")
        own = groups[part][places]
        order[ends[own] + np.arange(len(own)) - own.searchsorted(own)] = places + part.start
        np.add.at(ends, own, np.int32(1))
    return lambda group: order[ends[group - 1] if group else 0 : ends[group]]

"""Histogram gradient boosting of the log loss. The trees are those of scikit-learn, which a test checks."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from extractor.page import Indices
from ranker.arrays import Floats, logistic
from ranker.synonyms.sparse import Values

# Labels are few and hints are noisy, so the trees are small and each takes a short step.
TREES, DEPTH, MIN_LEAF, LEARNING_RATE, L2 = 60, 3, 40, 0.1, 5
# Nor may a split fit them closely: it sees coarse bins, of a random share of the features.
BINS, FEATURE_SHARE = 31, 0.3
# Rows with less curvature than this are settled, and get no leaf of their own.
MIN_HESSIAN = 1e-3
# What scikit-learn derives from `random_state=0`, so that both draw the same features.
SEED = 2546248239
# The threshold that parts the missing values from all others. JSON has no infinity.
ABOVE_ALL = 1e300

# A feature's number, the threshold, whether a missing value goes left, the left and the right node, and the
# value. A leaf leads to node 0.
Node = tuple[int, float, bool, int, int, float]


class _Leaf(NamedTuple):
    rows: Indices
    value: float = 0
    # The bounds that keep the tree monotonic, on all values below this node.
    low: float = -math.inf
    high: float = math.inf
    depth: int = 0


class _Split(NamedTuple):
    gain: float
    question: tuple[int, float, bool]
    children: tuple[_Leaf, _Leaf]


def boost(
    columns: Sequence[Values], truth: Values, weights: Values, directions: Sequence[int]
) -> tuple[float, list[list[Node]]]:
    """The base log odds and the trees. The odds only rise with a column of direction 1, and fall with -1."""
    weights = weights.astype(np.float64)
    grower = _Grower([column.astype(np.float64) for column in columns], weights, directions)
    base = math.log(weights[truth].sum() / weights[~truth].sum())
    odds, trees = np.full(len(truth), base), []
    for _ in range(TREES):
        chance = logistic(odds)
        # Rounded, they add up to the same in any order, so that equally good splits tie.
        slopes = (weights * [chance - truth, chance * (1 - chance)]).astype(np.float32)
        tree, steps = grower.grow(slopes.astype(np.float64))
        trees.append(tree)
        odds += steps
    return base, trees


def _thresholds(column: Floats, weights: Floats) -> Floats:
    """The top of each bin: halfway between the values if they are few, or else at weighted quantiles."""
    order = np.argsort(column)[: np.count_nonzero(~np.isnan(column))]
    values, distinct = column[order], np.unique(column[order])
    below, above = distinct[:-1], distinct[1:]
    if len(distinct) > BINS:
        mass = weights[order].cumsum()
        wanted = np.linspace(0, 100, BINS + 1)[1:-1] / 100 * mass[-1]
        below, above = values[mass.searchsorted(wanted)], values[mass.searchsorted(wanted, "right")]
    return np.append(np.unique((below + above) / 2), ABOVE_ALL)


class _Grower:
    def __init__(self, columns: list[Floats], weights: Floats, directions: Sequence[int]) -> None:
        self.thresholds = [_thresholds(column, weights) for column in columns]
        missing = np.isnan(columns)
        # Missing values have a bin after the others.
        self.bins = np.where(missing, BINS, list(map(np.searchsorted, self.thresholds, columns)))
        self.missing, self.directions = missing.sum(axis=1), np.array(directions)
        self.random = np.random.default_rng(SEED)

    def grow(self, slopes: Floats) -> tuple[list[Node], Floats]:
        """A tree for the rows' gradients and hessians, best split first, and what it adds to each row."""
        tree: list[Node] = []
        splits: dict[int, _Split] = {}
        steps = np.zeros(slopes.shape[1])

        def add(leaf: _Leaf) -> int:
            if split := self._best_split(leaf, slopes):
                splits[len(tree)] = split
            steps[leaf.rows] = step = LEARNING_RATE * leaf.value
            tree.append((0, 0, False, 0, 0, step))
            return len(tree) - 1

        add(_Leaf(np.arange(len(steps))))
        while splits:
            at = max(splits, key=lambda node: splits[node].gain)
            _, question, (left, right) = splits.pop(at)
            tree[at] = (*question, add(left), add(right), 0)
        return tree, steps

    def _best_split(self, leaf: _Leaf, slopes: Floats) -> _Split | None:
        rows, value, low, high, depth = leaf
        if depth == DEPTH or len(rows) < 2 * MIN_LEAF:
            return None
        drawn = self.random.permutation(len(self.bins)) < math.ceil(FEATURE_SHARE * len(self.bins))
        features, parts = np.flatnonzero(drawn), (*slopes[:, rows], None)
        bins = self.bins[features].take(rows, axis=1)
        histograms = np.array([[np.bincount(own, part, BINS + 1) for own in bins] for part in parts])
        # The cuts: after each bin with missing values to the right, then back again with them to the left.
        sums, total = histograms[..., :BINS].cumsum(axis=2), histograms[:, :1].sum(axis=2, keepdims=True)
        lefts = np.concatenate((sums, sums[..., ::-1] + histograms[..., BINS:]), axis=2)
        gradients, hessians, counts = np.stack((lefts, total - lefts), axis=1)
        values = (-gradients / (hessians + L2)).clip(low, high)
        allowed = ((counts >= MIN_LEAF) & (hessians >= MIN_HESSIAN)).all(axis=0)
        allowed &= self.directions[features, None] * (values[1] - values[0]) >= 0
        gains = allowed * (total[0] * value - gradients[0] * values[0] - gradients[1] * values[1])
        best, cut = divmod(int(gains.argmax()), 2 * BINS)
        if gains[best, cut] <= 0:
            return None

        feature, last, missing_left = int(features[best]), min(cut, 2 * BINS - 1 - cut), cut >= BINS
        goes_left = np.where(bins[best] == BINS, missing_left, bins[best] <= last)
        if not self.missing[feature]:
            missing_left = 2 * int(goes_left.sum()) > len(rows)
        left, right = values[:, best, cut].tolist()
        under, over, free = (low, (left + right) / 2), ((left + right) / 2, high), (low, high)
        bounds = {1: (under, over), -1: (over, under), 0: (free, free)}[self.directions[feature]]
        children = (
            _Leaf(rows[goes_left], left, *bounds[0], depth + 1),
            _Leaf(rows[~goes_left], right, *bounds[1], depth + 1),
        )
        question = (feature, float(self.thresholds[feature][last]), missing_left)
        return _Split(gains[best, cut], question, children)

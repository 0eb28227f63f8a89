"""The graph of seeds, sites, lists and names, and personalised PageRank on it."""

import numpy as np
from numpy.typing import NDArray

from extractor.page import Indices
from ranker.arrays import TINY, Floats, greatest, sums
from ranker.lists.found_lists import FoundLists

# The chance of jumping back to the seeds. It is high, so that the walk cannot settle in a commoner kind.
RESTART = 0.5
# Each step halves the error.
STEPS = 8
# Of more seeds than this, a list may lack some.
FULL_SEEDS = 3
# Sizes are compared with this added, so that a name more or less in a short list matters little.
SIZE_OFFSET = 5
# No list is taken for purer than this.
SURE = 0.98


class ListGraph:
    """`entity[k]` is the entity that key `k` names. Entry `e` is the entity `members[e]` in the list
    `lists[e]`.

    A *claim* is a site's word for an entity, however many of its lists hold it: entry `e` makes the claim
    `claim[e]`, and claim `c` is for `claimed[c]` by `site[c]`.
    """

    def __init__(self, found: FoundLists, entity: Indices) -> None:
        self.found, self.entity, self.size = found, entity, len(found.keys)
        lists = np.repeat(np.arange(len(found.page_of), dtype=np.int32), np.diff(found.starts))
        members = entity.astype(np.int32)[found.key][found.spelling]
        first = _first_of_each(lists, members, self.size)[0]
        self.lists, self.members = lists[first], members[first]
        del lists, members
        first, self.claim = _first_of_each(found.site_of[self.lists], self.members, self.size)
        self.site, self.claimed = found.site_of[self.lists[first]], self.members[first]
        self.sizes = np.bincount(self.lists).astype(np.float64)
        self.is_seed, self.is_ruled_out = (
            self._among(found.key[given]) for given in (found.seeds, found.negatives)
        )
        self.is_wrong = self._among(found.marked(False))
        self.is_right = self._among(found.marked(True)) & ~self.is_wrong
        self.seeds_held = self.over_lists(self.is_seed)
        self.most = max(1.0, float(self.seeds_held.max()))
        self.lacking = (self.most - self.seeds_held) * min(1, FULL_SEEDS / self.most)
        self.is_seeded = self.seeds_held >= min(2, self.most)
        self.is_column = np.array(["table" in kinds for kinds in found.kinds]) & (self.lacking == 0)
        self.looseness = self._looseness()
        # With many seeds, they confirm a list as other names do.
        self.is_open = ~self.is_seed[self.claimed] | (self.most > 2 * FULL_SEEDS)
        self.sources = np.array(list(map(len, found.kinds))).clip(1)

    def _among(self, keys: Indices | list[int]) -> NDArray[np.bool_]:
        among = np.zeros(self.size, np.bool_)
        among[self.entity[keys]] = True
        return among

    def _looseness(self) -> Floats:
        """The log of how much larger each list is than its site's smallest with the same seeds."""
        codes = np.random.default_rng(0).integers(2**40, size=self.size) * self.is_seed
        group = np.unique(self.over_lists(codes) + self.found.site_of, return_inverse=True)[1]
        smallest = self.sizes.max() - greatest(group, self.sizes.max() - self.sizes, len(group))[group]
        looseness: Floats = np.log((self.sizes + SIZE_OFFSET) / (smallest + SIZE_OFFSET))
        return looseness

    def over_lists(self, values: NDArray[np.generic]) -> Floats:
        """For each list, the sum of its entities' values."""
        return sums(self.lists, lambda part: values[self.members[part]], len(self.sizes))

    def over_members(self, values: NDArray[np.generic]) -> Floats:
        """For each entity, the sum of its lists' values."""
        return sums(self.members, lambda part: values[self.lists[part]], self.size)

    def over_claims(self, values: NDArray[np.generic]) -> Floats:
        """For each entity, the sum of its claims' values."""
        return sums(self.claimed, values.__getitem__, self.size)

    def belief(self, votes: Floats) -> Floats:
        """For each entity, how far all sites' votes bear it out."""
        belief: Floats = -np.expm1(sums(self.claimed, lambda part: _doubt(votes[part]), self.size))
        belief[self.is_seed | self.is_right] = 1
        return belief

    def best_lists(self, weights: Floats) -> Indices:
        """For each claim, its site's list of the greatest weight with that entity."""
        order = np.argsort(weights, kind="stable").astype(np.int32)
        best = np.zeros(len(self.site), np.int32)
        np.maximum.at(best, self.claim, np.argsort(order).astype(np.int32)[self.lists])
        return order[best]

    def walk(self, start: NDArray[np.bool_], weights: Floats) -> Floats:
        """How often a walk that restarts at these entities reaches each entity through a list.

        From a name it goes to a site that lists it, to that site's best list with it, and to any name there.
        A site is chosen by the weight of that list, so its many pages count once.
        """
        if not start.any():
            return np.zeros(self.size)
        best = self.best_lists(weights)
        share = weights[best]
        share /= (self.over_claims(share) + TINY)[self.claimed]
        jump: Floats = start / start.sum()
        ranks = reached = jump
        for _ in range(STEPS):
            reached = self._step(ranks, best, share)
            ranks = RESTART * jump + (1 - RESTART) * reached
        return reached

    def _step(self, ranks: Floats, best: Indices, share: Floats) -> Floats:
        at_lists = (
            sums(best, lambda part: ranks[self.claimed[part]] * share[part], len(self.sizes)) / self.sizes
        )
        return self.over_members(at_lists)

    def reach(self, weights: Floats) -> Floats:
        """The log of each entity's visits by the walk from the seeds and right marks, against a seed's."""
        reached = self.walk(self.is_seed | self.is_right, weights + TINY)
        seeds = reached[self.is_seed & (reached > 0)]
        usual = np.median(seeds) if len(seeds) else reached.max() + TINY
        reach: Floats = np.log(np.minimum(1, reached / usual) + 0.003)
        return reach


def _doubt(votes: Floats) -> Floats:
    doubt: Floats = np.log1p(-(votes.clip(max=SURE) ** 2))
    return doubt


def _first_of_each(groups: Indices, members: Indices, size: int) -> tuple[Indices, Indices]:
    """The places at which each pair first stands, in order, and for every place the number of its pair."""
    pairs = groups.astype(np.int64) * size + members
    order = np.argsort(pairs, kind="stable").astype(np.int32)
    pairs.sort()
    is_new = np.concatenate(([True], pairs[1:] != pairs[:-1]))
    del pairs
    is_first = np.zeros(len(order), np.bool_)
    is_first[order[is_new]] = True
    numbers = np.empty(len(order), np.int32)
    numbers[order] = (np.cumsum(is_first, dtype=np.int32) - 1)[order[is_new]][
        np.cumsum(is_new, dtype=np.int32) - 1
    ]
    return np.flatnonzero(is_first).astype(np.int32), numbers

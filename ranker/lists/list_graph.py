"""The graph of seeds, lists and names, and weighted PageRank on it."""

from copy import copy

import numpy as np

from extractor.page import Indices, Mask
from ranker.arrays import TINY, Floats, blockwise, greatest, maxima, sums, totals
from ranker.lists.found_lists import FoundLists

# The chance of jumping back to the seeds. It is high, so that the walk cannot settle in a commoner kind.
RESTART = 0.5
# Each step halves the error.
STEPS = 6
# Of more seeds than this, a list may lack some.
FULL_SEEDS = 3
# Each round may find lists that are one step further from the seeds.
MAX_PATH = 4


class ListGraph:
    """`entity[k]` is the entity that key `k` names. Edge `e` joins the entity `members[e]` and the list
    `lists[e]`, which is a part of `witness[lists[e]]`, on `site[lists[e]]`.

    A *claim* is a witness's word for an entity, however many of its parts hold it: edge `e` makes the claim
    `claim[e]`, and claim `c` is for `claimed[c]` by `claimant[c]`.
    """

    def __init__(self, found: FoundLists, entity: Indices) -> None:
        self.found, self.entity, self.size = found, entity, len(found.keys)
        self.witness: Indices = np.array([one.witness for one in found.lists], np.int32)
        self.site = _sites_of(found)[self.witness]
        lists = np.repeat(
            np.arange(len(found.lists), dtype=np.int32), [len(one.spellings) for one in found.lists]
        )
        spellings = np.frombuffer(b"".join(one.spellings for one in found.lists), np.int32)
        members = entity.astype(np.int32)[found.key][spellings]
        first = _first_of_each(lists, members, self.size)[0]
        self.lists, self.members = lists[first], members[first]
        del lists, members, spellings
        first, self.claim = _first_of_each(self.witness[self.lists], self.members, self.size)
        self.claimant, self.claimed = _narrow(self.witness)[self.lists[first]], _narrow(self.members[first])
        self.sizes = np.bincount(self.lists).astype(np.float64)
        self.starts = np.append(0, np.cumsum(self.sizes)).astype(np.int32)
        self.is_seed, self.is_ruled_out = (
            self.among(found.key[given]) for given in (found.seeds, found.negatives)
        )
        self.is_listed: Mask = self.over_members(self.sizes) > 0
        self.is_wrong = self.among(found.marked(False))
        self.is_right = self.among(found.marked(True)) & ~self.is_wrong
        self._count_seeds()

    def without_seeds(self, seeds: Mask) -> "ListGraph":
        """The same, where these are names like any other."""
        graph = copy(self)
        graph.is_seed = self.is_seed & ~seeds
        graph._count_seeds()  # noqa: SLF001
        return graph

    def _count_seeds(self) -> None:
        self.seeds_held = self.over_lists(self.is_seed)
        # How many names each list has besides the seeds, or 1.
        self.others: Floats = (self.sizes - self.seeds_held).clip(1)
        self.most = max(1.0, float(self.seeds_held.max()))
        most_in_witness = greatest(self.witness, self.seeds_held, len(self.found.witnesses))
        self.most_in_witness = most_in_witness[self.witness]
        self.lacking = (self.most - self.seeds_held) * min(1, FULL_SEEDS / self.most)
        self.is_seeded = self.seeds_held >= min(2, self.most)

    def among(self, keys: Indices | list[int]) -> Mask:
        among = np.zeros(self.size, np.bool_)
        among[self.entity[keys]] = True
        return among

    def over_lists(self, values: np.ndarray) -> Floats:
        """For each list, the sum of its entities' values."""
        return sums(self.lists, lambda part: values[self.members[part]], len(self.sizes))

    def over_members(self, values: np.ndarray) -> Floats:
        """For each entity, the sum of its lists' values."""
        return sums(self.members, lambda part: values[self.lists[part]], self.size)

    def over_witnesses(self, values: np.ndarray) -> Floats:
        """For each witness, the sum of its entities' values."""
        return sums(self.claimant, lambda part: values[self.claimed[part]], len(self.found.witnesses))

    def best_of_members(self, values: Floats) -> Floats:
        """For each entity, the greatest of its lists' values."""
        return maxima(self.members, lambda part: values[self.lists[part]], self.size)

    def bounded_by_paths(self, values: Floats, is_start: Mask) -> Floats:
        """No list's value exceeds the least on its best path from a right mark or a list that `is_start`."""
        is_start = is_start | (self.over_lists(self.is_right) > 0)
        bounded = values * is_start
        for _ in range(0 if is_start.all() else MAX_PATH):
            reached = np.maximum.reduceat(self.best_of_members(bounded)[self.members], self.starts[:-1])
            bounded = np.where(is_start, values, np.minimum(values, reached))
        return bounded

    def over_claims(self, values: np.ndarray) -> Floats:
        """For each entity, the sum of its claims' values."""
        return totals(self.claimed, values, self.size)

    def members_of(self, number: int) -> Indices:
        return self.members[self.starts[number] : self.starts[number + 1]]

    def shared_names(self, lists: Indices) -> Floats:
        """For each two of these lists, how many names they share besides the seeds."""
        members = [own[~self.is_seed[own]] for own in map(self.members_of, lists.tolist())]
        names, columns = np.unique(np.concatenate([np.zeros(0, np.int32), *members]), return_inverse=True)
        holds = np.zeros((len(members), len(names)), np.float32)
        holds[np.repeat(np.arange(len(members)), list(map(len, members))), columns] = 1
        shared: Floats = (holds @ holds.T).astype(np.float64)
        return shared

    def best_lists(self, weights: Floats) -> Indices:
        """For each claim, its witness's list of the greatest weight with that entity."""
        order = np.argsort(weights, kind="stable").astype(np.int32)
        best = np.zeros(len(self.claimed), np.int32)
        np.maximum.at(best, self.claim, np.argsort(order).astype(np.int32)[self.lists])
        return _narrow(order)[best]

    def edge_weights(self, weights: Floats) -> Floats:
        """A witness's parts with a name share the weight of the best, so that it counts once."""
        shares = maxima(self.claim, lambda part: weights[self.lists[part]], len(self.claimed))
        shares /= sums(self.claim, lambda part: weights[self.lists[part]] + TINY**3, len(shares))
        return blockwise(len(self.lists), lambda part: weights[self.lists[part]] * shares[self.claim[part]])

    def walk(self, start: Mask, weights: Floats) -> Floats:
        """How often walks that restart at each of these entities reach each entity through a list.

        From a name it goes to a list by the weight of the edge, and from a list to any of its names.
        """
        edges = self.edge_weights(weights)
        edges /= (totals(self.members, edges, self.size) + TINY**3)[self.members]
        ranks: Floats = start.astype(np.float64)
        for _ in range(STEPS):
            reached = self.over_members(self._along(edges, ranks) / self.sizes)
            ranks = RESTART * start + (1 - RESTART) * reached
        return reached

    def _along(self, edges: Floats, ranks: Floats) -> Floats:
        """What each list gets from its entities."""
        return sums(self.lists, lambda part: ranks[self.members[part]] * edges[part], len(self.sizes))

    def reach(self, weights: Floats) -> Floats:
        """Each entity's visits by the walk from the seeds and the right marks, against a seed's.

        The marks only ever add, and count as much as the seeds once there are a few.
        """
        reached = self.walk(self.is_seed, weights)
        seeds = np.sort(reached[self.is_seed & (reached > 0)])
        usual = (seeds[len(seeds) // 2] + seeds[(len(seeds) - 1) // 2]) / 2 if len(seeds) else TINY
        if (is_right := self.is_right & ~self.is_seed).any():
            marked = self.walk(is_right, weights)
            reached = np.maximum(
                reached, usual * marked / (marked[is_right].mean() + TINY) * (1 - RESTART ** is_right.sum())
            )
        reach: Floats = reached / usual
        return reach


def _narrow(numbers: Indices) -> Indices:
    """In the fewest bytes. They serve as indices only, since arithmetic on them may overflow."""
    return numbers.astype(np.min_scalar_type(numbers.max()))


def _sites_of(found: FoundLists) -> Indices:
    """For each witness, the first of its site. Where all are on one site, each counts as a site."""
    pages = [witness.pages[0] if witness.pages else 0 for witness in found.witnesses]
    if len(set(map(found.host_of, pages))) == 1:
        return np.arange(len(pages))
    _, first, site = np.unique(found.site_of_page[pages], return_index=True, return_inverse=True)
    return first[site]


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

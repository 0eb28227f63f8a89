"""Which list speaks for each of a site's names, and how far other sites confirm it.

A claim belongs to its site's best list with that name, and a list's claims are its *section*. So a whole page
is judged only by what it adds to the list within it.
"""

import numpy as np

from extractor.page import Indices
from ranker.arrays import TINY, Floats, blockwise, sums
from ranker.lists.list_graph import SURE, ListGraph
from ranker.spelling import likeness

# Before any evidence, a list's weight is multiplied by these for each seed that it lacks, and as furniture.
MISSING_SEED, FURNITURE = 0.12, 0.6
# It goes with these powers of its looseness, of its number of sources, and of its names' likeness to the
# others.
LOOSENESS, SOURCES, LIKENESS = -0.25, 0.5, 0.3
# It falls with this power of how much better known its names are without the seeds than the seeds are.
COMMONER = 3
# That weight counts for as much as this many confirmed names.
PRIOR_NAMES = 27
# What a list adds to a better one starts at this share of its purity, which counts for one name.
REMAINDER = 0.2
# A list without a seed was found by the names that it confirms, so its word counts this much.
SEEDLESS_SAY = 0.4
# Lists confirm each other, so their shares are found by repeating. They hardly move after this.
STEPS = 4
# Sources that seldom take in what merely stands near a list.
_STRICT = frozenset(["class", "link", "table"])


def prior_of(graph: ListGraph) -> Floats:
    prior: Floats = MISSING_SEED**graph.lacking * np.exp(LOOSENESS * graph.looseness) * graph.sources**SOURCES
    return prior * FURNITURE**graph.found.is_furniture


def _commoner(graph: ListGraph) -> Floats:
    """For a list that lacks the seeds, the log of how many more sites list its names so than list the seeds.

    Agreement says that lists are of some kind. Were it the seeds' kind, some of them would hold the seeds.
    """
    is_seeded = graph.is_seeded
    seeded_sites = len(np.unique(graph.found.site_of[is_seeded]))
    without = graph.over_claims(~is_seeded[graph.best_lists(is_seeded.astype(np.float64))])
    commoner: Floats = graph.over_lists(np.log((without + 0.5) / (seeded_sites + 1)).clip(0)) / graph.sizes
    return commoner * ~is_seeded


class Sections:
    """Claim `c` belongs to the list `best[c]`, and list `l` has `counts[l]` claims besides seeds. `share[l]`
    is how many of those other sites confirm, against how many they would of a pure list.

    `allowed` is what the user's marks, sense and kind leave of each list's weight.
    """

    def __init__(self, graph: ListGraph, allowed: Floats) -> None:
        self.graph, found = graph, graph.found
        self.commoner = _commoner(graph)
        allowed = allowed * np.exp(-COMMONER * self.commoner)
        self.weights = np.where(found.is_approved, prior_of(graph).max(), allowed * prior_of(graph))
        names = self._over_entries(graph.is_open.astype(np.float64))
        kept = 1 - (1 - REMAINDER) * 0.5 ** np.array(
            [len(_STRICT.intersection(kinds)) for kinds in found.kinds]
        )
        belief, confirmed, self._usual = graph.is_seed.astype(np.float64), np.zeros(len(graph.site)), 0.0
        for step in range(STEPS):
            prior = self.weights * (graph.over_lists(likeness(found.shape, belief)) / graph.sizes) ** LIKENESS
            prior *= SURE / prior.max()
            hits = self._over_entries(confirmed)
            # A list that other sites confirm throughout needs no seed.
            whole = np.maximum(prior, allowed * (hits / (names + 1)) ** 2)
            if step:
                whole = self._updated(whole, PRIOR_NAMES * np.cbrt(self._usual), hits, names)
            self.best: Indices = graph.best_lists(whole + found.is_approved)
            self.counts = self.total(1.0)
            rest = whole * kept
            if step:
                rest = np.minimum(whole, self._updated(rest, 1, self.total(confirmed), self.counts))
            self.share: Floats = np.where(self.counts < names, rest, whole)
            votes = self.share[self.best] * ~found.is_filler[graph.claimed]
            belief = graph.belief(votes)
            confirmed = self.confirmation(votes) * belief[graph.claimed] ** 0.5 * graph.is_open
            self._usual = float(np.average(confirmed, weights=votes**2 * graph.is_open + TINY)) + 1 - SURE

    def _over_entries(self, values: Floats) -> Floats:
        return sums(self.graph.lists, lambda part: values[self.graph.claim[part]], len(self.weights))

    def _updated(self, prior: Floats, weight: float, hits: Floats, names: Floats) -> Floats:
        share: Floats = (hits + weight * prior) / (np.maximum(hits, names * self._usual) + weight)
        return share.clip(max=SURE)

    def confirmation(self, votes: Floats) -> Floats:
        """For each claim, how far other sites' votes bear it out. Squaring keeps weak votes from adding up.

        Lists without the seeds never confirm each other, or any kind that sites agree on would pass.
        """
        graph = self.graph
        is_seeded = (graph.is_seeded | graph.found.is_approved)[self.best]
        says = np.where(graph.seeds_held, 1, SEEDLESS_SAY)

        def doubt(part: slice) -> Floats:
            own: Floats = np.log1p(-(votes[part].clip(max=SURE) ** 2) * says[self.best[part]])
            return own

        of_all = sums(graph.claimed, doubt, graph.size)
        of_seeded = sums(graph.claimed, lambda part: doubt(part) * is_seeded[part], graph.size)

        def borne_out(part: slice) -> Floats:
            claimed = graph.claimed[part]
            doubted: Floats = np.where(is_seeded[part], of_all[claimed] - doubt(part), of_seeded[claimed])
            return -np.expm1(doubted)

        confirmed = blockwise(len(votes), borne_out)
        confirmed[graph.is_right[graph.claimed]] = 1
        return confirmed

    def total(self, values: Floats | float) -> Floats:
        """For each list, the sum of its claims' values."""
        each = np.broadcast_to(values, len(self.best))
        return sums(self.best, lambda part: each[part] * self.graph.is_open[part], len(self.weights))

    def mean(self, values: Floats) -> Floats:
        means: Floats = self.total(values) / self.counts.clip(1)
        return means

    def usual(self, votes: Floats, confirmed: Floats) -> float:
        """How far a good list's claims are confirmed: nearly all for US states, and few for songs."""
        shares = votes**2 * self.graph.is_open / np.sqrt(self.counts[self.best].clip(1))
        return float(shares @ confirmed / (shares.sum() + TINY))

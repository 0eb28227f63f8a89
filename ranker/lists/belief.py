"""How likely each name is to belong, judged from lists whose purity is judged from the names.

A list starts from the seeds that it holds. It then gains or loses by the share of its names that *other*
sites confirm, against the share that good lists of this concept reach: nearly all for the US states, few for
songs. A site has one vote for a name, that of its best list with it. Where a list only adds names to a better
one, as a whole page does to its menu, what it adds is judged alone.
"""

import numpy as np

from extractor.page import Indices
from ranker.arrays import Floats, logistic
from ranker.lists.found_lists import FoundLists
from ranker.lists.tuning import Tuning
from ranker.spelling import likeness

PASSES = 4
# Seeds beyond this number weigh as confirmed names do.
FULL_SEEDS = 3
NEIGHBOURS = 5
# A list's prior is multiplied by this if it holds a name that the user ruled out.
RULED_OUT = 0.1
# And by this for each name marked right, less those marked wrong. Good lists have stray rows too, so taking
# marks for seeds and exclusions makes the other rows worse.
MARKED = 1.1
SURE = 0.98
# A name is accepted above this score.
ACCEPTED = 0.5
_TINY = 1e-9
# Sources that seldom take in what merely stands near a list.
_STRICT = frozenset(["class", "link", "table"])


class Belief:
    """Beliefs in entities, where `entity[s]` is the entity that spelling `s` names.

    A *claim* is a site's word for an entity: `claimed[c]` by `site[c]`, with the `vote[c]` of its `best[c]`
    list. An *entry* is an entity in a list: `members[e]` in `lists[e]`, for the claim `claim[e]`.
    """

    def __init__(self, evidence: FoundLists, entity: Indices, tuning: Tuning) -> None:
        self.evidence, self.entity, self._tuning = evidence, entity, tuning
        self._size = size = len(evidence.keys)
        pairs = evidence.list_of * size + entity[evidence.spelling]
        self.lists, self.members = np.divmod(pairs[np.sort(np.unique(pairs, return_index=True)[1])], size)
        claims, self.claim = np.unique(
            evidence.site_of[self.lists] * size + self.members, return_inverse=True
        )
        self.site, self.claimed = np.divmod(claims, size)
        self.is_seed, self.is_ruled_out = (
            np.isin(np.arange(size), entity[given]) for given in (evidence.seeds, evidence.negatives)
        )
        wrong, right = (
            np.isin(np.arange(size), entity[evidence.marked(verdict)]) for verdict in (False, True)
        )
        self.is_wrong, self.is_right = wrong, right & ~wrong
        self.sizes = np.bincount(self.lists).astype(np.float64)
        self.seeds_held = self._over_lists(self.is_seed[self.members])
        most = self.seeds_held.max()
        # A name that every good list holds marks no neighbourhood. Ruling it out only removes its row.
        good = self.seeds_held >= min(2, most)
        spread = np.bincount(self.members, good[self.lists], size) / good.sum()
        self._shunned = self.is_ruled_out & (spread < 1)
        # Nor does a wrong name that most of them hold say that the others are better.
        self._marks = 1.0 * self.is_right - (self.is_wrong & (spread < 0.5))
        self.tainted = self._over_lists(self._shunned[self.members]) > 0
        self._lacking = (most - self.seeds_held) * FULL_SEEDS / max(FULL_SEEDS, most)
        self._open = ~self.is_seed[self.claimed] | (most > 2 * FULL_SEEDS)
        self._strictness = np.array([len(_STRICT.intersection(kinds)) for kinds in evidence.kinds])
        priors = self._priors()
        self.score: Floats = self.is_seed.astype(np.float64)
        self.overlap = 0.0
        confirmed = None
        for _ in range(PASSES):
            self.looks = looks = likeness(evidence.shape, self.score)
            shaped = priors * np.cbrt(self._over_lists(looks[self.members]) / self.sizes) ** tuning.shape
            self._prior = SURE * shaped / shaped.max()
            self._judge_lists(confirmed)
            self._judge_names(looks, first=confirmed is None)
            confirmed = self._confirmation()

    def _priors(self) -> Floats:
        evidence, tuning = self.evidence, self._tuning
        marks = np.random.default_rng(0).integers(2**40, size=self._size) * self.is_seed
        same_seeds = self._over_lists(marks[self.members]) + evidence.site_of
        group = np.unique(same_seeds, return_inverse=True)[1]
        smallest = self.sizes.max() - _greatest(group, self.sizes.max() - self.sizes, len(group))[group]
        priors: Floats = (
            tuning.missing_seed**self._lacking
            * ((smallest + NEIGHBOURS) / (self.sizes + NEIGHBOURS)) ** tuning.looseness
            * np.array(list(map(len, evidence.kinds))).clip(1) ** tuning.agreement
            * RULED_OUT**self.tainted
            * MARKED ** self._over_lists(self._marks[self.members]).clip(-10, 10)
        )
        return priors

    def _judge_lists(self, confirmed: Floats | None) -> None:
        tuning, count = self._tuning, len(self.sizes)
        unknown = self._over_lists(self._open[self.claim])
        self.purity = self._prior
        if confirmed is not None:
            weights = self.vote**2 * self._open
            self.overlap = float(weights @ confirmed / (weights.sum() + _TINY))
            hits = self._over_lists(confirmed[self.claim])
            # A list that other sites confirm throughout needs no seed.
            prior = np.maximum(self._prior, (hits / (unknown + 1)) ** 2 * ~self.tainted)
            weight = tuning.prior_weight * np.cbrt(self.overlap + 1 - SURE)
            self.purity = self._share(hits, unknown, prior, weight)
        order = np.argsort(self.purity, kind="stable")
        self.best = order[
            _greatest(self.claim, np.argsort(order)[self.lists], len(self.site)).astype(np.int64)
        ]
        added = np.bincount(self.best, self._open, count).astype(np.float64)
        rest = self.purity * (1 - (1 - tuning.remainder) * 0.5**self._strictness)
        if confirmed is not None:
            added_hits = np.bincount(self.best, confirmed, count).astype(np.float64)
            rest = np.minimum(self.purity, self._share(added_hits, added, rest, tuning.remainder_weight))
        self.vote: Floats = np.where(added < unknown, rest, self.purity)[self.best]
        if confirmed is not None:
            own = self.best[self.claim] == self.lists
            self.vote[self.claim[own]] *= self._company(confirmed)[own] ** tuning.neighbours
        self.vote *= np.where(self.evidence.is_filler | self._shunned, 0.01, 1)[self.claimed]

    def _share(self, hits: Floats, names: Floats, prior: Floats, weight: float) -> Floats:
        """The confirmed names, against how many a pure list would have."""
        expected = np.maximum(hits, names * (self.overlap + 1 - SURE))
        return np.minimum(SURE, (hits + weight * prior) / (expected + weight))

    def _company(self, confirmed: Floats) -> Floats:
        """How well each entry's neighbours are confirmed, against those of the list's confirmed entries."""
        hits = np.maximum(confirmed, self.is_seed[self.claimed])[self.claim]
        ends, here = np.cumsum(self.sizes).astype(np.int64), np.arange(len(hits))
        start = np.maximum(np.concatenate(([0], ends))[self.lists], here - NEIGHBOURS)
        stop = np.minimum(ends[self.lists], here + NEIGHBOURS + 1)
        running = np.concatenate(([0], np.cumsum(hits)))
        near = (running[stop] - running[start]) / (stop - start)
        usual = self._over_lists(hits * near) / (self._over_lists(hits) + _TINY)
        company: Floats = np.minimum(1, (near + 0.5) / (usual[self.lists] + 0.5))
        return company

    def _judge_names(self, looks: Floats, *, first: bool) -> None:
        tuning = self._tuning
        best = _greatest(self.claimed, self.vote, self._size).clip(_TINY)
        others = np.bincount(self.claimed, self.vote**2, self._size) - best**2
        odds = np.log(best / (1 - best)) + tuning.support * others + tuning.shape * np.log(looks)
        if not first:
            # The more of the concept a site lists, the more its silence says.
            covered = np.bincount(self.site, self.vote * self.score[self.claimed]) / self.score.sum()
            silence = np.log1p(-np.minimum(0.9, covered))
            odds += tuning.absence * (
                silence.sum() - np.bincount(self.claimed, silence[self.site], self._size)
            )
        self.odds: Floats = odds + tuning.bias
        self.score = np.maximum(logistic(odds), self.is_seed | self.is_right) * ~self._shunned

    def _confirmation(self) -> Floats:
        """For each claim, how far the other sites bear it out. Squaring keeps weak votes from adding up."""
        doubt = np.log1p(-(self.vote**2) * ~self.tainted[self.best])
        others = np.bincount(self.claimed, doubt, self._size)[self.claimed] - doubt
        confirmed: Floats = (
            np.maximum(-np.expm1(others), self.is_right[self.claimed]) * self.score[self.claimed] * self._open
        )
        return confirmed.clip(0)

    def _over_lists(self, values: np.ndarray) -> Floats:
        return np.bincount(self.lists, values).astype(np.float64)


def _greatest(groups: Indices, values: np.ndarray, size: int) -> Floats:
    greatest = np.zeros(size)
    np.maximum.at(greatest, groups, values.astype(np.float64))
    return greatest

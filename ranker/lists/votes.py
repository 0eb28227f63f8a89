"""What the witnesses say of each name, and how far they confirm each other."""

from functools import cached_property, partial

import numpy as np

from ranker.arrays import TINY, Floats, blockwise, greatest, sums
from ranker.lists.question import Question

# No list is taken for purer than this.
SURE = 0.98


class Votes:
    """Claim `c` has the `vote[c]` of its witness's purest list with the name, which is `best[c]`."""

    def __init__(self, question: Question, purity: Floats) -> None:
        self.question, self.purity, graph = question, purity, question.graph
        self.best = graph.best_lists(purity)
        self.vote = purity.astype(np.float32)[self.best]
        self.vote[question.is_filler[graph.claimed]] = 0

    def _doubt(self, claims: slice, *, seeded: bool) -> Floats:
        """Squaring keeps weak votes from adding up."""
        doubt: Floats = np.log1p(-(self.vote[claims].clip(max=SURE) ** 2), dtype=np.float64)
        return doubt * self.question.graph.is_seeded[self.best[claims]] if seeded else doubt

    @cached_property
    def _seeded_doubt(self) -> Floats:
        """For each entity. Were lists without the seeds to count, any kind that sites agree on would pass."""
        return sums(self.question.graph.claimed, partial(self._doubt, seeded=True), self.question.graph.size)

    def _by_others(self, claims: slice) -> Floats:
        """How far the other witnesses with the seeds bear these claims out."""
        others = self._seeded_doubt[self.question.graph.claimed[claims]] - self._doubt(claims, seeded=True)
        confirmed: Floats = -np.expm1(others)
        return confirmed

    @cached_property
    def confirmed(self) -> Floats:
        """The share of each list's claims, besides the seeds, that is borne out so."""
        graph = self.question.graph
        said = blockwise(
            len(self.vote), lambda part: self._by_others(part) * ~graph.is_seed[graph.claimed[part]]
        )
        return sums(graph.lists, lambda part: said[graph.claim[part]], len(graph.sizes)) / graph.others

    @cached_property
    def belief(self) -> Floats:
        graph = self.question.graph
        doubt = sums(graph.claimed, partial(self._doubt, seeded=False), graph.size)
        belief: Floats = np.maximum(-np.expm1(doubt), graph.is_seed)
        return belief

    @cached_property
    def usual(self) -> float:
        """How far the seeds' pure lists are confirmed: nearly wholly for US states, and little for songs."""
        weights = self.purity**3 * self.question.graph.is_seeded + TINY
        return float(weights @ self.confirmed / weights.sum())

    @cached_property
    def overlap(self) -> Floats:
        """A list's confirmed names, against the most that it could have: the others may know only a few."""
        graph = self.question.graph
        others = graph.others
        hits, known = self.confirmed * others, -np.expm1(self._seeded_doubt) * ~graph.is_seed
        own = sums(
            graph.claimant,
            lambda part: (known[graph.claimed[part]] - self._by_others(part)).clip(0),
            len(graph.found.witnesses),
        )
        overlap: Floats = np.sqrt(hits / (np.minimum(others, known.sum() - own[graph.witness]).clip(0) + 3))
        return overlap

    @cached_property
    def top(self) -> Floats:
        """For each entity, its best vote."""
        return greatest(self.question.graph.claimed, self.vote, self.question.graph.size)

    @cached_property
    def support(self) -> Floats:
        """For each entity, the squares of its other votes."""
        return (self._squares - self.top**2).clip(0)

    def said(self, values: Floats) -> Floats:
        """For each entity, the mean of the values of the lists that vote for it, by their votes."""
        graph = self.question.graph
        said = sums(graph.claimed, lambda part: self.vote[part] ** 2 * values[self.best[part]], graph.size)
        return said / (self._squares + TINY)

    @cached_property
    def _squares(self) -> Floats:
        return sums(self.question.graph.claimed, lambda part: self.vote[part] ** 2, self.question.graph.size)

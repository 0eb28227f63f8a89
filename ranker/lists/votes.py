"""What the witnesses say of each name, and how far they confirm each other."""

from functools import cached_property

import numpy as np

from ranker.arrays import TINY, Floats, greatest, totals
from ranker.lists.question import Question

# No list is taken for purer than this.
SURE = 0.98


class Votes:
    """Claim `c` has the `vote[c]` of its witness's purest list with the name, which is `best[c]`."""

    def __init__(self, question: Question, purity: Floats) -> None:
        self.question, self.purity, graph = question, purity, question.graph
        self.best = graph.best_lists(purity)
        self.vote: Floats = purity[self.best] * ~question.is_filler[graph.claimed]

    @property
    def _doubt(self) -> Floats:
        """Squaring keeps weak votes from adding up."""
        doubt: Floats = np.log1p(-(self.vote.clip(max=SURE) ** 2))
        return doubt

    def _by_others(self, doubt: Floats) -> Floats:
        graph = self.question.graph
        confirmed: Floats = -np.expm1(graph.over_claims(doubt)[graph.claimed] - doubt)
        return confirmed

    @property
    def _confirmed_by_seeded(self) -> Floats:
        """For each claim, how far the other witnesses bear it out.

        Lists without the seeds do not count, or any kind that sites agree on would pass.
        """
        return self._by_others(self._doubt * self.question.graph.is_seeded[self.best])

    @cached_property
    def confirmed(self) -> Floats:
        """The share of each list that is borne out so."""
        return self.mean(self._confirmed_by_seeded)

    @cached_property
    def belief(self) -> Floats:
        graph = self.question.graph
        belief: Floats = np.maximum(-np.expm1(graph.over_claims(self._doubt)), graph.is_seed)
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
        hits, doubt = self.confirmed * others, self._doubt * graph.is_seeded[self.best]
        known = -np.expm1(graph.over_claims(doubt)) * ~graph.is_seed
        own = np.bincount(
            graph.claimant,
            (known[graph.claimed] - self._by_others(doubt)).clip(0),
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
        return (self.question.graph.over_claims(self.vote**2) - self.top**2).clip(0)

    def mean(self, values: Floats) -> Floats:
        """For each list, the mean of the values of its claims besides the seeds."""
        graph = self.question.graph
        said = (values * ~graph.is_seed[graph.claimed])[graph.claim]
        return totals(graph.lists, said, len(graph.sizes)) / graph.others

    def said(self, values: Floats) -> Floats:
        """For each entity, the mean of the values of the lists that vote for it, by their votes."""
        graph, weights = self.question.graph, self.vote**2
        return graph.over_claims(weights * values[self.best]) / (graph.over_claims(weights) + TINY)

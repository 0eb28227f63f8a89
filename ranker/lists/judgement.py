"""How pure each list is, and how likely each name is to belong."""

import numpy as np

from ranker.arrays import TINY, Floats, logistic
from ranker.lists.features import Sections
from ranker.lists.model import Features, Weights, chance_of, odds_of
from ranker.lists.web import ListGraph

# A name is accepted above this score, unless the user sets another.
ACCEPTED = 0.5
# The purity of a list that the user marked right.
APPROVED = 0.99
# Before any model, a list's weight is multiplied by this if it holds a name that was ruled out.
RULED_OUT = 0.05
# So it is by e to this power if other lists' headings name the kind, and its own do not.
KIND_PRIOR = 2.0
COMMON = 0.9


class Judgement:
    """`fits` says how well each list's headings name the kind, and `rival` how usual each entity is in a
    sense other than the chosen one. Claim `c` has the `vote[c]` of its list.
    """

    def __init__(self, graph: ListGraph, weights: Weights, fits: Floats, rival: Floats) -> None:
        self.graph, self.weights, found = graph, weights, graph.found
        # A name that most good lists hold marks no neighbourhood. Ruling it out only removes its row.
        is_good = (graph.lacking == 0) & (graph.looseness == 0)
        spread = np.bincount(graph.members, is_good[graph.lists], graph.size) / max(1, is_good.sum())
        self.is_shunned = graph.is_ruled_out & (spread < COMMON) | graph.is_wrong & (spread < 0.5)
        self.is_tainted = graph.over_lists(self.is_shunned & graph.is_ruled_out) > 0
        foreign = graph.over_lists(rival) / graph.sizes
        prior = graph.prior * RULED_OUT ** np.maximum(self.is_tainted, (3 * foreign).clip(max=1))
        prior *= np.exp(KIND_PRIOR * (fits - 1))
        prior = np.where(found.is_approved, 1, prior / prior.max())
        sections = Sections(graph, prior, fits, self._against(prior))
        self.list_features = sections.of_lists()
        self.sections, self.rival = sections, rival
        self._kept = RULED_OUT**self.is_tainted * (1 - (3 * foreign).clip(max=0.95))
        self._is_vouched = found.is_approved | (found.is_trusted & is_good)
        self.name_features = self.names_given(chance_of(self.list_features, weights.list))
        self.odds = odds_of(self.name_features, weights.name) - 6 * (rival > 0)
        self.chance = logistic(self.odds)

    def names_given(self, purity: Floats) -> Features:
        """Take the list model's verdicts, as far as the user's marks and the chosen sense leave them."""
        self.purity = np.where(self._is_vouched, APPROVED, purity * self._kept)
        self.vote = self.purity[self.sections.best]
        return self.sections.of_names(self.purity)

    def _against(self, prior: Floats) -> Floats:
        """Each entity's share of visits by a walk from the names that are shunned, against one from the seeds."""
        graph = self.graph
        if not self.is_shunned.any():
            return np.zeros(graph.size)
        away, towards = (
            graph.walk(self.is_shunned, np.ones(len(prior))),
            graph.walk(graph.is_seed | graph.is_right, prior),
        )
        against: Floats = away / (away + towards + TINY)
        return against

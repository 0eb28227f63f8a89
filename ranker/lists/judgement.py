"""How pure each list is, and how likely each name is to belong."""

import numpy as np

from ranker.arrays import TINY, Floats, logistic
from ranker.lists.list_features import list_features
from ranker.lists.list_graph import ListGraph
from ranker.lists.model import Features, Weights, chance_of, odds_of
from ranker.lists.name_features import name_features
from ranker.lists.neighbours import Neighbours
from ranker.lists.sections import Sections

# A name is accepted above this score, unless the user sets another.
ACCEPTED = 0.5
# The purity of a list that the user marked right.
APPROVED = 0.99
# If all the evidence is one site's menus, headers or footers, none of it is taken for purer than this.
LONE_MENU = 0.7
# A list's weight is multiplied by this if it holds a name that was ruled out, or is of another sense.
RULED_OUT = 0.05
# It is divided by e to this power if other lists' headings name the kind, and it is not like those.
KIND_PRIOR = 2.0
# A name that this share of the good lists hold marks no neighbourhood. Ruling it out only removes its row.
COMMON = 0.9
# The log odds that a name loses if only another sense has it.
OTHER_SENSE = 6


class Judgement:
    """`fits` says how well each list's headings name the kind, and `rival` how usual each entity is in a
    sense other than the chosen one. Claim `c` has the `vote[c]` of its list.
    """

    def __init__(self, graph: ListGraph, weights: Weights, fits: Floats, rival: Floats) -> None:
        self.graph, self.weights, self.rival, found = graph, weights, rival, graph.found
        is_good = (graph.lacking == 0) & (graph.looseness == 0)
        spread = np.bincount(graph.members, is_good[graph.lists], graph.size) / max(1, is_good.sum())
        # A few stubs that lack a name are no other neighbourhood.
        bulk = is_good * (graph.sizes - graph.seeds_held)
        is_common = (spread >= COMMON) | (spread > 0.5) & (graph.over_members(bulk) >= COMMON * bulk.sum())
        self.is_shunned = graph.is_ruled_out & ~is_common | graph.is_wrong & (spread < 0.5)
        self.is_tainted = graph.over_lists(self.is_shunned & graph.is_ruled_out) > 0
        self._kept = RULED_OUT ** np.maximum(self.is_tainted, 3 * graph.over_lists(rival) / graph.sizes).clip(
            max=1
        )
        self._is_vouched = found.is_approved | (found.is_trusted & is_good)
        self.is_lone_menu = bool(found.is_furniture.all() and (found.site_of == found.site_of[0]).all())
        self.sections = Sections(graph, self._kept * np.exp(KIND_PRIOR * (fits - 1)))
        self._neighbours, self._against = Neighbours(self.sections), self._walk_against()
        self.list_features = list_features(self.sections, self._neighbours, fits, self._against)
        self.name_features = self.names_given(chance_of(self.list_features, weights.list))
        self.odds = odds_of(self.name_features, weights.name) - OTHER_SENSE * (rival > 0)
        self.chance = logistic(self.odds)

    def names_given(self, purity: Floats) -> Features:
        """Take the list model's verdicts, as far as the user's marks and the chosen sense leave them."""
        purity = purity.clip(max=LONE_MENU) if self.is_lone_menu else purity
        self.purity = np.where(self._is_vouched, APPROVED, purity * self._kept)
        return name_features(self.sections, self._neighbours, self.purity, self._against)

    @property
    def vote(self) -> Floats:
        return self.purity[self.sections.best]

    def _walk_against(self) -> Floats:
        """How far each entity is visited more by a walk from the shunned names than by one from the seeds."""
        graph = self.graph
        if not self.is_shunned.any():
            return np.zeros(graph.size)
        away = graph.walk(self.is_shunned, np.ones(len(graph.sizes)))
        towards = graph.walk(graph.is_seed | graph.is_right, self.sections.weights)
        against: Floats = ((away - towards) / (away + towards + TINY)).clip(0)
        return against

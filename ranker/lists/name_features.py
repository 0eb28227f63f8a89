"""What the model is told of a name. `meanings.py` says each feature in the user's words."""

import numpy as np

from ranker.arrays import TINY, Floats, greatest, logit, sums
from ranker.lists.list_graph import ListGraph
from ranker.lists.model import Features
from ranker.lists.neighbours import Neighbours
from ranker.lists.sections import Sections
from ranker.spelling import is_punctuated, likeness

# Lists give the same set from this share of names in common, and fully do from that one.
ALIKE, SAME = 0.55, 0.9
# Short lists are often alike by chance, as the best sellers are.
SET_SIZE = 20
# Where names are on fewer other sites than this, it says little that one is on none.
MANY_SITES = 3
# A longer name's start is looked for among the believed ones up to this length.
MAX_START = 10


def name_features(sections: Sections, neighbours: Neighbours, purity: Floats, against: Floats) -> Features:
    graph, found, votes = sections.graph, sections.graph.found, purity[sections.best]
    top, total = greatest(graph.claimed, votes, graph.size), graph.over_claims(votes**2)
    support, belief = (total - top**2).clip(0), graph.belief(votes)
    # Each site that lists a name has a say in where it stands, by its vote.

    def said(values: Floats) -> Floats:
        return sums(graph.claimed, lambda part: votes[part] ** 2 * values[part], graph.size) / (total + TINY)

    punctuated = is_punctuated(found.shape)
    return {
        "best_list": logit(top),
        "sites": np.log1p(support),
        "walk": graph.reach(purity * sections.weights / sections.weights.max()),
        "against": against,
        "column": greatest(graph.claimed, graph.is_column[sections.best] * (total.max() <= 1), graph.size),
        "outside_set": _outside_set(graph, votes),
        "lonely": _lonely(graph, votes) * (1 - support.clip(max=1)),
        "outside_list": said(neighbours.outside(votes)),
        "neighbours": said(neighbours.doubtful(sections.confirmation(votes))),
        "shape": np.log(likeness(found.shape, belief**2 * (0.2 + support.clip(max=1)) + 2 * graph.is_seed)),
        "letters": found.letters.fit(belief**2),
        "punctuation": punctuated * (1 - np.average(punctuated, weights=belief**2 + TINY)) ** 4,
        "extends": _extends(graph, belief) * (support < 0.5) * (total.max() > 1),
        "filler": 1.0 * found.is_filler,
    }


def _lonely(graph: ListGraph, votes: Floats) -> float:
    """How unlikely a member is to be on one site, if even the rarer of the others are on many."""
    sites = graph.over_claims(votes > 0.5)
    others = sites[(sites > 1) & ~graph.is_seed] - 1
    return float(np.log(max(1, (len(others) + 5) / ((1 / others).sum() + 5) / MANY_SITES)))


def _outside_set(graph: ListGraph, votes: Floats) -> Floats:
    """Where sites give one and the same set, as they do of US states, how surely a name is not in it."""
    count, site_of = graph.over_claims(votes > 0.5), graph.found.site_of
    most, outside = 0.0, np.zeros(graph.size)
    for share in (0.3, 0.5):
        is_usual = (count >= max(2, share * np.sort(count)[-10:].mean())) | graph.is_seed | graph.is_right
        held = graph.over_lists(is_usual)
        alike = (held / (graph.sizes + is_usual.sum() - held) - ALIKE) / (SAME - ALIKE)
        sites = greatest(site_of, alike.clip(0, 1), site_of.max() + 1).sum() - 1
        if (agreeing := sites * min(1, is_usual.sum() / SET_SIZE) ** 2) > most:
            most, outside = agreeing, ~is_usual * agreeing / (agreeing + 3)
    return outside


def _extends(graph: ListGraph, belief: Floats) -> Floats:
    """Whether each name starts with a believed one, as a model's does with its maker's."""
    keys = graph.found.keys
    believed = {
        keys[entity] for entity in np.flatnonzero(belief > 0.8).tolist() if len(keys[entity].encode()) > 3
    }
    starts = {key[:2] for key in believed}
    extends = (
        key[:2] in starts and any(key[:cut] in believed for cut in range(2, min(len(key), MAX_START)))
        for key in keys
    )
    return np.fromiter(extends, np.float64, len(keys))

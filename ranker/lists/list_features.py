"""What the model is told of a list. `meanings.py` says each feature in the user's words."""

import numpy as np

from ranker.arrays import Floats, logit
from ranker.lists.model import Features
from ranker.lists.neighbours import Neighbours
from ranker.lists.sections import Sections
from ranker.spelling import likeness


def list_features(sections: Sections, neighbours: Neighbours, fits: Floats, against: Floats) -> Features:
    graph, found, claimed = sections.graph, sections.graph.found, sections.graph.claimed
    votes = sections.share[sections.best]
    belief, confirmed = graph.belief(votes), sections.confirmation(votes)
    usual, backed = sections.usual(votes, confirmed), sections.mean(confirmed)
    overlap = _overlap(sections, belief, backed)
    most = float((overlap * sections.share).max())
    unbacked = 1 - np.minimum(1, overlap / (most + 0.05))
    is_beside = np.isin(found.page_of, found.page_of[graph.is_column]) & ~graph.is_column
    return {
        "confirmed": logit(sections.share),
        "overlap": overlap,
        "unconfirmed": unbacked**2 * min(1, 3 * most),
        "interleaved": sections.mean(neighbours.between(confirmed)),
        "open_kind": np.full(len(backed), 1 - usual),
        "walk": sections.mean(
            graph.reach(sections.share * sections.weights / sections.weights.max())[claimed]
        ),
        "against": sections.mean(against[claimed]),
        "few_seeds": graph.lacking.clip(max=2) ** 2 / 4 * (1 - np.minimum(1, 4 * backed)),
        "commoner_kind": sections.commoner,
        "breadth": -np.log(graph.seeds_held / graph.sizes + 0.01),
        "loose": graph.looseness * unbacked / graph.sources,
        "continues": 1 - sections.counts / (graph.sizes - graph.seeds_held).clip(1).clip(sections.counts),
        "column": 1.0 * graph.is_column,
        "beside_column": is_beside * (1 - np.minimum(1, 3 * backed)),
        "shape": sections.mean(np.log(likeness(found.shape, belief**2 + 2 * graph.is_seed))[claimed]),
        "fillers": sections.mean(found.is_filler.astype(np.float64)[claimed]),
        "furniture": found.is_furniture * unbacked,
        "heading": (fits - 1) * usual,
    }


def _overlap(sections: Sections, belief: Floats, backed: Floats) -> Floats:
    """A section's confirmed names, against the most that it could have: other sites may know only a few."""
    graph, site_of = sections.graph, sections.graph.found.site_of
    known = belief * ~graph.is_seed
    elsewhere = known.sum() - np.bincount(graph.site, known[graph.claimed], site_of.max() + 1)
    hits = backed * sections.counts
    overlap: Floats = hits / (np.minimum(sections.counts, elsewhere[site_of].clip(0) + hits) + 3)
    return overlap

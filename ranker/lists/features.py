"""What the models are told of a list and of a name. MEANINGS says each in the user's words."""

import numpy as np

from extractor.page import Indices
from ranker.arrays import TINY, Floats, greatest, logit
from ranker.lists.model import Features
from ranker.lists.web import ListGraph
from ranker.spelling import likeness

NEIGHBOURS = 4
# Sources that seldom take in what merely stands near a list.
_STRICT = frozenset(["class", "link", "table"])
SIGNS = {
    "list": dict(
        seeds_lacking=-1,
        seeds_lacking_where_sites_agree=-1,
        lone_seed=-1,
        looseness=-1,
        remainder=-1,
        walk=1,
        confirmed=1,
        unconfirmed=-1,
        sites_disagree=0,
        shape=1,
        fillers=-1,
        furniture=-1,
        heading=1,
        sources=1,
        column=1,
        size=0,
        against=-1,
    ),
    "name": dict(
        best_list=1,
        sites=1,
        second_site=1,
        silence=-1,
        heard=1,
        walk=1,
        seeds_beside=1,
        mostly_elsewhere=-1,
        neighbours=-1,
        shape=1,
        filler=-1,
        against=-1,
    ),
}


class Sections:
    """A claim belongs to its site's likeliest list with that name. A list is judged by the claims that belong
    to it, so that a whole page is judged by what it adds to the list within it.

    `weights` are the lists' weights before any model, and `fits` how well each one's headings name the kind.
    """

    def __init__(self, graph: ListGraph, weights: Floats, fits: Floats, against: Floats) -> None:
        self.graph, self.weights, self.fits, self.against = graph, weights, fits, against
        found = graph.found
        self._agreement = np.array(list(map(len, found.kinds))).clip(1)
        self.best: Indices = graph.best_lists(
            weights * (1 + 0.1 * self._agreement) * (1 + 99 * found.is_approved)
        )
        self.is_open = ~graph.is_seed[graph.claimed]
        self.counts = np.bincount(self.best, self.is_open, len(weights)).astype(np.float64)

    def mean(self, values: Floats) -> Floats:
        """For each list, the mean of its claims' values."""
        means: Floats = np.bincount(self.best, values * self.is_open, len(self.weights)) / self.counts.clip(1)
        return means

    def confirmation(self, votes: Floats) -> tuple[Floats, float]:
        """For each claim, how far other sites bear it out, and how far they do for a good list's claims.

        Squaring keeps weak votes from adding up.
        """
        graph = self.graph
        doubt = np.log1p(-0.95 * votes**2)
        confirmed = np.maximum(
            -np.expm1(graph.over_claims(doubt)[graph.claimed] - doubt), graph.is_right[graph.claimed]
        )
        # Each site counts alike, however long its lists.
        shares = votes**2 * self.is_open / np.sqrt(self.counts[self.best].clip(1))
        return confirmed, float(shares @ confirmed / (shares.sum() + TINY))

    def of_lists(self) -> Features:
        graph, found, claimed = self.graph, self.graph.found, self.graph.claimed
        remainder = 1 - self.counts / (graph.sizes - graph.seeds_held).clip(1)
        votes = (self.weights * (1 - 0.5 * (remainder > 0)))[self.best]
        confirmed, usual = self.confirmation(votes)
        confirmed = self.mean(confirmed)
        walk = _relative(graph, graph.walk(graph.is_seed | graph.is_right, self.weights))
        looks = likeness(found.shape, graph.over_claims(votes**2).clip(max=2) * walk + 3 * graph.is_seed)
        strictness = np.array([len(_STRICT.intersection(kinds)) for kinds in found.kinds], np.float64)
        is_table = np.array(["table" in kinds for kinds in found.kinds])
        adds = (remainder > 0).astype(np.float64)
        return {
            "seeds_lacking": graph.lacking * (1 - usual),
            "seeds_lacking_where_sites_agree": graph.lacking * usual,
            "lone_seed": 1.0 * (graph.seeds_held < 2) * (graph.most > 1),
            "looseness": graph.looseness,
            "remainder": adds * 0.5**strictness,
            "walk": self.mean(np.log(walk + 0.003)[claimed]),
            "confirmed": confirmed,
            "unconfirmed": (usual - confirmed).clip(0),
            "sites_disagree": np.full(len(adds), 1 - usual),
            "shape": self.mean(np.log(looks)[claimed]),
            "fillers": self.mean(found.is_filler[claimed]),
            "furniture": found.is_furniture * (1 - confirmed),
            "heading": self.fits - 1,
            "sources": np.log(self._agreement),
            "column": 1.0 * is_table * (graph.lacking == 0),
            "size": np.log(self.counts + 1),
            "against": self.mean(self.against[claimed]),
        }

    def of_names(self, purity: Floats) -> Features:
        graph, found = self.graph, self.graph.found
        votes = purity[self.best]
        top = greatest(graph.claimed, votes, graph.size)
        walk = _relative(graph, graph.walk(graph.is_seed | graph.is_right, self.weights * purity + TINY))
        confirmed, usual = self.confirmation(votes)
        belief = 1 - np.exp(graph.over_claims(np.log1p(-0.95 * votes**2)))
        # The more of the concept a site lists, the more its silence says.
        covered = np.bincount(graph.site, votes * belief[graph.claimed]) / (belief.sum() + TINY)
        voice = -np.log1p(-np.minimum(0.9, covered))
        heard = graph.over_claims(voice[graph.site])
        support = graph.over_claims(votes**2) - top**2
        shares = votes**2 / (graph.over_claims(votes**2) + TINY)[graph.claimed]
        return {
            "best_list": logit(top),
            "sites": np.log1p(support.clip(0)),
            "second_site": np.minimum(1, 2 * support),
            "silence": np.log1p((voice.sum() - heard).clip(0)),
            "heard": (heard + 0.5) / (voice.sum() + 0.5),
            "walk": np.log(walk + 0.003),
            "seeds_beside": greatest(graph.claimed, -graph.lacking[self.best] + 3, graph.size) - 3,
            "mostly_elsewhere": graph.over_claims(graph.lacking[self.best])
            / graph.over_claims(np.ones(len(votes))).clip(1),
            "neighbours": graph.over_claims(shares * self._company(confirmed)),
            "shape": np.log(likeness(found.shape, belief**2 + graph.is_seed)),
            "filler": found.is_filler.astype(np.float64),
            "against": self.against,
        }

    def _company(self, confirmed: Floats) -> Floats:
        """For each claim, how much less its neighbours are confirmed than those of its list's confirmed names."""
        graph = self.graph
        hits = np.maximum(confirmed, ~self.is_open).astype(np.float32)[graph.claim]
        ends = np.cumsum(graph.sizes).astype(np.int32)
        own = np.flatnonzero(self.best[graph.claim] == graph.lists).astype(np.int32)
        lists = graph.lists[own]
        start = np.maximum(np.concatenate(([0], ends), dtype=np.int32)[lists], own - NEIGHBOURS)
        stop = np.minimum(ends[lists], own + NEIGHBOURS + 1)
        running = np.concatenate(([0], np.cumsum(hits, dtype=np.float64)))
        near = (running[stop] - running[start]) / (stop - start)
        usual = np.bincount(lists, hits[own] * near, len(ends)) / (
            np.bincount(lists, hits[own], len(ends)) + TINY
        )
        company = np.zeros(len(confirmed))
        company[graph.claim[own]] = (usual[lists] - near).clip(0)
        return company


def _relative(graph: ListGraph, reached: Floats) -> Floats:
    """A walk's visits to each entity, against those to the seed that it visits least, from 0 to 1."""
    seeds = reached[graph.is_seed & (reached > 0)]
    relative: Floats = np.minimum(1, reached / (np.median(seeds) if len(seeds) else reached.max() + TINY))
    return relative

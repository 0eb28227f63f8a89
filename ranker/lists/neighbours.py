"""Where each claim stands in its list. Strays come in blocks and at the ends; rare members stand among known ones."""

import numpy as np

from ranker.arrays import TINY, Floats
from ranker.lists.sections import Sections

NEIGHBOURS = 4
# A name is as well known as the others of its list if it has this share of their votes.
WELL_KNOWN = 0.4


class Neighbours:
    def __init__(self, sections: Sections) -> None:
        self._graph = graph = sections.graph
        own = np.flatnonzero(sections.best[graph.claim] == graph.lists).astype(np.int32)
        # Each claim's entry, its list, and where the lists start and stop among the entries.
        self._at, self._list = own[np.argsort(graph.claim[own])], sections.best
        self._stops = np.cumsum(graph.sizes).astype(np.int32)
        self._starts = self._stops - graph.sizes.astype(np.int32)

    def _around(self, confirmed: Floats) -> tuple[Floats, Floats, Floats]:
        """The confirmed names just before and after each claim, and their share there, with its own."""
        graph, at = self._graph, self._at
        running = np.concatenate(([0], np.cumsum(np.maximum(confirmed, ~graph.is_open)[graph.claim])))
        start = np.maximum(self._starts[self._list], at - NEIGHBOURS)
        stop = np.minimum(self._stops[self._list], at + NEIGHBOURS + 1)
        before, after = running[at] - running[start], running[stop] - running[at + 1]
        return before, after, (running[stop] - running[start]) / (stop - start)

    def between(self, confirmed: Floats) -> Floats:
        """Whether it has confirmed names on both sides."""
        before, after, _ = self._around(confirmed)
        return np.sqrt(before.clip(0, 1) * after.clip(0, 1))

    def doubtful(self, confirmed: Floats) -> Floats:
        """How much less its neighbours are confirmed than those of its list's confirmed names."""
        near, hits = self._around(confirmed)[2], np.maximum(confirmed, ~self._graph.is_open)
        usual = np.bincount(self._list, hits * near) / (np.bincount(self._list, hits) + TINY)
        doubtful: Floats = (usual[self._list] - near).clip(0)
        return doubtful

    def outside(self, votes: Floats) -> Floats:
        """For a claim before or after all its list's well-known names, their share of the rest of the list."""
        graph = self._graph
        others = (graph.over_claims(votes)[graph.claimed] - votes + 3 * ~graph.is_open).astype(np.float32)[
            graph.claim
        ]
        enough = np.maximum(0.3, WELL_KNOWN * np.bincount(graph.lists, others) / graph.sizes)
        known = np.flatnonzero(
            (others >= enough.astype(np.float32)[graph.lists]) | ~graph.is_open[graph.claim]
        )
        if not len(known):
            return np.zeros(len(votes))
        low, high = known.searchsorted(self._starts), known.searchsorted(self._stops)
        first, last = known[low.clip(max=len(known) - 1)], known[high - 1]
        count = (high - low - graph.seeds_held).clip(0)
        head, tail = count / ((self._stops - first).clip(0) + 3), count / ((last - self._starts).clip(0) + 4)
        at, own = self._at, self._list
        outside: Floats = np.where(at < first[own], head[own], tail[own] * (at > last[own]))
        return outside

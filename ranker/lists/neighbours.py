"""Where each claim stands in its list. Strays come in blocks and at the ends; rare members stand among known
ones.
"""

import numpy as np

from ranker.arrays import TINY, Floats, blockwise, sums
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

    def _running(self, confirmed: Floats) -> Floats:
        """How many confirmed names stand before each entry."""
        claim, is_open = self._graph.claim, self._graph.is_open
        running = np.zeros(len(claim) + 1)
        running[1:] = blockwise(
            len(claim), lambda part: np.maximum(confirmed[claim[part]], ~is_open[claim[part]])
        )
        return np.cumsum(running, out=running)

    def _around(self, running: Floats, part: slice) -> tuple[Floats, Floats, Floats]:
        """The confirmed names just before and after these claims, and their share there, with their own."""
        at, own = self._at[part], self._list[part]
        start = np.maximum(self._starts[own], at - NEIGHBOURS)
        stop = np.minimum(self._stops[own], at + NEIGHBOURS + 1)
        before, after = running[at] - running[start], running[stop] - running[at + 1]
        return before, after, (running[stop] - running[start]) / (stop - start)

    def between(self, confirmed: Floats) -> Floats:
        """Whether it has confirmed names on both sides."""
        running = self._running(confirmed)

        def both(part: slice) -> Floats:
            before, after, _ = self._around(running, part)
            between: Floats = np.sqrt(before.clip(0, 1) * after.clip(0, 1))
            return between

        return blockwise(len(confirmed), both)

    def doubtful(self, confirmed: Floats) -> Floats:
        """How much less its neighbours are confirmed than those of its list's confirmed names."""
        running, own, size = self._running(confirmed), self._list, len(self._stops)

        def near(part: slice) -> Floats:
            return self._around(running, part)[2]

        def hits(part: slice) -> Floats:
            return np.maximum(confirmed[part], ~self._graph.is_open[part])

        usual = sums(own, lambda part: hits(part) * near(part), size) / (sums(own, hits, size) + TINY)
        return blockwise(len(own), lambda part: (usual[own[part]] - near(part)).clip(0))

    def outside(self, votes: Floats) -> Floats:
        """For a claim before or after all its list's well-known names, their share of the rest of the
        list.
        """
        graph = self._graph
        others = (graph.over_claims(votes)[graph.claimed] - votes + 3 * ~graph.is_open).astype(np.float32)[
            graph.claim
        ]
        enough = np.maximum(
            0.3, WELL_KNOWN * sums(graph.lists, others.__getitem__, len(graph.sizes)) / graph.sizes
        )
        known = np.flatnonzero(
            (others >= enough.astype(np.float32)[graph.lists]) | ~graph.is_open[graph.claim]
        )
        if not len(known):
            return np.zeros(len(votes))
        low, high = known.searchsorted(self._starts), known.searchsorted(self._stops)
        first, last = known[low.clip(max=len(known) - 1)], known[high - 1]
        count = (high - low - graph.seeds_held).clip(0)
        head, tail = count / ((self._stops - first).clip(0) + 3), count / ((last - self._starts).clip(0) + 4)
        del others, known

        def beyond(part: slice) -> Floats:
            at, own = self._at[part], self._list[part]
            outside: Floats = np.where(at < first[own], head[own], tail[own] * (at > last[own]))
            return outside

        return blockwise(len(votes), beyond)

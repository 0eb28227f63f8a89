"""The graph of seeds, pages, structures and candidates (Zhang and Sui, figure 2)."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

import numpy as np

from extractor.lists.findings import PageFindings
from extractor.names import fold
from ranker.pagerank import Edges

Kind = Literal["seed", "page", "structure", "candidate"]

# A row names this many of its pages, so that its size does not grow with the run's.
MAX_SOURCES = 20


class Graph:
    """Nodes are numbered in order of arrival. A seed and its candidate are one node.

    `weigh` gives the weight of a structure's edges from the number of seeds that it holds.
    """

    def __init__(self, pages: Iterable[PageFindings], weigh: Callable[[int], float] = lambda _: 1.0) -> None:
        self.kinds: list[Kind] = []
        self.labels: list[str] = []
        self.names: dict[str, int] = {}
        self.sources: dict[int, list[str]] = {}
        self.extractions: Counter[int] = Counter()
        self._left, self._right, self._weights = array("q"), array("q"), array("d")
        self._fold = cache(fold)
        for page in pages:
            self._add_page(page, weigh)

    @property
    def edges(self) -> Edges:
        return Edges(np.asarray(self._left), np.asarray(self._right), np.asarray(self._weights))

    def _add_page(self, page: PageFindings, weigh: Callable[[int], float]) -> None:
        page_node = self._add_node("page", page.source)
        on_page: dict[int, None] = {}
        for number, found in enumerate(page.lists, 1):
            structure = self._add_node("structure", f"list {number} of {page.source}")
            members = dict.fromkeys(map(self._candidate, found.names))
            weight = weigh(sum(self.names.get(seed) in members for seed in page.seeds))
            self._join(structure, [page_node, *members], weight)
            self.extractions.update(members.keys())
            on_page.update(members)
        seeds = [self.names[seed] for seed in page.seeds]
        self._join(page_node, seeds, 1.0)
        for seed in seeds:
            self.kinds[seed] = "seed"
        for node in on_page:
            if len(sources := self.sources[node]) < MAX_SOURCES:
                sources.append(page.source)

    def _candidate(self, name: str) -> int:
        key = self._fold(name)
        if (node := self.names.get(key)) is None:
            node = self.names[key] = self._add_node("candidate", name)
            self.sources[node] = []
        return node

    def _add_node(self, kind: Kind, label: str) -> int:
        self.kinds.append(kind)
        self.labels.append(label)
        return len(self.kinds) - 1

    def _join(self, node: int, others: list[int], weight: float) -> None:
        self._left.extend([node] * len(others))
        self._right.extend(others)
        self._weights.extend([weight] * len(others))

"""The graph of seeds, pages, structures and candidates (Zhang and Sui, figure 2)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, count

import numpy as np

from extractor.lists.findings import PageFindings
from extractor.names import fold
from extractor.page import Indices
from ranker.lists.pagerank import Edges

# A row names this many of its pages, so that its size does not grow with the run's.
MAX_SOURCES = 20


class Graph:
    """Candidates are numbered first, then structures, then pages. A seed is one of the candidates, and
    is given folded.

    Structure `structures[i]` holds candidate `candidates[i]`. Findings are read once and not kept, and
    nothing is done for each edge outside C.
    """

    def __init__(self, findings: Iterable[PageFindings], seeds: Collection[str]) -> None:
        spellings: defaultdict[str, int] = defaultdict(count().__next__)
        sizes, pages = [], []
        self.pages: list[str] = []
        seeds_of_pages: list[tuple[str, int]] = []

        def lists() -> Iterator[list[str]]:
            for number, page in enumerate(findings):
                self.pages.append(page.source)
                held = fold("\0".join(text for found in page.lists for text in found.texts)).split("\0")
                seeds_of_pages.extend((seed, number) for seed in sorted(set(held).intersection(seeds)))
                for found in page.lists:
                    sizes.append(len(found.texts))
                    pages.append(number)
                    yield found.texts

        mentions = np.fromiter(map(spellings.__getitem__, chain.from_iterable(lists())), np.int32)
        keys: defaultdict[str, int] = defaultdict(count().__next__)
        folded = fold("\0".join(spellings)).split("\0") if spellings else []
        candidate_of = np.array(list(map(keys.__getitem__, folded)), np.int64)
        first_spellings = np.unique(candidate_of, return_index=True)[1].tolist()
        self.names: list[str] = list(map(list(spellings).__getitem__, first_spellings))
        self.page_of = np.array(pages, np.int64)
        self.seed_matches = Counter(seed for seed, _ in seeds_of_pages)
        self.seeds = np.array([keys[seed] for seed, _ in seeds_of_pages], np.int64)
        self._pages_of_seeds = np.array([number for _, number in seeds_of_pages], np.int64)
        width = max(1, len(sizes))
        pairs = (candidate_of * width)[mentions]
        pairs += np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        pairs.sort()
        pairs = np.delete(pairs, np.flatnonzero(pairs[1:] == pairs[:-1]))
        self.candidates, self.structures = np.divmod(pairs, width)
        self.size = len(self.names) + len(sizes) + len(self.pages)

    @property
    def edges(self) -> Edges:
        first_structure = len(self.names)
        first_page = first_structure + len(self.page_of)
        left = (self.candidates, np.arange(first_structure, first_page), self.seeds)
        right = (
            self.structures + first_structure,
            self.page_of + first_page,
            self._pages_of_seeds + first_page,
        )
        ends = (np.concatenate(side, dtype=np.int32) for side in (left, right))
        return Edges(next(ends), next(ends), np.ones(sum(map(len, left))))

    def nodes(self) -> list[tuple[str, str]]:
        """The kind and label of each node."""
        seeds = set(self.seeds.tolist())
        return [
            *(("seed" if number in seeds else "candidate", name) for number, name in enumerate(self.names)),
            *(("structure", f"a list on {self.pages[page]}") for page in self.page_of),
            *(("page", source) for source in self.pages),
        ]

    def sources(self, candidate: int) -> list[str]:
        structures = self.structures[self._starts[candidate] : self._starts[candidate + 1]]
        return [
            self.pages[page] for page in list(dict.fromkeys(self.page_of[structures].tolist()))[:MAX_SOURCES]
        ]

    @cached_property
    def _starts(self) -> Indices:
        return np.searchsorted(self.candidates, np.arange(len(self.names) + 1))

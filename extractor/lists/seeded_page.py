"""What every source of lists is given, and what it yields."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from extractor.lists.anchors import Anchors
from extractor.lists.entries import MAX_ENTRY_LENGTH, forms
from extractor.lists.grid import Tables
from extractor.names import fold
from extractor.page import Indices, Page
from extractor.tree import Tree

MIN_ENTRIES = 4


class Entries(NamedTuple):
    """Texts that a page sets side by side, with their positions if they are whole texts of the page."""

    texts: Sequence[str]
    positions: Sequence[int] = ()


class SeededPage:
    """A page, and where the anchors stand on it."""

    def __init__(self, markup: str, anchors: Anchors) -> None:
        self.markup, self.anchors = markup, anchors
        self.page = Page(markup)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.page)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.page, self.tree)

    @cached_property
    def mentions(self) -> list[int]:
        """The texts in which an anchor occurs, if only as part of a word."""
        matches = self.anchors.finder.find_matches_as_indexes("\0".join(self.page.keys), overlapping=True)
        ends = np.fromiter(accumulate(map(len, self.page.keys)), np.int64) + np.arange(len(self.page.keys))
        return sorted(set(ends.searchsorted([start for _, start, _ in matches]).tolist()))

    @cached_property
    def anchored(self) -> Indices:
        """The texts that may be a list's entry for an anchor."""
        keys, texts, wanted = self.page.keys, self.page.texts, self.anchors.keys
        short = [position for position in self.mentions if len(keys[position]) <= MAX_ENTRY_LENGTH]
        found = {p for p in short if keys[p] in wanted or not wanted.isdisjoint(map(fold, forms(texts[p])))}
        if self.anchors.lengthen_seeds(map(keys.__getitem__, short)):
            found.update(position for position in short if self.anchors.lengthened(keys[position]))
        return np.array(sorted(found), np.int64)

    def entries(self, positions: Sequence[int]) -> Entries:
        return Entries(list(map(self._full_texts.__getitem__, positions)), positions)

    @cached_property
    def _full_texts(self) -> list[str]:
        """A text that is cut off is often whole in the title of its element."""
        texts = self.page.texts.copy()
        for position in self.page.filled.tolist():
            if (key := self.page.keys[position]).endswith(".."):
                titles = (
                    self.page.attribute(element, "title") for element in self.tree.ancestors(position, 2)
                )
                start = key.rstrip(".")
                texts[position] = next(
                    (t for t in titles if t and fold(t).startswith(start)), texts[position]
                )
        return texts

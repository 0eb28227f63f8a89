"""What every source of lists is given, and what it yields."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from extractor.grid import Tables
from extractor.lists.anchors import Anchors
from extractor.lists.entries import MAX_ENTRY_LENGTH, forms
from extractor.lists.inline import join_pieces, without_readings
from extractor.names import fold
from extractor.page import Indices, Page
from extractor.tree import Tree

MIN_ENTRIES = 4
# The kind of a list that is kept without an anchor, since it is built like one that has one.
SIBLING = "sibling"


class Entries(NamedTuple):
    """Texts that a page sets side by side, with their positions if they are whole texts of the page.

    A table's column has its `heading`, and the other `values` of each row. `kind` replaces its source's name.
    """

    texts: Sequence[str]
    positions: Sequence[int] = ()
    heading: str = ""
    values: Sequence[Mapping[str, str]] = ()
    kind: str = ""


class SeededPage:
    """A page, and where the anchors stand on it.

    `mentions` are the texts in which an anchor starts, if only as part of a word. These and the `filled`
    texts leave out the tables that are claimed.
    """

    def __init__(self, markup: str, anchors: Anchors) -> None:
        self.markup, self.anchors = without_readings(markup), anchors
        self.page = Page(self.markup)
        self.tree = Tree(self.page)
        self.mentions = self._mentions()
        if self.mentions and join_pieces(self.page, self.tree, np.array(self.mentions), anchors.keys):
            self.mentions = self._mentions()
        self.filled = self.page.filled
        self.anchored = self._anchored()
        self.has_claims = False

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.page, self.tree)

    def claim(self, table: int) -> None:
        """Keep a table's texts out of all further lists."""
        self.has_claims, stop = True, self.tree.end[table]
        self.mentions = [position for position in self.mentions if not table <= position < stop]
        self.filled, self.anchored = (at[(at < table) | (at >= stop)] for at in (self.filled, self.anchored))

    def _mentions(self) -> list[int]:
        keys = self.page.keys
        matches = self.anchors.finder.find_matches_as_indexes("".join(keys), overlapping=True)
        ends = np.fromiter(map(len, keys), np.int64, len(keys)).cumsum()
        return sorted(set(ends.searchsorted([start for _, start, _ in matches], "right").tolist()))

    def _anchored(self) -> Indices:
        """The texts that may be a list's entry for an anchor."""
        keys, texts, wanted = self.page.keys, self.page.texts, self.anchors.keys
        short = [position for position in self.mentions if len(keys[position]) <= MAX_ENTRY_LENGTH]
        found = {p for p in short if keys[p] in wanted or not wanted.isdisjoint(map(fold, forms(texts[p])))}
        if self.anchors.lengthen_seeds(map(keys.__getitem__, short)):
            found.update(position for position in short if self.anchors.lengthened(keys[position]))
        return np.array(sorted(found), np.int64)

    def entries(self, positions: Sequence[int]) -> Entries:
        return Entries(list(map(self.full_texts.__getitem__, positions)), positions)

    @cached_property
    def full_texts(self) -> list[str]:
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

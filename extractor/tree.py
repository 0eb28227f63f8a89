"""A page's elements as arrays. An element is known by the position of its opening tag."""

import zlib
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from extractor.markup import VOID
from extractor.page import Indices, Mask, Page

INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "big",
        "cite",
        "code",
        "del",
        "em",
        "font",
        "i",
        "ins",
        "label",
        "mark",
        "nobr",
        "q",
        "s",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "time",
        "tt",
        "u",
        "wbr",
        "img",
    ]
)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)


class Tree:
    """`owner[i]` is the element that text `i` stands in. An element `e` holds the texts from `e` up to
    `end[e]`, and stands in `parent[e]`. The root is its own parent.
    """

    def __init__(self, page: Page) -> None:
        self._names = [tag.lstrip("/") for tag in page.tag_names]
        self._symbols = page.symbols
        self._numbers = {tag: number for number, tag in enumerate(page.tag_names)}
        steps = [0 if tag.lstrip("/") in VOID else -1 if tag[0] == "/" else 1 for tag in page.tag_names]
        self._step = np.array(steps, np.int64)[page.symbols]
        self.depth: Indices = np.cumsum(self._step)
        here = np.arange(len(self._step))
        # Among the tags of one depth, a text's element is the last that opened. Small numbers sort fastest.
        order = np.argsort(self.depth.astype(np.min_scalar_type(-len(here) - 1)), kind="stable")
        opens = self._step[order] > 0
        self.owner: Indices = np.empty_like(here)
        self.owner[order] = order[np.maximum.accumulate(np.where(opens, here, opens.argmax()))]
        self.parent: Indices = np.concatenate(([0], self.owner[:-1]))
        closing = np.flatnonzero(self._step < 0)
        self.end: Indices = here
        self.end[self.parent[closing]] = closing

    @cached_property
    def path(self) -> NDArray[np.uint64]:
        """For each text, a hash of the names of all the elements around it."""
        return self._hashed_path(frozenset())

    @cached_property
    def block_path(self) -> NDArray[np.uint64]:
        """As `path`, but blind to links and emphasis."""
        return self._hashed_path(INLINE)

    @cached_property
    def line(self) -> Indices:
        """For each text, the position at which its line starts. Only inline tags stand within a line."""
        breaks = ~self.named(INLINE, closing_too=True)
        return np.maximum.accumulate(np.where(breaks, np.arange(len(breaks)), 0))

    def named(self, names: Collection[str], *, closing_too: bool = False) -> Mask:
        """Which tags have one of these names."""
        tags = [*names, *(f"/{name}" for name in names if closing_too)]
        wanted = np.zeros(len(self._numbers), np.bool_)
        wanted[[self._numbers[tag] for tag in tags if tag in self._numbers]] = True
        return wanted.take(self._symbols)

    def within(self, elements: Iterable[int]) -> Mask:
        """Which positions are in one of these elements, which are in the page's order."""
        inside, reached = np.zeros(len(self.end), np.bool_), 0
        for element in elements:
            if element >= reached:
                inside[element : (reached := self.end[element])] = True
        return inside

    def ancestors(self, position: int, limit: int) -> list[int]:
        """The nearest elements around a text, innermost first."""
        chain = [int(self.owner[position])]
        while chain[-1] and len(chain) < limit:
            chain.append(int(self.parent[chain[-1]]))
        return chain

    def _hashed_path(self, ignored: frozenset[str]) -> NDArray[np.uint64]:
        codes = np.array(
            [zlib.crc32(name.encode()) * (name not in ignored) for name in self._names], np.uint64
        )
        level = (self.depth + (self._step < 0)).astype(np.uint64)
        terms = codes[self._symbols] * (2 * level + 1) * _SPREAD
        terms = (terms ^ (terms >> np.uint64(29))) * _SPREAD
        return np.cumsum(terms * self._step.astype(np.uint64), dtype=np.uint64)

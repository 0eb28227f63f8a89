"""Tag analysis: a page's text as a stream of fragments, each tied to its place in the stream of tags."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, pairwise

import numpy as np

from extractor.grid import Tables
from extractor.names import tidy
from extractor.page import Indices, Page
from extractor.phrases import lowered
from extractor.tree import Tree

_NAMING = re.compile(r' (?:class|id|itemprop|data-test[\w-]*|data-qa|aria-label|role|rel)="([^"]*)"')
_CLASS = re.compile(r' class="([^"]*)')
# A link is rarely further than this above its text.
_LINK_REACH = 5


@lru_cache(1 << 12)
def _without_numbers(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.sub(r"\d+", "", classes).split()))


class Stream:
    """`text` is all the fragments, with a tab between those of one line and a newline between lines.

    Fragment `n` starts at `starts[n]` in it, and follows the tag at `positions[n]` of the page.
    Distances on a page are counted in fragments.
    """

    def __init__(self, page: Page) -> None:
        self.page, self.tree = page, Tree(page)
        has_text, has_more = page.has_text()
        positions = np.flatnonzero(has_more)
        spaced = tidy(page.joined_texts(positions)).split("\0")[: len(positions)]
        bare = list(map(str.strip, spaced))
        lengths = np.fromiter(map(len, bare), np.int64, len(bare))
        has_text[positions[[n for n in np.flatnonzero(lengths == 0).tolist() if not spaced[n]]]] = False
        positions, lengths = positions[lengths > 0], lengths[lengths > 0]
        self.fragments = list(filter(None, bare))
        self._spaced = list(compress(spaced, bare))
        self._texts_up_to = np.cumsum(has_text).data
        self.position_array: Indices = positions
        self.positions: list[int] = positions.tolist()
        self.owners: list[int] = self.tree.owner[positions].tolist()
        self.starts: list[int] = np.cumsum(np.append(1, lengths + 1)).tolist()
        lines = self.tree.line[positions]
        self.lines: list[int] = lines.tolist()
        pieces = ["\n"] * (2 * len(positions) + 1)
        pieces[1::2] = self.fragments
        for n in np.flatnonzero(lines[1:] == lines[:-1]).tolist():
            pieces[2 * n + 2] = "\t"
        self.text = "".join(pieces)
        # A view gives plain integers as a list does, and costs nothing to make.
        self.parents, self.ends = self.tree.parent.data, self.tree.end.data
        self._tagged: dict[tuple[str, ...], list[int]] = {}
        self._before = np.cumsum(np.bincount(positions + 1, minlength=len(has_text) + 1)).data
        self._names: dict[str, str] = {}
        self._classes: dict[int, tuple[str, ...]] = {}

    def __len__(self) -> int:
        return len(self.fragments)

    @cached_property
    def lower(self) -> str:
        return lowered(self.text)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self.page, self.tree)

    def at(self, offset: int) -> int:
        """The fragment that holds this offset of `text`."""
        return bisect_right(self.starts, offset, 1, len(self.fragments)) - 1

    def fragments_in(self, element: int) -> range:
        return range(self._before[element], self._before[self.ends[element]])

    def fragments_between(self, start: int, stop: int) -> range:
        """The fragments from one tag up to another."""
        return range(self._before[start], self._before[stop])

    def line_of(self, fragment: int) -> range:
        line = self.lines[fragment]
        return range(bisect_left(self.lines, line), bisect_right(self.lines, line))

    def contains(self, element: int, fragment: int) -> bool:
        return element <= self.positions[fragment] < self.ends[element]

    def ancestors(self, fragment: int, limit: int) -> list[int]:
        """The nearest elements around a fragment, innermost first."""
        elements = [element := self.owners[fragment]]
        while element and (limit := limit - 1) > 0:
            elements.append(element := self.parents[element])
        return elements

    def children(self, element: int) -> Iterator[int]:
        return self._elements(element + 1, self.ends[element])

    def siblings_after(self, element: int) -> Iterator[int]:
        return self._elements(self.ends[element] + 1, self.ends[self.parents[element]])

    def _elements(self, start: int, stop: int) -> Iterator[int]:
        while start < stop:
            yield start
            start = self.ends[start] + 1

    def link(self, fragment: int) -> int | None:
        return self.links[fragment] or None

    @cached_property
    def links(self) -> list[int]:
        """The link around each fragment, or 0."""
        is_link, elements = self.tree.named(frozenset("a")), np.array(self.owners, np.int64)
        links = np.zeros_like(elements)
        for _ in range(_LINK_REACH):
            links = np.where((links == 0) & is_link[elements], elements, links)
            elements = self.tree.parent[elements]
        found: list[int] = links.tolist()
        return found

    def names(self, element: int) -> str:
        """What the page's author called an element: its class, id and the like, in lower case."""
        attributes = self.page.attributes[element]
        if (names := self._names.get(attributes)) is None:
            names = self._names[attributes] = " ".join(_NAMING.findall(attributes)).lower()
        return names

    def classes(self, element: int) -> tuple[str, ...]:
        """Without their numbers, which tell one record from the next."""
        if (classes := self._classes.get(element)) is None:
            written = _CLASS.search(self.page.attributes[element])
            classes = self._classes[element] = _without_numbers(written[1]) if written else ()
        return classes

    def by_tag(self, *names: str) -> list[int]:
        if names not in self._tagged:
            self._tagged[names] = self.tree.named(names).nonzero()[0].tolist()
        return self._tagged[names]

    def inner_text(self, fragments: Sequence[int], *, apart: bool = False) -> str:
        """The text as a browser shows it. With `apart`, a tab stands between lines and around links."""
        pieces = [self.fragments[n] for n in fragments[:1]]
        for last, n in pairwise(fragments):
            if self.lines[n] != self.lines[last] or (apart and self.link(n) != self.link(last)):
                pieces.append("\t" if apart else " ")
            elif self._spaced_out(last, n):
                pieces.append(" ")
            pieces.append(self.fragments[n])
        return "".join(pieces)

    def excerpt(self, element: int, limit: int) -> str:
        """An element's text. One that is longer than `limit` is cut just after that."""
        first, last = self._before[element], self._before[self.ends[element]]
        start, stop = self.starts[first], self.starts[last] - 1
        if last - first > 1 and stop - start <= limit + last - first:
            return self.inner_text(range(first, last))
        return self.text[start : min(stop, start + limit + 1)]

    def _spaced_out(self, one: int, other: int) -> bool:
        return (
            self._spaced[one][-1] == " "
            or self._spaced[other][0] == " "
            or self._texts_up_to[self.positions[other]] - self._texts_up_to[self.positions[one]] > 1
        )

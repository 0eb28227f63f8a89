"""Aligning the records of a list by tree position, as DEPTA does (Zhai and Liu).

Each record's elements are matched, from the top down, to those of a template that grows as it meets new
ones. The texts at one node of the template are a column, so a missing part shifts nothing.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from extractor.records.columns import cells_across
from extractor.records.proposals import Spans
from extractor.records.zones import Zones
from extractor.stream import Stream

# A template has at most this many nodes under one, and is this deep. Further text joins that above it.
MAX_CHILDREN, MAX_DEPTH = 60, 30
# Emphasis is a column if this share of the records has it once, and it mostly differs.
STEADY = 0.7
# A line break after this many letters only wraps a sentence.
WRAPPED = 50
LABEL = re.compile(r"([^\W\d][^:：\d]{0,29}?) ?(?::(?!\S)|：|(?<=[^\x00-ɏ]):) ?")
_EMPHASIS = frozenset(["b", "strong", "em", "i", "u", "mark", "font", "sup", "sub", "span", "a"])
_HIGHLIGHT = re.compile(r"high-?li|match|keyword|search|query|term|bold|\bhl|hit")


@dataclass(eq=False)
class TemplateNode:
    """`marks` are the classes of the first element here, and the label that starts it."""

    tag: str
    marks: frozenset[str]
    parent: "TemplateNode | None" = None
    children: list["TemplateNode"] = field(default_factory=list)


class Cell(NamedTuple):
    element: int
    fragments: list[int]


# The cell of each record that has one, by the record's number.
Column = dict[int, Cell]


def aligned(stream: Stream, zones: Zones, spans: Spans) -> list[Column]:
    """The columns of these records, in the order of the page."""
    return _Alignment(stream, zones, spans).columns()


class _Alignment:
    def __init__(self, stream: Stream, zones: Zones, spans: Spans) -> None:
        self._stream, self._spans = stream, spans
        self._seen = [zones.seen_in(start, stream.fragments_between(start, stop)) for start, stop in spans]
        self._nodes: dict[int, TemplateNode] = {}
        root = TemplateNode("", frozenset())
        for (start, stop), seen in zip(spans, self._seen, strict=True):
            children = defaultdict[int, list[int]](list)
            for element in sorted({e for n in seen for e in self._chain(n, start)}):
                children[stream.parents[element]].append(element)
            tops = children[stream.parents[start]]
            # An empty cell keeps its place in the row, as does one that spans down from an earlier record.
            for row in [e for e in children if e >= start and stream.page.tags[e] == "tr"]:
                children[row] = [e for e in cells_across(stream, row) if not start <= e < row]
            self._nodes[stream.parents[start]] = root
            self._match(root, [e for e in tops if e < stop], children, 0)

    def columns(self) -> list[Column]:
        stream, running = self._stream, self._running()
        columns = defaultdict[tuple[TemplateNode, object], Column](dict)
        for number, seen in enumerate(self._seen):
            cell, counts = None, Counter[int]()
            for n in seen:
                element = stream.owners[n]
                while element not in self._nodes or self._nodes[element] in running:
                    element = stream.parents[element]
                if cell and cell.element == element and not self._breaks(cell, n):
                    cell.fragments.append(n)
                    continue
                label = LABEL.match(stream.fragments[n])
                cell = Cell(element, [n])
                column = columns[
                    self._nodes[element], label[1] if label and counts[element] else counts[element]
                ]
                column.setdefault(number, cell)
                counts[element] += 1
        return self._ordered(self._joined(columns))

    def _chain(self, fragment: int, start: int) -> Iterator[int]:
        element = self._stream.owners[fragment]
        while element >= start:
            yield element
            element = self._stream.parents[element]

    def _marks(self, element: int) -> frozenset[str]:
        stream = self._stream
        if stream.page.tags[element] in ("td", "th"):
            return frozenset()
        inside = stream.fragments_in(element)
        label = LABEL.match(stream.fragments[inside[0]]) if 0 < len(inside) <= 4 else None
        is_title = stream.page.tags[element] == "a" or (label and stream.link(inside[0]))
        return frozenset([*stream.classes(element), *([f"{label[1]}:"] if label and not is_title else [])])

    def _match(
        self, node: TemplateNode, elements: list[int], children: dict[int, list[int]], depth: int
    ) -> None:
        """First those with the same marks, then those with some, then those at the same position."""
        tags, taken = self._stream.page.tags, set(map(self._nodes.get, elements))
        free = [other for other in node.children if other not in taken]
        marks = {element: self._marks(element) for element in elements[:MAX_CHILDREN]}
        in_step = len(marks) <= len(node.children) and all(
            tags[e] == one.tag for e, one in zip(marks, node.children, strict=False)
        )
        for way in ("same", "some", "position"):
            for position, (element, own) in enumerate(marks.items()):
                for other in () if element in self._nodes else free:
                    if way == "position":
                        # Two texts that are marked differently are different things, but wrappers need not
                        # be.
                        loose = element in children or not (own and other.marks)
                        labelled = any(mark.endswith(":") for mark in own | other.marks)
                        there = in_step and node.children[position] is other
                        fits = (not depth and len(marks) == 1) or (there and loose and not labelled)
                    else:
                        fits = own == other.marks if way == "same" else bool(own & other.marks)
                    if fits and other.tag == tags[element]:
                        self._nodes[element] = other
                        free.remove(other)
                        break
        for element, own in marks.items():
            if element not in self._nodes and len(node.children) < MAX_CHILDREN:
                # A heading that spans down into the first record stands in for one of its cells.
                tag = "td" if element < self._spans[0][0] else tags[element]
                self._nodes[element] = TemplateNode(tag, own, node)
                node.children.append(self._nodes[element])
            if element in self._nodes and element in children and depth < MAX_DEPTH:
                self._match(self._nodes[element], children[element], children, depth + 1)

    def _running(self) -> set[TemplateNode]:
        """The nodes that only stress some words of the text around them."""
        stream, texts = self._stream, defaultdict[TemplateNode, list[str]](list)
        with_text = {self._nodes.get(stream.owners[n]) for seen in self._seen for n in seen}
        edges = defaultdict[TemplateNode, set[tuple[bool, bool]]](set)
        for element, node in self._nodes.items():
            if node.tag in _EMPHASIS and node.parent in with_text and (own := stream.fragments_in(element)):
                around = stream.fragments_in(stream.parents[element])
                texts[node].append(stream.inner_text(own).lower())
                edges[node].add((own.start == around.start, own.stop == around.stop))
        running = set()
        for node, said in texts.items():
            steady = len(said) >= STEADY * len(self._spans) and 2 * len(set(said)) > len(said)
            floats = not any(map(all, zip(*edges[node], strict=True)))
            classes = " ".join(mark for mark in node.marks if not mark.endswith(":"))
            if classes or node.tag == "a":
                runs = (floats and not steady) or bool(_HIGHLIGHT.search(classes) and node.tag != "a")
            else:
                runs = not steady or (floats and node.tag != "span")
            if runs and not all(text.endswith((":", "：")) for text in said):
                running.add(node)
        return running

    def _breaks(self, cell: Cell, fragment: int) -> bool:
        stream = self._stream
        if stream.lines[fragment] == stream.lines[fragment - 1]:
            return False
        short = sum(len(stream.fragments[n]) for n in cell.fragments[:WRAPPED]) < WRAPPED
        return (short and not stream.link(fragment)) or bool(LABEL.match(stream.fragments[fragment]))

    def _joined(self, columns: dict[tuple[TemplateNode, object], Column]) -> list[Column]:
        """A text is in one column whether or not it is linked, and whatever is wrapped around its element."""
        kept: list[tuple[TemplateNode, object, Column]] = []
        for (node, slot), column in sorted(columns.items(), key=lambda one: -len(one[1]))[: 4 * MAX_CHILDREN]:
            for other, other_slot, whole in kept:
                related = (
                    node.parent is other or other.parent is node or self._path(node) == self._path(other)
                )
                if related and slot == other_slot and whole.keys().isdisjoint(column):
                    whole.update(column)
                    break
            else:
                kept.append((node, slot, column))
        return [column for _, _, column in kept]

    @staticmethod
    def _path(node: TemplateNode) -> object:
        """The tags up to the nearest node with marks, and those marks."""
        if node.tag in ("td", "th") or not node.parent:
            return node
        if node.marks or node.tag in ("h2", "h3", "h4"):
            return node.tag, node.marks
        return node.tag, _Alignment._path(node.parent)

    @staticmethod
    def _ordered(columns: list[Column]) -> list[Column]:
        """Each column goes after the last one that precedes it in some record. The fullest come first."""
        ordered: list[Column] = []
        for column in columns:
            number, cell = next(iter(column.items()))
            before = (
                n
                for n, other in enumerate(ordered, 1)
                if number in other and other[number].fragments < cell.fragments
            )
            ordered.insert(max(before, default=0), column)
        return ordered

"""A table as its reader sees it: which rows are headings, and which hold data."""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property

from extractor.grid import Grid
from extractor.lists.cell_text import Line, joined, lines_of
from extractor.lists.entries import USUAL
from extractor.names import fold
from extractor.page import Page
from extractor.tree import Tree

MAX_HEADING_LENGTH = 60
MAX_HEADING_ROWS = 4
# What a column is like is judged from this many rows.
SAMPLE = 12

Row = dict[int, int]

_BOLD = frozenset(["b", "strong"])
_EMPHASIS = re.compile(r'font-weight: ?(?:bold|[6-9]00)|class="[^"]*(?:head|hdr|title)', re.I)
_FIGURE = re.compile(r"\W{0,3}\d")
# Words that head a column of any kind of name.
_NAME = re.compile(r"names?|title|名称|名稱|姓名|名字|名前")


class TableSheet:
    """`anchors` are folded names, which no heading row of plain cells holds."""

    def __init__(self, grid: Grid, page: Page, tree: Tree, anchors: Container[str]) -> None:
        self.grid, self._page, self._tree, self._anchors = grid, page, tree, anchors
        self._lines: dict[int, list[Line]] = {}
        self.width = Counter(map(len, grid.rows)).most_common(1)[0][0]

    def lines(self, cell: int) -> list[Line]:
        if cell not in self._lines:
            self._lines[cell] = lines_of(cell, self._page, self._tree)
        return self._lines[cell]

    def text(self, cell: int) -> str:
        return joined(self.lines(cell))

    @cached_property
    def headings(self) -> dict[int, str]:
        """From the last heading row and, where its texts repeat, the row above."""
        found: dict[int, str] = {}
        for row in self._top[0]:
            texts = {column: self.text(cell).partition("[")[0].strip() for column, cell in row.items()}
            uses = Counter(texts.values())
            found |= {
                column: f"{found[column]} {text}"
                if uses[text] > 1 and found.get(column, text) not in (text, "")
                else text or found.get(column, "")
                for column, text in texts.items()
            }
        return {column: text[:MAX_HEADING_LENGTH] for column, text in sorted(found.items())}

    @cached_property
    def body(self) -> list[Row]:
        """The rows of data: no headings, first or repeated, no dividers and no footer."""
        tags, parent = self._page.tags, self._tree.parent
        heads, start = self._top
        rows = [row for row in self.grid.rows[start:] if row and not self._is_divider(row)]
        if all(map(self._is_marked, rows)):
            return rows
        return [
            row
            for row in rows
            if not self._is_marked(row)
            and tags[parent[parent[next(iter(row.values()))]]] != "tfoot"
            and not any(self._repeats(row, head) for head in heads)
        ]

    @cached_property
    def columns(self) -> range:
        """Most rows may stop short of the last headings."""
        return range(max(self.width, len(self.headings)))

    def has_figures(self, column: int, rows: list[Row]) -> bool:
        texts = [text for row in rows[:SAMPLE] if column in row and (text := self.text(row[column]))]
        return bool(texts) and sum(bool(_FIGURE.match(text)) for text in texts) >= USUAL * len(texts)

    @cached_property
    def _top(self) -> tuple[list[Row], int]:
        """The heading rows, and the number of the row after them."""
        heads: list[Row] = []
        start, rows = 0, self.grid.rows
        for number, row in enumerate(rows[: min(MAX_HEADING_ROWS, len(rows) - 1)]):
            if self._is_divider(row) or not any(map(self.lines, row.values())):
                continue
            below = [other for other in rows[number + 1 : number + SAMPLE] if not self._is_divider(other)]
            marked = self._is_marked(row) and not (heads and all(map(self._is_marked, below)))
            # A heading that spans two rows makes the second a heading row too.
            continued = bool(heads) and not set(heads[-1].values()).isdisjoint(row.values())
            if not (marked or continued or (not heads and self._looks_like_a_heading(row, below))):
                break
            heads.append(row)
            start = number + 1
        return heads, start

    def _is_marked(self, row: Row) -> bool:
        tags, parent = self._page.tags, self._tree.parent
        cells = row.values()
        if all(tags[cell] == "th" or not self.lines(cell) for cell in cells):
            # A name that heads its row may have only empty cells beside it.
            return sum(tags[cell] == "th" for cell in cells) * 2 > len(cells)
        return bool(tags[parent[parent[next(iter(cells))]]] == "thead")

    def _is_divider(self, row: Row) -> bool:
        """One cell across the table, or a bold one with nothing beside it."""
        cells = set(row.values())
        if self.width == 1 or (len(cells) == len(row) > 2 and self.lines(max(cells))):
            return False
        filled = [cell for cell in cells if self.lines(cell)]
        if len(filled) != 1 or fold(self.text(filled[0])) in self._anchors:
            return False
        across = sum(cell == filled[0] for cell in row.values())
        return (
            across >= max(2, self.width - 1)
            or (len(cells) < self.width and self._page.tags[filled[0]] == "th")
            or self._is_bold(filled[0])
        )

    def _looks_like_a_heading(self, row: Row, below: list[Row]) -> bool:
        """Plain cells are headings if they are bold, or words over numbers, where those below are not."""
        texts = {column: text for column, cell in row.items() if (text := self.text(cell))}
        if not below or any(fold(text) in self._anchors for text in texts.values()):
            return False
        if self._is_all_bold(row) and sum(map(self._is_all_bold, below)) * 2 < len(below):
            return True
        # The corner over the rows' names is empty.
        corner = set(row) - set(texts) == {0} and all(self.lines(other[0]) for other in below if 0 in other)
        if corner and all(self.has_figures(n, below) == (n > 0) for n in row):
            return True
        words = [column for column, text in texts.items() if any(map(str.isalpha, text[:2]))]
        if len(words) < USUAL * len(texts) or any(
            _FIGURE.match(text) and self.has_figures(column, below) for column, text in texts.items()
        ):
            return False
        return (
            any(_NAME.fullmatch(fold(texts[n])) or self.has_figures(n, below) for n in words)
            or (len(texts) > 1 and any(self._repeats(other, row) for other in below))
            or (len(below) > 2 and len(texts) > 1 and self._style(row) not in map(self._style, below))
        )

    def _style(self, row: Row) -> tuple[bool, ...]:
        """Whether the row and its cells are coloured or classed, and whether it has links."""
        page, element = self._page, int(self._tree.parent[first := min(row.values())])
        looks = (
            any(word in page.attributes[at] for word in ("bgcolor", "background")) for at in (element, first)
        )
        return *looks, "a" in page.tags[element : self._tree.end[element]]

    def _repeats(self, row: Row, head: Row) -> bool:
        """A group's heading row may have the group's name in one cell: "East W L", then "West W L"."""
        differing = same = 0
        for column, cell in head.items():
            if text := self.text(cell):
                if column in row and self.text(row[column]) == text:
                    same += 1
                elif (differing := differing + 1) > 1:
                    return False
        return same > differing or (same > 0 and self._is_all_bold(row))

    def _is_all_bold(self, row: Row) -> bool:
        return all(self._is_bold(cell) for cell in row.values() if self.lines(cell))

    def _is_bold(self, cell: int) -> bool:
        page, tree = self._page, self._tree
        around = tree.ancestors(self.lines(cell)[0].positions[0], 6)
        return any(
            page.tags[element] in _BOLD or _EMPHASIS.search(page.attributes[element])
            for element in around
            if element >= tree.parent[cell]
        )

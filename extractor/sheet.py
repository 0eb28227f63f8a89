"""Tables as their reader sees them: which rows are headings, and which hold data."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import repeat

import numpy as np

from extractor.grid import Grid, Tables
from extractor.page import Indices
from extractor.texts import Texts

MAX_HEADING_LENGTH = 60
MAX_HEADING_ROWS = 4
# What a column is like is judged from this many rows.
SAMPLE = 12
# A cell with more texts than this holds a list of its own, or is a part of the page's layout.
MAX_CELL_TEXTS = 8
MIN_ROWS = 3
# What this share of its cells are is true of a column, or of a table.
USUAL = 0.7

Row = dict[int, int]

_EMPHASIS = re.compile(r'font-weight: ?(?:bold|[6-9]00)|class="[^"]*(?:head|hdr|title)', re.I)
_FIGURE = re.compile(r"\W{0,3}\d")
# Words that head a column of any kind of name.
_NAME = re.compile(r"names?|title|名称|名稱|姓名|名字|名前", re.I)


class Cells:
    """The cells of a page's tables of data, each with what it shows."""

    def __init__(self, texts: Texts, min_rows: int = MIN_ROWS) -> None:
        self.texts, tree = texts, texts.tree
        self._tables = tables = Tables(texts.page, tree)
        counts = texts.words.searchsorted(tree.end[tables.cells]) - texts.words.searchsorted(tables.cells)
        is_nested = np.append(tables.cells[1:] < tree.end[tables.cells[:-1]], False)[: len(counts)]
        is_plain = (counts <= MAX_CELL_TEXTS) & ~is_nested
        is_heading = tree.named(("th",))[tables.cells]
        known, table = np.unique(tables.tables, return_inverse=True)
        rows = np.bincount(table, np.diff(tree.parent[tables.cells], prepend=-1) != 0)
        filled = np.bincount(table, (counts > 0) & ~is_heading)
        is_data = (rows >= min_rows) & (np.bincount(table, ~is_plain) <= (1 - USUAL) * filled)
        self._data = known[is_data & (np.bincount(table) > rows)]
        self.positions: Indices = tables.cells[is_data[table] & ~is_nested]
        shown = texts.between(self.positions, tree.end[self.positions])
        self.text = dict.fromkeys(tables.cells[is_nested].tolist(), "")
        self.text.update(zip(self.positions.tolist(), shown, strict=True))
        self.marked = set(tables.cells[is_heading].tolist())
        for cell in [cell for cell in self.marked if not self.text.get(cell, True)]:
            # A heading may be a logo.
            pictures = (at for at in range(cell, tree.end[cell]) if texts.page.tags[at] == "img")
            self.text[cell] = " ".join(filter(None, (texts.page.attribute(at, "alt") for at in pictures)))
        sections = tree.parent[tree.parent[tables.cells]]
        self.in_head = set(tables.cells[tree.named(("thead",))[sections]].tolist())
        self.in_foot = set(tables.cells[tree.named(("tfoot",))[sections]].tolist())

    def sheets(self) -> Iterator["Sheet"]:
        return (Sheet(self._tables.grid(table), self) for table in self._data.tolist())

    def is_bold(self, cell: int) -> bool:
        page, tree, words = self.texts.page, self.texts.tree, self.texts.words
        first = int(words[min(len(words) - 1, int(words.searchsorted(cell)))]) if len(words) else cell
        return any(
            page.tags[element] in ("b", "strong") or _EMPHASIS.search(page.attributes_of(element))
            for element in tree.ancestors(first, 6)
            if element >= tree.parent[cell]
        )


class Sheet:
    def __init__(self, grid: Grid, cells: Cells) -> None:
        self.grid, self._cells, self._text = grid, cells, cells.text
        self.width = Counter(map(len, grid.rows)).most_common(1)[0][0]

    @cached_property
    def headings(self) -> dict[int, str]:
        """From the last heading row and, where its texts repeat, the row above."""
        found: dict[int, str] = {}
        for row in self._top[0]:
            texts = {column: self._text[cell].partition("[")[0].strip() for column, cell in row.items()}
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
        heads, start = self._top
        rows = [row for row in self.grid.rows[start:] if row and not self._is_divider(row)]
        plain = [row for row in rows if not self._is_marked(row) and row.get(0) not in self._cells.in_foot]
        for head in heads:
            # Only a row with one of the last headings can repeat them.
            last = [(column, self._text[cell]) for column, cell in head.items() if self._text[cell]][-2:]
            near = {
                id(row)
                for column, text in last
                for row in plain
                if self._text.get(row.get(column, 0)) == text
            }
            plain = (
                [row for row in plain if id(row) not in near or not self._repeats(row, head)]
                if near
                else plain
            )
        return plain or rows

    @cached_property
    def columns(self) -> range:
        """Most rows may stop short of the last headings."""
        return range(max(self.width, len(self.headings)))

    def has_figures(self, column: int, rows: list[Row]) -> bool:
        texts = list(
            filter(None, map(self._text.get, map(dict.get, rows[:SAMPLE], repeat(column), repeat(0))))
        )
        return bool(texts) and sum(map(bool, map(_FIGURE.match, texts))) >= USUAL * len(texts)

    @cached_property
    def _top(self) -> tuple[list[Row], int]:
        """The heading rows, and the number of the row after them."""
        heads: list[Row] = []
        start, rows = 0, self.grid.rows
        for number, row in enumerate(rows[: min(MAX_HEADING_ROWS, len(rows) - 1)]):
            if self._is_divider(row) or not any(map(self._text.get, row.values())):
                continue
            is_plain = not self._is_marked(row)
            near = rows[number + 1 : number + SAMPLE] if is_plain != bool(heads) else []
            below = [other for other in near if not self._is_divider(other)]
            marked = not is_plain and not (heads and all(map(self._is_marked, below)))
            # A heading that spans two rows makes the second a heading row too, if its words divide a heading.
            continued = bool(heads) and not set(heads[-1].values()).isdisjoint(row.values())
            if continued and is_plain:
                own = {n: self._text[cell] for n, cell in row.items() if cell not in heads[-1].values()}
                above = [heads[-1].get(n) for n in own]
                continued = len(set(above)) < len(above) and not all(map(_FIGURE.match, own.values()))
            if not (marked or continued or (not heads and self._looks_like_a_heading(row, below))):
                break
            heads.append(row)
            start = number + 1
        return heads, start

    def _is_marked(self, row: Row) -> bool:
        marked, cells = self._cells.marked, row.values()
        if marked.isdisjoint(cells) or any(self._text[cell] for cell in cells if cell not in marked):
            return row.get(0) in self._cells.in_head
        # A name that heads its row may have only empty cells beside it.
        return sum(cell in marked for cell in cells) * 2 > len(cells)

    def _is_divider(self, row: Row) -> bool:
        """One cell across the table, or a bold one with nothing beside it."""
        if self.width == 1 or (self._text.get(row.get(1, 0)) and self._text[row[0]] and row[0] != row[1]):
            return False
        cells = set(row.values())
        filled = list(filter(self._text.get, cells))
        if len(filled) != 1 or (len(cells) == len(row) > 2 and self._text[max(cells)]):
            return False
        return (
            sum(cell == filled[0] for cell in row.values()) >= max(2, self.width - 1)
            or (len(cells) < self.width and filled[0] in self._cells.marked)
            or self._cells.is_bold(filled[0])
        )

    def _looks_like_a_heading(self, row: Row, below: list[Row]) -> bool:
        """Plain cells are headings if they are bold, or words over numbers, where those below are not."""
        texts = {column: text for column, cell in row.items() if (text := self._text[cell])}
        if not below or (len(row) == 2 and row.get(0) in self._cells.marked):
            return False
        if self._is_all_bold(row) and sum(map(self._is_all_bold, below)) * 2 < len(below):
            return True
        # The corner over the rows' names is empty.
        corner = set(row) - set(texts) == {0} and all(self._text[other[0]] for other in below if 0 in other)
        if corner and all(self.has_figures(n, below) == (n > 0) for n in row):
            return True
        words = [column for column, text in texts.items() if any(map(str.isalpha, text[:2]))]
        if len(words) < USUAL * len(texts) or any(
            _FIGURE.match(text) and self.has_figures(column, below) for column, text in texts.items()
        ):
            return False
        return (
            any(_NAME.fullmatch(texts[n]) or self.has_figures(n, below) for n in words)
            or (len(texts) > 1 and any(self._repeats(other, row) for other in below))
            or (len(below) > 2 and len(texts) > 1 and self._style(row) not in map(self._style, below))
        )

    def _style(self, row: Row) -> tuple[bool, ...]:
        """Whether the row and its cells are coloured, and whether it has links."""
        page, tree = self._cells.texts.page, self._cells.texts.tree
        element = int(tree.parent[first := min(row.values())])
        looks = (
            any(word in page.attributes_of(at) for word in ("bgcolor", "background"))
            for at in (element, first)
        )
        return *looks, "a" in page.tags[element : tree.end[element]]

    def _repeats(self, row: Row, head: Row) -> bool:
        """A group's heading row may have the group's name in one cell: "East W L", then "West W L"."""
        differing = same = 0
        for column, cell in head.items():
            if text := self._text[cell]:
                if column in row and self._text[row[column]] == text:
                    same += 1
                elif (differing := differing + 1) > 1:
                    return False
        return same > differing or (same > 0 and self._is_all_bold(row))

    def _is_all_bold(self, row: Row) -> bool:
        return all(self._cells.is_bold(cell) for cell in row.values() if self._text[cell])

"""HTML tables as grids, with spanning cells in every place that they cover."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from extractor.page import Page
from extractor.tree import Tree

MAX_SPANS = {"colspan": 50, "rowspan": 500}
MAX_COLUMNS = 200

_ROW, _CELL = frozenset(["tr"]), frozenset(["td", "th"])


@dataclass(frozen=True)
class Grid:
    """`rows[r][c]` is the cell in column `c`. `place` gives the row and column at which each cell starts."""

    table: int
    rows: list[dict[int, int]]
    place: dict[int, tuple[int, int]]


class Tables:
    """The tables of one page, each laid out when first asked for."""

    def __init__(self, page: Page, tree: Tree) -> None:
        self._page, self._tree = page, tree
        self._cells = np.flatnonzero(tree.named(_CELL) & tree.named(_ROW)[tree.parent])
        self._sections = tree.parent[tree.parent[self._cells]]
        self._grids: dict[int, Grid] = {}

    def cell_at(self, position: int) -> tuple[Grid, int] | None:
        """The cell that this text stands in, unless a table within that cell comes before the text."""
        number = int(self._cells.searchsorted(position, "right")) - 1
        if number < 0 or self._tree.end[cell := int(self._cells[number])] <= position:
            return None
        grid = self._grid(int(self._tree.parent[self._sections[number]]))
        return (grid, cell) if cell in grid.place else None

    def grid_of(self, cell: int) -> Grid | None:
        """The grid in which a `td` or `th` has its place, if it has one."""
        parent = self._tree.parent
        grid = self._grid(int(parent[parent[parent[cell]]]))
        return grid if cell in grid.place else None

    def like(self, grid: Grid, limit: int) -> list[Grid]:
        """The nearest tables with this one's tag path and first row's length, and itself."""
        tables, first = np.unique(self._tree.parent[self._sections], return_index=True)
        rows = self._tree.parent[self._cells]
        lengths = np.bincount(rows)[rows[first]]
        path = self._tree.path
        same = tables[(path[tables] == path[grid.table]) & (lengths == lengths[tables == grid.table])]
        return list(map(self._grid, np.sort(same[np.argsort(abs(same - grid.table))[:limit]]).tolist()))

    def _grid(self, table: int) -> Grid:
        if table not in self._grids:
            self._grids[table] = self._laid_out(table)
        return self._grids[table]

    def _laid_out(self, table: int) -> Grid:
        start, stop = self._cells.searchsorted([table, self._tree.end[table]])
        cells = self._cells[start:stop][self._tree.parent[self._sections[start:stop]] == table]
        elements, row_numbers = np.unique(self._tree.parent[cells], return_inverse=True)
        grid = Grid(table, [{} for _ in elements], {})
        previous, column = -1, 0
        for cell, row in zip(cells.tolist(), row_numbers.tolist(), strict=True):
            column, previous = column * (row == previous), row
            while column in grid.rows[row]:
                column += 1
            if column < MAX_COLUMNS:
                grid.place[cell] = row, column
                if "span" not in self._page.attributes[cell]:
                    grid.rows[row][column] = cell
                    continue
                across, down = self._spans(cell)
                for covered in grid.rows[row : row + down]:
                    covered.update(dict.fromkeys(range(column, column + across), cell))
        return grid

    def _spans(self, cell: int) -> Iterator[int]:
        for name, most in MAX_SPANS.items():
            span = self._page.attribute(cell, name)[:4]
            yield min(most, max(1, int(span))) if span.isdecimal() else 1

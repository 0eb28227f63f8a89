"""HTML tables as grids, with spanning cells in every place that they cover."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from extractor.page import Indices, Page
from extractor.tree import Tree

MAX_SPANS = {"colspan": 50, "rowspan": 500}
MAX_COLUMNS = 200

# Browsers ignore what follows the digits.
_SPAN = re.compile(r"\s*\+?([0-9]{1,6})")
_ROW, _CELL = frozenset(["tr"]), frozenset(["td", "th"])


@dataclass(frozen=True)
class Grid:
    """`rows[r][c]` is the cell in column `c`."""

    table: int
    rows: list[dict[int, int]]

    @cached_property
    def place(self) -> dict[int, tuple[int, int]]:
        """The row and column at which each cell starts."""
        places = [(cell, (r, c)) for r, row in enumerate(self.rows) for c, cell in sorted(row.items())]
        return dict(reversed(places))


class Tables:
    """The tables of one page, each laid out when first asked for. `cells[n]` is a cell of `tables[n]`."""

    def __init__(self, page: Page, tree: Tree) -> None:
        self._page, self._tree = page, tree
        self.cells: Indices = np.flatnonzero(tree.named(_CELL) & tree.named(_ROW)[tree.parent])
        self.tables: Indices = tree.parent[tree.parent[tree.parent[self.cells]]]
        self._grids: dict[int, Grid] = {}

    def grid_of(self, cell: int) -> Grid | None:
        """The grid in which a `td` or `th` has its place, if it has one."""
        parent = self._tree.parent
        grid = self.grid(int(parent[parent[parent[cell]]]))
        return grid if cell in grid.place else None

    def grid(self, table: int) -> Grid:
        if table not in self._grids:
            self._grids[table] = Grid(table, self._laid_out(table))
        return self._grids[table]

    def _laid_out(self, table: int) -> list[dict[int, int]]:
        start, stop = self.cells.searchsorted([table, self._tree.end[table]])
        own = self.cells[start:stop][self.tables[start:stop] == table]
        edges = np.flatnonzero(np.diff(self._tree.parent[own], prepend=-1, append=-1)).tolist()
        rows: list[dict[int, int]] = [{} for _ in edges[1:]]
        cells, (wide, tall) = own.tolist(), self._spans
        for number, (first, last) in enumerate(pairwise(edges)):
            row, written, column = rows[number], cells[first:last][:MAX_COLUMNS], 0
            if not row and wide.keys().isdisjoint(written) and tall.keys().isdisjoint(written):
                row.update(enumerate(written))
                continue
            for cell in written:
                while column in row:
                    column += 1
                if cell not in wide and cell not in tall:
                    row[column] = cell
                elif column < MAX_COLUMNS:
                    covered = dict.fromkeys(range(column, column + wide.get(cell, 1)), cell)
                    for below in rows[number : number + tall.get(cell, 1)]:
                        below.update(covered)
        return rows

    @cached_property
    def _spans(self) -> list[dict[int, int]]:
        """How many columns, and how many rows, are covered by the cells that say so."""
        spans = []
        for name, most in MAX_SPANS.items():
            cells, values = self._page.values(name)
            sizes = {value: _SPAN.match(value) for value in set(values)}
            counts = {value: min(most, max(1, int(size[1]))) if size else 1 for value, size in sizes.items()}
            spans.append(dict(zip(cells.tolist(), map(counts.__getitem__, values), strict=True)))
        return spans

"""The columns of a page's tables, as lists. Tables with the same headings continue each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import repeat
from statistics import median_low

import numpy as np

from extractor.lists.items import MAX_SIZE, Items, firsts
from extractor.page import Indices, Mask
from extractor.sheet import Cells, Row, Sheet
from extractor.texts import LETTER, Texts

MAX_VALUE_LENGTH = 200
# Rows are about the names in a column only if this share of these are distinct.
DISTINCT = 0.8
# The links within a column's cells are a list too, if this share of its cells have several texts.
SEVERAL = 0.2
# A cell with more lines than this holds a list of its own.
MAX_LINES = 4


@dataclass
class Column:
    """`rows` has, for each cell of a column that its rows are about, the row and the others' labels."""

    heading: str
    leads: bool
    rows: dict[int, tuple[Row, dict[int, str]]] = field(default_factory=dict)


class Columns:
    """Each item's group is the number of its column in `columns`."""

    def __init__(self, texts: Texts, *, figures: bool, subjects: int) -> None:
        self._texts, self._cells, self._subjects = texts, Cells(texts), subjects
        self.columns: list[Column] = []
        self._numbers: dict[object, int] = {}
        # For each position of a cell: its column, -1 if it has none, or -2 if it is of no use.
        self._column = np.full(len(texts.line), -1)
        self._is_headed = np.zeros(len(texts.line), np.bool_)
        # The cells that span several columns, each with one of those after its first.
        self._spanning: list[tuple[int, int]] = []
        for sheet in self._cells.sheets():
            self._add(sheet, figures)
        self.items = self._in_all_columns(self._names())

    def rest_of(self, items: Items) -> Items:
        """The items that no column stands for. Those within a headed column are grouped by it."""
        cells = self._cell_of(items.starts)
        column = self._column[cells]
        is_in = (column >= 0) & self._is_headed[cells]
        sizes = np.bincount(column[is_in], firsts(cells[is_in]), len(self.columns) + 1)
        several = np.bincount(column[is_in], ~firsts(self._texts.line[items.starts[is_in]]), len(sizes))
        kept = np.where(is_in, (several >= SEVERAL * sizes)[column * is_in], column != -2)
        return items._replace(groups=np.where(is_in, (column + 1).astype(np.uint64), items.groups)).where(
            kept
        )

    def may_be_subjects(self, positions: Indices, is_column: Mask) -> Mask:
        """Whether a record may be about each of these texts. In a table, only the leading column's are."""
        leads = np.array([*(column.leads for column in self.columns), True, True])
        column = self._column[self._cell_of(positions)]
        may_be: Mask = leads[column] & (is_column | (column < 0) | ~self._is_headed[self._cell_of(positions)])
        return may_be

    def cells_of(self, column: Column, starts: Indices) -> dict[str, list[str]]:
        """What the rows say of the names at these positions."""
        if not column.rows:
            return {}
        text, found = self._cells.text, defaultdict[str, list[str]](lambda: [""] * len(starts))
        for at, own in enumerate(self._cell_of(starts).tolist()):
            row, labels = column.rows.get(own) or ({}, {})
            for number, label in labels.items():
                if (cell := row.get(number, own)) != own and (value := text[cell]):
                    found[label][at] = value[:MAX_VALUE_LENGTH]
        return dict(found)

    def _cell_of(self, positions: Indices) -> Indices:
        cells = np.append(0, self._cells.positions)
        found = cells[cells.searchsorted(positions, "right") - 1]
        inside: Indices = found * (positions < self._texts.tree.end[found])
        return inside

    def _add(self, sheet: Sheet, figures: bool) -> None:
        text, body, headings = self._cells.text, sheet.body, sheet.headings
        is_figures = [sheet.has_figures(number, body) for number in sheet.columns]
        # The first heading of a league's table is often that of its division.
        layout = tuple(headings.values())[1:] if headings else tuple(is_figures)
        path, uses = int(self._texts.tree.path[sheet.grid.table]), Counter(headings.values())
        most = subjects = 0
        for number in sheet.columns:
            cells = list(filter(None, map(dict.get, body, repeat(number))))
            names = list(filter(None, map(text.__getitem__, cells)))
            self._is_headed[at := np.array(cells, np.int64)] = len(uses) > 1
            if is_figures[number] and not figures and not _are_names(names):
                self._column[at[self._column[at] < 0]] = -2 if headings else -1
                continue
            heading = headings.get(number, "")
            key = (path, layout, heading if uses[heading] > 1 and heading else number)
            if self._numbers.setdefault(key, len(self.columns)) == len(self.columns):
                self.columns.append(Column(heading, leads=not most))
            column = self.columns[self._numbers[key]]
            column.heading *= column.heading == heading
            is_taken = self._column[at] >= 0
            self._column[at[~is_taken]] = self._numbers[key]
            self._spanning += [(cell, self._numbers[key]) for cell in set(at[is_taken].tolist())]
            distinct = len(set(names))
            is_subject = distinct >= len(body) or (distinct >= DISTINCT * max(len(names), most))
            if headings and is_subject and (subjects := subjects + 1) <= self._subjects:
                labels = _labels(sheet, number)
                column.rows.update((row[number], (row, labels)) for row in body if number in row)
            most = max(most, distinct)

    def _names(self) -> Items:
        """Each line of a cell is a name, unless it is a remark or goes on with the line before."""
        texts = self._texts
        cells = self._cell_of(texts.words)
        words, cells = (part[self._column[cells] >= 0] for part in (texts.words, cells))
        opens = np.flatnonzero(firsts(texts.line[words]))
        firsts_, cells = words[opens], cells[opens]
        ends = np.append(np.flatnonzero(texts.ends_line), len(texts.line))
        starts, stops = texts.line[firsts_], ends[ends.searchsorted(firsts_, "right")]
        column, is_first = self._column[cells], firsts(cells)
        cell = np.cumsum(is_first) - 1
        kept = (np.bincount(cell) <= MAX_LINES)[cell]
        if (later := np.flatnonzero(~is_first & kept)).size:
            for line, goes_on in self._continuations(later, starts, stops, firsts_, column, is_first):
                kept[line] = False
                if goes_on:
                    stops[line - 1 - np.argmax(kept[line - 1 :: -1][:MAX_LINES])] = stops[line]
        return Items(starts, stops, column.astype(np.uint64)).where(
            kept & (texts.size(starts, stops) <= MAX_SIZE)
        )

    def _in_all_columns(self, items: Items) -> Items:
        if not (spanning := [pair for pair in self._spanning if self._column[pair[0]] != pair[1]]):
            return items
        pairs = np.array(spanning)
        cells, columns = pairs[:, 0], pairs[:, 1]
        starts, stops = (
            items.starts.searchsorted(cells),
            items.starts.searchsorted(self._texts.tree.end[cells]),
        )
        copies = items.where(starts[starts < stops])._replace(
            groups=columns[starts < stops].astype(np.uint64)
        )
        items = items.followed_by(copies)
        return items.where(np.argsort(items.starts, kind="stable"))

    def _continuations(
        self, later: Indices, starts: Indices, stops: Indices, words: Indices, column: Indices, is_first: Mask
    ) -> Iterator[tuple[int, bool]]:
        """The lines that are no names, and whether each is the rest of one.

        A line break parts two names if each is a link, or has as many words as the column's usual name.
        """
        texts, usual = self._texts, dict[int, int]()
        is_single = is_first & np.append(is_first[1:], True)
        is_soft = texts.tree.named(("br",))[starts[later]].tolist()
        is_small = (texts.nearest(words[later], texts.tree.named(("small",)), 3) > 0).tolist()
        links, others = texts.link[words[later]].tolist(), texts.link[words[later - 1]].tolist()
        lines, before = (texts.between(starts[at], stops[at]) for at in (later, later - 1))
        for at, (line, own) in enumerate(zip(later.tolist(), column[later].tolist(), strict=True)):
            if lines[at][0] in "(（[" or is_small[at] or not texts.marks[words[line]] & LETTER:
                yield line, False
            elif is_soft[at]:
                if own not in usual:
                    single = np.flatnonzero(is_single & (column == own))[:30]
                    usual[own] = median_low(
                        [*map(_words, texts.between(starts[single], stops[single]))] or [1]
                    )
                runs_on = before[at][-1] in "-&,:" or lines[at][0].islower() != before[at][0].islower()
                is_linked = links[at] and others[at]
                is_apart = (
                    links[at] != others[at]
                    if is_linked
                    else min(_words(before[at]), _words(lines[at])) >= usual[own]
                )
                if runs_on or not is_apart:
                    yield line, True


def _are_names(texts: list[str]) -> bool:
    """Of texts that start with a digit: "1998 World Cup" is a name, but no date or measure is."""
    return all(len(text) > 11 and sum(map(str.isalpha, text)) > 9 for text in texts[:4]) and len(
        set(texts)
    ) > DISTINCT * len(texts)


def _words(name: str) -> int:
    """Its words or, where these are not spaced, about as much."""
    return len(name.split()) if name[0] < "\u3000" else (len(name) + 1) // 2


def _labels(sheet: Sheet, own: int) -> dict[int, str]:
    """The labels of the columns that go with this one. A long list may be set in several blocks of them."""
    twins = [n for n, heading in sheet.headings.items() if heading == sheet.headings.get(own) and heading]
    blocks = [n for n in twins if n - 1 not in twins]
    width = blocks[1] - blocks[0] if len(blocks) > 1 else len(sheet.columns)
    labels: dict[str, int] = {}
    for number in range(start := own - own % width, start + width):
        if number not in twins:
            label = sheet.headings.get(number) or f"column {number + 1}"
            labels[f"{label} ({number + 1})" if label in labels else label] = number
    return {number: label for label, number in labels.items() if number != own}

"""A shop's titles, queries and clicks, as its systems export them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ranker.synonyms.shop import Click
from suchlike.errors import UsageError, require
from suchlike.formats.reading.columns import HeadedTable, missing, read_table, table_rows
from suchlike.formats.reading.synonyms import truth_of
from suchlike.formats.reading.tables import (
    SAMPLE_LINES,
    TOTALS,
    TableRow,
    is_marked_heading,
    is_numbers,
    read_rows,
)

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,'’\s]\d{3}){1,4}")
_NUMBER = re.compile(r"(\d{1,15}(?:[.,]\d+)?(?:[eE]\+?\d\d?)?)([万萬]?)")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")
_NOTHING = frozenset(["", "-", "null", "\\n", "nan", "n/a", "#n/a", "(not set)"])


@dataclass
class Logs:
    """Reads files with these column names. `notes` say how each was understood.

    Where there is a click log, column numbers are for it alone.
    """

    named: Mapping[str, str]
    has_clicks: bool = False
    notes: list[str] = field(default_factory=list)
    _matched: set[str] = field(default_factory=set)

    def titles(self, path: Path) -> Iterator[str]:
        return (title for _, (title,) in self._list(path, "title").cells("title") if _said(title))

    def queries(self, path: Path) -> Iterator[tuple[str, float]]:
        rows = self._list(path, "query", "count").cells("query", "count")
        return ((query, _count(path, line, count or "1")) for line, (query, count) in rows if _said(query))

    def clicks(self, path: Path) -> Iterator[Click]:
        """A row is one click, unless a column counts them. With no item column, the title is the item."""
        roles = ("query", "item", "title", "count")
        table = self.noted(read_table(path, roles, self.named))
        table.require("query")
        table.require("item", "title")
        unasked = 0
        for number, (line, (*texts, count)) in enumerate(table.cells(*roles)):
            query, item, title = map(_said, texts)
            if _ROUNDED_ID.fullmatch(item):
                raise UsageError(
                    f"{path}, line {line}: a spreadsheet has rounded the item {item}. Export ids as text."
                )
            is_header = not (number or table.header) and count.isalpha() and truth_of(count) is None
            if not is_header and (item or title or query.lower() not in TOTALS):
                item = item if "item" in table.columns else title
                unasked += bool(item and not query)
                yield Click(query, item, title, _count(path, line, count) if "count" in table.columns else 1)
        if unasked:
            self.notes.append(
                f"{unasked:,} rows of {path} have no query. If its cells are merged, fill them in."
            )

    def noted(self, table: HeadedTable) -> HeadedTable:
        self._matched.update(role for role, name in self.named.items() if table.answers_to(role, name))
        if table.columns:
            self.notes.append(table.note())
        elif not table.header:
            self.notes.append(f"{table.path} has no known heading, so its first line may be read as data.")
        return table

    def check_names(self) -> None:
        """A name may be meant for any of the files, so a wrong one shows only when all are read."""
        for role, name in self.named.items():
            require(
                role in self._matched,
                " ".join([f"No file has a {role} column called {name!r}.", *self.notes]),
            )

    def _list(self, path: Path, role: str, *others: str) -> HeadedTable:
        """A table, or else one entry on each line, commas and all."""
        named = {r: name for r, name in self.named.items() if not (self.has_clicks and name.isdecimal())}
        is_text = path.suffix.lower() == ".txt"
        if not (lines := list(islice(read_rows(path, separators=""), SAMPLE_LINES))):
            raise missing(path, role, None)
        # A line of text may open a quote and never close it, which a table may not.
        if is_text and any(line.text.startswith('"') and line.text.count('"') % 2 for line in lines):
            return _plain_list(path, role, None)
        table = self.noted(read_table(path, (role, *others), named))
        if role in table.columns:
            return (
                _plain_list(path, role, table.header)
                if table.header and len(table.header.cells) == 1
                else table
            )
        sample = list(islice(table_rows(path), SAMPLE_LINES))
        if is_numbers(sample):
            raise missing(path, role, sample[0])
        if others and all(len(row.cells) == 2 and row.cells[1].isdecimal() for row in sample):
            return HeadedTable(path, None, {role: 0, others[0]: 1}, table_rows(path))
        split = [row for row in sample if len(row.cells) > 1 and (not is_text or "\t" in row.text)]
        if 2 * len(split) > len(sample) or (table.header and len(table.header.cells) > 1):
            raise missing(path, role, table.header or split[0])
        return _plain_list(path, role, lines[0] if is_marked_heading(lines) else None)


def _plain_list(path: Path, role: str, header: TableRow | None) -> HeadedTable:
    lines = (row for row in read_rows(path, separators="") if not header or row.line > header.line)
    return HeadedTable(path, None, {role: 0}, lines)


def _said(cell: str) -> str:
    return "" if cell.lower() in _NOTHING else cell


def _count(path: Path, line: int, cell: str) -> float:
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    if number := _NUMBER.fullmatch(cell):
        return min(float(number[1].replace(",", ".")) * (10_000 if number[2] else 1), 1e15)
    if (truth := truth_of(cell)) is None and _said(cell):
        raise UsageError(
            f"{path}, line {line}: {cell[:40]!r} is not a count. "
            "If that is the wrong column, use --column count=NAME."
        )
    return bool(truth)

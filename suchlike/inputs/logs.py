"""A shop's titles, queries and clicks, as its systems export them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ranker.synonyms.shop import Click
from suchlike.errors import UsageError
from suchlike.inputs.columns import Table, missing, read_table
from suchlike.inputs.synonyms import NO, YES
from suchlike.inputs.tables import SAMPLE_LINES, read_rows

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,'’\s]\d{3}){1,4}")
_NUMBER = re.compile(r"\d{1,15}(?:[.,]\d+)?")
_NOTHING = frozenset(["", "-", "null", "\\n", "nan", "n/a", "#n/a", "none", "(not set)"])


@dataclass
class Logs:
    """Reads files with these column names. `notes` say how each was understood."""

    named: Mapping[str, str]
    notes: list[str] = field(default_factory=list)
    _matched: set[str] = field(default_factory=set)

    def titles(self, path: Path) -> Iterator[str]:
        return (title for _, (title,) in self._list(path, "title"))

    def queries(self, path: Path) -> Iterator[tuple[str, float]]:
        rows = self._list(path, "query", "count")
        return ((query, _count(path, line, count or "1")) for line, (query, count) in rows)

    def clicks(self, path: Path) -> Iterator[Click]:
        """A row is one click, unless a column counts them. With no item column, the title is the item."""
        table = self.table(path, "query", "item", "title", "count")
        table.require("query")
        table.require("item", "title")
        is_counted, has_item = "count" in table.columns, "item" in table.columns
        for line, (query, item, title, count) in table.cells("query", "item", "title", "count"):
            item, title = ("" if cell.lower() in _NOTHING else cell for cell in (item, title))
            yield Click(
                query, item if has_item else title, title, _count(path, line, count) if is_counted else 1
            )

    def table(self, path: Path, *roles: str) -> Table:
        table = read_table(path, roles, self.named)
        self._matched.update(role for role, name in self.named.items() if table.answers_to(role, name))
        if table.columns:
            self.notes.append(table.note())
        return table

    def check_names(self) -> None:
        """A name may be meant for any of the files, so a wrong one shows only when all are read."""
        for role in self.named.keys() - self._matched:
            raise UsageError(
                " ".join([f"No file has a {role} column called {self.named[role]!r}.", *self.notes])
            )

    def _list(self, path: Path, *roles: str) -> Iterator[tuple[int, list[str]]]:
        """A table, or else one entry on each line, commas and all."""
        lines = list(islice(read_rows(path, split=False), SAMPLE_LINES))
        try:
            table = self.table(path, *roles)
        except UsageError:
            if path.suffix.lower() != ".txt" or not lines:
                raise
            table = Table(path, None, {}, iter(lines))  # a line of text may open a quote and never close it
        rows = list(islice(table.rows, SAMPLE_LINES)) if roles[0] not in table.columns else []
        if roles[0] in table.columns and (not table.header or len(table.header.cells) > 1):
            return table.cells(*roles)
        split = [
            row for row in rows if len(row.cells) > 1 and (path.suffix.lower() != ".txt" or "\t" in row.text)
        ]
        if (
            len(roles) > 1
            and split == rows != []
            and all(len(r.cells) == 2 and r.cells[1].isdecimal() for r in rows)
        ):
            return Table(path, None, dict(zip(roles, (0, 1), strict=True)), read_rows(path)).cells(*roles)
        if not lines or 10 * len(split) > 9 * len(rows):
            raise missing(path, roles[0], table.header or next(iter(split), None))
        start = table.header.line if table.header and roles[0] in table.columns else 0
        return Table(
            path, None, {roles[0]: 0}, (r for r in read_rows(path, split=False) if r.line > start)
        ).cells(*roles)


def _count(path: Path, line: int, cell: str) -> float:
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    if (word := cell.lower()) in YES | NO | _NOTHING:
        return word in YES
    raise UsageError(
        f"{path}, line {line}: {cell[:40]!r} is not a count. If that is the wrong column, use "
        "--column count=NAME."
    )

"""Finding a table's columns by what they hold, whatever their order, case or language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path

from suchlike.errors import UsageError
from suchlike.formats.reading.tables import SEPARATORS, TOTALS, TableRow, is_total, read_rows

# A header is looked for this far down, below a report's title and notes.
HEADER_ROWS = 12

_GOODS = "(?:product|item|goods|listing|doc(?:ument)?|result|商品|产品|產品|宝贝)"
# Headings without spaces or marks. The first pattern that any heading fits decides.
_HEADINGS = {
    "query": [
        "(?:search|user|raw|top)?(?:quer(?:y|ies)|terms?|keywords?|phrases?)(?:text|string)?|q|search(?:text)?"
        "|(?:搜索|搜尋|查询|查詢|检索)(?:关键|關鍵)?[词詞字]?|(?:关键|關鍵)[词詞字]"
    ],
    "item": [
        f"(?:clicked|点击)?(?:{_GOODS}(?:u?id|sku|code|number|no|编号|編號|编码|代码)|sku(?:id)?|asin|[ip]id|货号|貨號)",
        f"(?:clicked|点击)?(?:{_GOODS}|{_GOODS}?(?:url|link|链接)|(?:landing)?page)",
    ],
    "title": [f"(?:clicked)?{_GOODS}?(?:titles?|标题|標題)", f"{_GOODS}?(?:names?|名称?|名稱)|品名"],
    "count": [
        "(?:total|num|numberof|n|sum)?clicks?(?:count|cnt|num|total)?|(?:点击|點擊|點閱)(?:次[数數]|[数數量])?次?",
        "(?!.*(?:time|date|at$|pos|rank|id$|rate|through|type|时间|位置|率)).*(?:click|点击|點擊).*",
        "(?:search|query|event)?(?:count|cnt|freq(?:uency)?|volume)|n|hits|.*searches|(?:搜索|搜尋)?(?:次[数數]|量)",
    ],
    "a": ["a|(?:term|word|词|詞)[a1]|term|word|[标標][准準][词詞]|主[词詞]"],
    "b": ["b|(?:term|word|词|詞)[b2]|synonyms?|alias(?:es)?|同[义義][词詞]|[别別]名"],
    "label": ["labels?|(?:is)?(?:synonym|same)|verdict|标签|標籤|标注|是否同[义義][词詞]?", "accepted"],
}
ROLES = tuple(_HEADINGS)
_TABLE_NAME = re.compile(r"^\w+\.(?=[^\W\d])")


@dataclass(frozen=True)
class HeadedTable:
    """`columns` has the place of each role that was found. Numbered columns need no header."""

    path: Path
    header: TableRow | None
    columns: dict[str, int]
    rows: Iterator[TableRow]

    def cells(self, *roles: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and its cell for each role, or "" where it has none."""
        header = self.header.cells if self.header else None
        places = [self.columns.get(role, -1) for role in roles]
        for row, following in pairwise(chain(self.rows, [None])):
            if not row or (not following and header and is_total(row)):
                break
            if header and any(row.cells[len(header) :]):
                if row.cells[-1].lower() in TOTALS:
                    continue
                raise UsageError(
                    f"{self.path}, line {row.line}: this row has more cells than the header. "
                    "Put double quotes round a cell that holds the separator."
                )
            if row.cells != header:  # joined files repeat it
                yield row.line, [row.cells[at] if 0 <= at < len(row.cells) else "" for at in places]

    def heading(self, role: str) -> str:
        return self.header.cells[self.columns[role]] if self.header and role in self.columns else ""

    def answers_to(self, role: str, name: str) -> bool:
        return role in self.columns and (name.isdecimal() or _plain(self.heading(role)) == _plain(name))

    def note(self) -> str:
        headings = self.header.cells if self.header else []
        found = (
            f"{role} = {repr(headings[at]) if headings else at + 1}" for role, at in self.columns.items()
        )
        others = ", ".join(repr(h) for at, h in enumerate(headings) if h and at not in self.columns.values())
        return f"Columns of {self.path}: {', '.join(found)}" + (others and f"; not used: {others}")

    def require(self, *roles: str) -> None:
        """There must be a column for one of the roles."""
        if self.columns.keys().isdisjoint(roles):
            raise missing(self.path, roles[0], self.header or next(self.rows, None))


def table_rows(path: Path) -> Iterator[TableRow]:
    """Databases also separate with |."""
    return read_rows(path, separators=SEPARATORS + "|")


def read_table(path: Path, roles: tuple[str, ...], named: Mapping[str, str], least: int = 1) -> HeadedTable:
    """The header is the row with the most roles, and at least `least`. `named` has headings and numbers."""
    rows = table_rows(path)
    top = list(islice(rows, HEADER_ROWS))
    numbered = {role: int(named[role][:9]) - 1 for role in roles if named.get(role, "").isdecimal()}
    fits = [(_fitting(row, roles, named), at) for at, row in enumerate(top) if _may_head(top[:at], row)]
    found, place = max(reversed(fits), key=lambda fit: len(fit[0]), default=({}, 0))
    header = top[place] if len(found) >= least else None
    width = len(header.cells) if header else max((len(row.cells) for row in top), default=0)
    for role, at in numbered.items():
        if not 0 <= at < width:
            raise UsageError(f"{path} has {width} columns, so the {role} cannot be in column {at + 1}.")
    if not header:
        return HeadedTable(path, None, numbered, chain(top, rows))
    for role, places in found.items():
        if len(places) > 1 and role not in numbered:
            headings = " and ".join(repr(header.cells[at]) for at in places)
            raise UsageError(
                f"{path}: {headings} could each be the {role}. Choose with --column {role}=NAME."
            )
    columns = {role: places[0] for role, places in found.items()} | numbered
    return HeadedTable(path, header, columns, chain(top[place + 1 :], rows))


def missing(path: Path, role: str, first: TableRow | None) -> UsageError:
    if not first:
        return UsageError(f"{path} is empty.")
    found = ", ".join(repr(cell[:40]) for cell in first.cells[:30])
    return UsageError(
        f"{path} has no {role} column. Line {first.line} has {found}. "
        f"Name it with --column {role}=NAME, or by its number, as in --column {role}=1."
    )


def _may_head(above: list[TableRow], row: TableRow) -> bool:
    """Only notes stand above a header: they are narrower than it, or an empty line parts them from it."""
    width = sum(map(bool, row.cells))
    notes = all(sum(map(bool, one.cells)) < width or one.cells[0].startswith("#") for one in above)
    return notes or (row.line > above[-1].line + 1 and (width > 1 or len(above) == 1))


def _fitting(row: TableRow, roles: tuple[str, ...], named: Mapping[str, str]) -> dict[str, list[int]]:
    headings = [_plain(cell) if len(cell) < 100 else "" for cell in row.cells]
    wanted = {role: _plain(name) for role, name in named.items() if role in roles and not name.isdecimal()}
    found = {role: [at for at, one in enumerate(headings) if one == name] for role, name in wanted.items()}
    for role in roles:
        free = {at: one for at, one in enumerate(headings) if at not in chain(*found.values())}
        for pattern in () if found.get(role) else _HEADINGS[role]:
            if places := [at for at, one in free.items() if re.fullmatch(pattern, one)]:
                found[role] = places
                break
    return {role: found[role] for role in roles if found.get(role)}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", _TABLE_NAME.sub("", heading.casefold()))

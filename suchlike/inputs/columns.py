"""Finding a table's columns by what they hold, whatever their order, case or language."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from suchlike.errors import UsageError
from suchlike.inputs.tables import Row, read_rows

# A header is looked for this far down, below a report's title and notes.
HEADER_ROWS = 12

_GOODS = "(?:product|item|goods|listing|doc(?:ument)?|result|商品|产品|產品|宝贝)"
# Headings without spaces or marks. The first pattern that any heading fits decides.
_HEADINGS = {
    "query": [
        "(?:search|user|raw)?(?:quer(?:y|ies)|terms?|keywords?|phrases?)(?:text|string)?|q|search(?:text)?"
        "|(?:搜索|搜尋|查询|查詢|检索)(?:关键|關鍵)?[词詞字]?|(?:关键|關鍵)[词詞字]"
    ],
    "item": [
        f"(?:clicked|点击)?(?:{_GOODS}(?:u?id|sku|code|number|no|编号|編號|编码|代码)|sku(?:id)?|asin|[ip]id|货号|貨號)",
        f"(?:clicked|点击)?(?:{_GOODS}|{_GOODS}?(?:url|link|链接)|(?:landing)?page)",
    ],
    "title": [f"(?:clicked)?{_GOODS}?(?:titles?|标题|標題)", f"{_GOODS}?(?:names?|名称?|名稱)|品名"],
    "count": [
        "(?:total|num|numberof|n|sum)?clicks?(?:count|cnt|num|total)?|clicked|(?:点击|點擊|點閱)(?:次[数數]|[数數量])?",
        "(?:search|query)?(?:count|cnt|freq(?:uency)?|volume)|n|(?:total)?searches|weight|(?:搜索|搜尋)?(?:次[数數]|量)",
    ],
    "a": ["a|(?:term|word|词|詞)[a1]|left|first|term|word"],
    "b": ["b|(?:term|word|词|詞)[b2]|right|second|synonym|同义词|同義詞"],
    "label": [
        "labels?|(?:is)?(?:synonyms?|same|correct)|verdict|标签|標籤|标注|是否同[义義][词詞]?",
        "accepted",
    ],
}
ROLES = tuple(_HEADINGS)


@dataclass(frozen=True)
class Table:
    """`columns` has the place of each role that was found. Numbered columns need no header."""

    path: Path
    header: Row | None
    columns: dict[str, int]
    rows: Iterator[Row]

    def cells(self, *roles: str) -> Iterator[tuple[int, list[str]]]:
        """Each row's line, and its cell for each role, or "" where it has none."""
        header = self.header.cells if self.header else None
        places = [self.columns.get(role, -1) for role in roles]
        for row in self.rows:
            if header and any(row.cells[len(header) :]):
                raise UsageError(
                    f"{self.path}, line {row.line}: this row has more cells than the header. "
                    "Put double quotes round a cell that holds the separator."
                )
            if row.cells != header:  # joined files repeat it
                yield row.line, [row.cells[at] if 0 <= at < len(row.cells) else "" for at in places]

    def answers_to(self, role: str, name: str) -> bool:
        if (at := self.columns.get(role)) is None:
            return False
        return name == str(at + 1) or bool(self.header and _plain(self.header.cells[at]) == _plain(name))

    def note(self) -> str:
        headings = self.header.cells if self.header else []
        found = (
            f"{role} = {repr(headings[at]) if headings else at + 1}" for role, at in self.columns.items()
        )
        others = [repr(h) for at, h in enumerate(headings) if h and at not in self.columns.values()]
        return f"Columns of {self.path}: {', '.join(found)}" + f"; not used: {', '.join(others)}" * bool(
            others
        )

    def require(self, *roles: str) -> None:
        """There must be a column for one of the roles."""
        if self.columns.keys().isdisjoint(roles):
            raise missing(self.path, roles[0], self.header or next(self.rows, None))


def read_table(path: Path, roles: tuple[str, ...], named: Mapping[str, str]) -> Table:
    """The header is the first row to have the most roles. `named` gives some a heading or number."""
    rows = read_rows(path)
    top = list(islice(rows, HEADER_ROWS))
    numbered = {
        role: int(named[role]) - 1 for role in roles if re.fullmatch("[1-9][0-9]?", named.get(role, ""))
    }
    fits = [(_fitting(row, roles, named), row) for row in top]
    # Further down a plain list, "title" or "search" is a line like any other.
    fits = [
        (found, row)
        for found, row in fits
        if found and (len(row.cells) > 1 or row is top[0] or _is_apart(row, top))
    ]
    if not fits:
        return Table(path, None, numbered, chain(top, rows))
    found, header = max(fits, key=lambda fit: len(fit[0]))
    for role, places in found.items():
        if len(places) > 1 and role not in numbered:
            headings = " and ".join(repr(header.cells[at]) for at in places)
            raise UsageError(
                f"{path}: {headings} could each be the {role}. Choose with --column {role}=NAME."
            )
    columns = {role: places[0] for role, places in found.items()} | numbered
    return Table(path, header, columns, chain(top[top.index(header) + 1 :], rows))


def missing(path: Path, role: str, first: Row | None) -> UsageError:
    if not first:
        return UsageError(f"{path} is empty.")
    found = ", ".join(repr(cell[:40]) for cell in first.cells[:30])
    return UsageError(
        f"{path} has no {role} column. Line {first.line} has {found}. "
        f"Name it with --column {role}=NAME, or by its number, as in --column {role}=1."
    )


def _fitting(row: Row, roles: tuple[str, ...], named: Mapping[str, str]) -> dict[str, list[int]]:
    headings = [_plain(cell) if len(cell) < 100 else "" for cell in row.cells]
    found = {
        role: [at for at, h in enumerate(headings) if h == _plain(named[role])]
        for role in roles
        if role in named and not named[role].isdecimal()
    }
    for role in roles:
        taken = set(chain(*found.values()))
        for pattern in () if found.get(role) else _HEADINGS[role]:
            if places := [
                at for at, h in enumerate(headings) if at not in taken and re.fullmatch(pattern, h)
            ]:
                found[role] = places
                break
    return {role: found[role] for role in roles if found.get(role)}


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def _is_apart(row: Row, top: list[Row]) -> bool:
    """Whether only a title and an empty line stand above it."""
    return row is top[1] and row.line > top[0].line + 1

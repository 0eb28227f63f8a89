"""A list of offers as rows of named values: JSON lines, RSS or Atom, or a table with a header."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, NamedTuple
from xml.parsers import expat

from extractor.messages import _
from suchlike.errors import UsageError
from suchlike.formats.reading.columns import HEADER_ROWS
from suchlike.formats.reading.tables import MAX_BYTES, SEPARATORS, is_total, rows_in
from suchlike.formats.reading.text import lines_of, opened

XML_BLOCK, MAX_XML_DEPTH = 2**16, 100


class FeedRow(NamedTuple):
    """A row that cannot be read has a `fault` and no values."""

    line: int
    values: dict[str, object]
    fault: str = ""


def feed_rows(path: Path, is_header: Callable[[list[str]], bool]) -> Iterator[FeedRow]:
    with opened(path, MAX_BYTES) as file:
        start = file.read(200).translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
        if start.startswith(b"[{"):
            raise UsageError(
                _("{path} is a JSON list. Save it as JSONL, one object to a line, or as CSV.", path=path)
            )
        if start.startswith(b"<"):
            yield from _Items(path).rows(lines_of(path, file, XML_BLOCK))
        elif start.startswith(b"{") or path.suffix.lower() in (".jsonl", ".ndjson"):
            yield from _json_rows(lines_of(path, file))
        else:
            yield from _table_rows(path, file, is_header)


def _json_rows(lines: Iterable[str]) -> Iterator[FeedRow]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                values = json.loads(line, parse_float=_number, parse_int=str)
                json.dumps(values, ensure_ascii=False).encode()  # half a surrogate pair cannot be stored
            except (ValueError, RecursionError):
                values = None
            if not isinstance(values, dict):
                yield FeedRow(number, {}, _("this is not a JSON object"))
            else:
                fields = values.get("fields")
                yield FeedRow(number, values | (fields if isinstance(fields, dict) else {}))


def _number(text: str) -> str:
    """With a fourth decimal, 1.299 cannot be taken for 1299."""
    return text + "0" * (len(text.partition(".")[2]) == 3)


def _table_rows(path: Path, file: IO[bytes], is_header: Callable[[list[str]], bool]) -> Iterator[FeedRow]:
    broken: list[int] = []
    rows = rows_in(path, file, SEPARATORS + "|", broken.append, is_header)
    top = list(islice(rows, HEADER_ROWS))
    place = next((at for at, row in enumerate(top) if is_header(row.cells)), None)
    if place is None:
        raise UsageError(
            _("{path} has no column of addresses. Head it url or link.", path=path)
            if top
            else _("{path} is empty.", path=path)
        )
    header = top[place].cells
    for row in chain(top[place + 1 :], rows):
        if any(row.cells[len(header) :]):
            yield FeedRow(
                row.line, {}, _("it has more cells than the header; quote a cell that holds the separator")
            )
        elif row.cells != header and not is_total(row):
            yield FeedRow(row.line, dict(zip(header, chain(row.cells, repeat("")), strict=False)))
    yield from (FeedRow(line, {}, _("a quoted cell does not end properly")) for line in broken)


class _Items:
    """The items of RSS, or the entries of Atom. Only their own children count: shipping has a price too."""

    def __init__(self, path: Path) -> None:
        self._path, self._parser = path, expat.ParserCreate("utf-8")
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._begin, self._end
        self._parser.CharacterDataHandler, self._parser.EntityDeclHandler = self._add, self._refuse
        self._done: list[FeedRow] = []
        self._row: FeedRow | None = None
        self._depth = self._item_depth = 0
        self._texts: list[str] = []

    def rows(self, blocks: Iterator[str]) -> Iterator[FeedRow]:
        first = next((block.lstrip() for block in blocks if block.strip()), "")
        try:
            for block in chain([first], blocks):
                self._parser.Parse(block, False)
                yield from self._done
                self._done.clear()
            self._parser.Parse("", True)
        except expat.ExpatError as error:
            why = expat.ErrorString(error.code)
            raise UsageError(
                _(
                    "{path}, line {line}: this is not whole XML ({why}).",
                    path=self._path,
                    line=error.lineno,
                    why=why,
                )
            ) from None
        yield from self._done

    def _begin(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise UsageError(
                _("{path} is nested more than {most} deep, the limit.", path=self._path, most=MAX_XML_DEPTH)
            )
        if not self._row and tag.rpartition(":")[2] in ("item", "entry"):
            self._row, self._item_depth = FeedRow(self._parser.CurrentLineNumber, {}), self._depth
        elif self._depth == self._item_depth + 1:
            is_own_page = attributes.get("rel", "alternate") == "alternate"
            self._texts = [attributes.get("href", "") * is_own_page]

    def _add(self, text: str) -> None:
        if self._row and self._depth == self._item_depth + 1:
            self._texts.append(text)

    def _end(self, tag: str) -> None:
        if self._row and self._depth == self._item_depth:
            self._done.append(self._row)
            self._row = None
        elif self._row and self._depth == self._item_depth + 1 and (text := "".join(self._texts).strip()):
            self._row.values.setdefault(tag.rpartition(":")[2], text)
        self._depth -= 1

    def _refuse(self, *declaration: object) -> None:
        raise UsageError(
            _("{path} declares XML entities, which no feed needs. Take its DOCTYPE out.", path=self._path)
        )

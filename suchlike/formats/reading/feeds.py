"""A list of offers as rows of named values: JSON lines, or a table with a header."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from suchlike.errors import UsageError
from suchlike.formats.reading.columns import HEADER_ROWS
from suchlike.formats.reading.tables import MAX_BYTES, SEPARATORS, is_total, read_rows
from suchlike.formats.reading.text import read_bytes, text_of


class FeedRow(NamedTuple):
    """A row that cannot be read has a `fault` and no values."""

    line: int
    values: dict[str, object]
    fault: str = ""


def feed_rows(path: Path, is_address: Callable[[str], bool]) -> Iterator[FeedRow]:
    """A table's header is the first row with a heading that `is_address`."""
    body = read_bytes(path, MAX_BYTES)
    start = body[:200].translate(None, b"\0\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith((b"[{", b"<")):
        raise UsageError(f"{path} is a JSON list or XML. Save it as JSONL, one object to a line, or as CSV.")
    if start.startswith(b"{") or path.suffix.lower() in (".jsonl", ".ndjson"):
        return _json_rows(text_of(path, body))
    return _table_rows(path, is_address)


def _json_rows(text: str) -> Iterator[FeedRow]:
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if line.strip():
            try:
                values = json.loads(line.lstrip("\ufeff"), parse_float=str, parse_int=str)
                json.dumps(values, ensure_ascii=False).encode()  # half a surrogate pair cannot be stored
            except (ValueError, RecursionError):
                values = None
            if not isinstance(values, dict):
                yield FeedRow(number, {}, "this is not a JSON object")
            else:
                fields = values.get("fields")
                yield FeedRow(number, values | (fields if isinstance(fields, dict) else {}))


def _table_rows(path: Path, is_address: Callable[[str], bool]) -> Iterator[FeedRow]:
    broken: list[int] = []
    rows = read_rows(path, separators=SEPARATORS + "|", on_broken=broken.append)
    top = list(islice(rows, HEADER_ROWS))
    place = next((at for at, row in enumerate(top) if any(map(is_address, row.cells))), None)
    if place is None:
        raise UsageError(
            f"{path} has no column of addresses. Head it url or link." if top else f"{path} is empty."
        )
    header = top[place].cells
    for row in chain(top[place + 1 :], rows):
        if any(row.cells[len(header) :]):
            yield FeedRow(
                row.line, {}, "it has more cells than the header; quote a cell that holds the separator"
            )
        elif row.cells != header and not is_total(row):
            yield FeedRow(row.line, dict(zip(header, row.cells, strict=False)))
    yield from (FeedRow(line, {}, "a quoted cell does not end properly") for line in broken)

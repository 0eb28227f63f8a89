"""The one place that reads TXT, CSV, TSV and XLSX files into rows."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.parsers import expat

from extractor.messages import _
from suchlike.errors import UsageError
from suchlike.formats.reading.text import lines_of, opened, too_large

# This is about ten million rows of a click log.
MAX_BYTES = 500_000_000
# The separator is chosen from this many lines.
SAMPLE_LINES = 200
# A product's description in HTML is one cell.
MAX_ROW_LINES, MAX_CELL = 5000, 5_000_000
# In order of preference: the rarer a mark is inside a cell, the surer it is as a separator.
SEPARATORS = "\t;,"
# Excel's own limits. openpyxl holds a whole row in memory, and a trace of every row before it.
MAX_SHEET_ROWS, MAX_SHEET_COLUMNS = 1_048_576, 16_384
# Bold type or a rule marks a heading only this far down.
_TOP_LINES = 12
TOTALS = frozenset(["total", "totals", "grand total", "合计", "总计", "合計", "總計"])

_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MARKDOWN_FENCE = "```"
_SEPARATOR_HINT = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*$', re.IGNORECASE)
# What psql, mysql and Markdown draw under a header, and what the first two print below a table.
_RULE = re.compile(r"(?=.*---)[-+|: ]+")
_ROW_COUNT = re.compile(r"\(\d+ [^\d()]{1,20}\)|\d+ rows? in set.*")
_NUMBER = re.compile(r"-?\d[\d.,]*%?")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class TableRow(NamedTuple):
    """A row that is not empty, with its first line's number and its trimmed cells.

    `text` is that line as typed, for callers to whom a comma may be part of a name. XLSX rows have none.
    A row near the top `stands_out` if it is bold or has a rule below it, as headings do.
    """

    line: int
    cells: list[str]
    text: str = ""
    stands_out: bool = False


def read_rows(
    path: str | Path,
    *,
    max_bytes: int = MAX_BYTES,
    separators: str = SEPARATORS,
) -> Iterator[TableRow]:
    """Yield every row that holds something, titles and headers included. Rows may differ in length.

    Without `separators`, each line of a text file is one cell.
    """

    def every() -> Iterator[TableRow]:
        with opened(Path(path), max_bytes) as file:
            yield from rows_in(Path(path), file, separators)

    # A file that cannot be read is refused at once.
    return chain(list(islice(rows := every(), 1)), rows)


def rows_in(
    path: Path,
    file: IO[bytes],
    separators: str,
    on_broken: Callable[[int], None] | None = None,
    is_header: Callable[[list[str]], bool] | None = None,
) -> Iterator[TableRow]:
    """As `read_rows`. A line with a quote left open is no error if `on_broken` takes its number.

    A line that `is_header`, once it is split, settles the separator.
    """
    file.seek(0)
    start = file.read(len(_ZIP_SIGNATURE))
    if start == _OLD_OFFICE_SIGNATURE:
        raise UsageError(
            _("{path} is an old or password-protected Office file. Save it as plain XLSX or CSV.", path=path)
        )
    if start == _ZIP_SIGNATURE:
        return _workbook_rows(path, file)
    return _text_rows(path, _Lines(lines_of(path, file)), separators, on_broken, is_header)


def pasted_rows(text: str, name: str) -> Iterator[TableRow]:
    """The rows of CSV text. Messages call it by `name`."""
    return _text_rows(Path(name), _Lines(io.StringIO(text.removeprefix("\ufeff"), None)), SEPARATORS)


def is_marked_heading(rows: Sequence[TableRow]) -> bool:
    """Whether the first row stands out from the second."""
    return len(rows) > 1 and rows[0].stands_out and not rows[1].stands_out


def is_numbers(rows: Sequence[TableRow]) -> bool:
    """Whether a word heads rows that hold nothing but numbers."""
    numeric = [all(map(_NUMBER.fullmatch, filter(None, row.cells))) for row in rows]
    return len(rows) > 2 and not numeric[0] and all(numeric[1:])


def is_total(row: TableRow) -> bool:
    """Whether the row is "Total" and then numbers."""
    label, *others = filter(None, row.cells)
    return label.lower().rstrip(":：") in TOTALS and bool(others) and all(map(_NUMBER.fullmatch, others))


class _Lines:
    """Lines without their ends, of which those to come can be looked at."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self._waiting = (line.removesuffix("\n") for line in lines), deque[str]()

    def __iter__(self) -> Iterator[str]:
        while (line := self._waiting.popleft() if self._waiting else next(self._lines, None)) is not None:
            yield line

    def ahead(self) -> Iterator[str]:
        yield from self._waiting
        # Not `yield from`, which would close the lines when a caller has seen enough.
        while (line := next(self._lines, None)) is not None:
            self._waiting.append(line)
            yield line


def _text_rows(
    path: Path,
    lines: _Lines,
    separators: str,
    on_broken: Callable[[int], None] | None = None,
    is_header: Callable[[list[str]], bool] | None = None,
) -> Iterator[TableRow]:
    sample = list(islice(lines.ahead(), SAMPLE_LINES))
    rules = {number: line for number, line in enumerate(sample[:_TOP_LINES], 1) if _RULE.fullmatch(line)}
    splits = (
        (one, _QUOTED.sub(_without_marks, line).split(one))
        for line in sample[:_TOP_LINES]
        for one in separators
    )
    if hint := _SEPARATOR_HINT.match(sample[0] if sample else ""):
        separator, width = hint[1], 0
    elif is_header and (header := next((split for split in splits if is_header(split[1])), None)):
        separator, width = header[0], len(header[1])
    elif any("+" in rule or "|" in rule for rule in rules.values()):
        separator, width = "|", 0
    else:
        separator, width = _layout(sample, separators, is_csv=".csv" in map(str.lower, path.suffixes[-2:]))
    separator, next_row = separator if separators else "", 2 if hint else 1
    for number, line in enumerate(lines, 1):
        if number < next_row or (rules and (_RULE.fullmatch(line) or _ROW_COUNT.fullmatch(line))):
            continue
        cells = line.split(separator) if separator else [line]
        if '"' not in line:
            cells = [cell.strip() for cell in cells]
        elif not separator or (separator == "\t" and len(cells) == width):
            cells = [_unquoted(cell) for cell in cells]
        else:
            quoted, span = _quoted_row(chain([line], lines.ahead()), separator)
            if quoted and (separator != "\t" or span == 1 or len(quoted) == width):
                cells, next_row = [cell.strip() for cell in quoted], number + span
            elif separator == "\t" or all(cell.count('"') % 2 == 0 for cell in cells):
                # Raw logs do not escape quotes: `"iphone 12` and `"Weird Al" Yankovic` are what was typed.
                cells = [_unquoted(cell) for cell in cells]
            elif on_broken:
                on_broken(number)
                continue
            else:
                raise UsageError(
                    _(
                        "{path}, line {number}: a quoted cell does not end properly in {text}. "
                        'Close it with a quote mark, and write a quote mark inside it as "".',
                        path=path,
                        number=number,
                        text=repr(line[:60]),
                    )
                )
        if any(cells) and not line.startswith(_MARKDOWN_FENCE):
            yield TableRow(number, cells, line, number + 1 in rules)


def _without_marks(quoted: re.Match[str]) -> str:
    return re.sub(r"\W", " ", quoted[1])


def _layout(lines: list[str], separators: str, *, is_csv: bool) -> tuple[str, int]:
    """Choose the separator and the usual number of cells. The separator is "" for a plain list."""
    lines = [line for line in lines if line.strip() and not line.startswith("# ")]
    best, most = ("", 1), 0
    for separator in separators:
        # A mark inside a quoted cell separates nothing. A quote cannot hide a tab: raw logs have stray ones.
        bare = lines if separator == "\t" else [_QUOTED.sub("", line) for line in lines]
        widths = Counter(line.count(separator) + 1 for line in bare if separator in line)
        split = widths.total()
        if separator == "\t" and 2 * split > len(lines):
            return separator, widths.most_common(1)[0][0]
        # In a text file, a comma on a few lines belongs to names such as "Washington, D.C.".
        if split > most and (is_csv or separator == "\t" or 2 * split > len(lines)):
            best, most = (separator, widths.most_common(1)[0][0]), split
    return ("," if is_csv and not most else best[0]), best[1]


def _quoted_row(lines: Iterable[str], separator: str) -> tuple[list[str], int]:
    """Return the cells of the first row and how many lines it spans; no cells if it is malformed."""
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    ended = (line + "\n" for line in islice(lines, MAX_ROW_LINES))
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return [], 1


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def _workbook_rows(path: Path, file: IO[bytes]) -> Iterator[TableRow]:
    import openpyxl

    try:
        with zipfile.ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                raise too_large(path, MAX_BYTES)
            for part in archive.infolist():
                with archive.open(part) as content:
                    _check_size(path, content)
        # openpyxl warns about styles and extensions that have no bearing on the values.
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
        filled = {}
        for sheet in workbook.worksheets:
            rows = _sheet_rows(path, sheet)
            if sheet.sheet_state == "visible" and (first := next(rows, None)):
                filled[sheet.title] = chain([first], rows)
        if len(filled) > 1:
            raise UsageError(
                _(
                    "{path} has data on several sheets ({names}). Hide or delete all but the one to read.",
                    path=path,
                    names=", ".join(map(repr, filled)),
                )
            )
        yield from chain(*filled.values())
    except UsageError:
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile, zlib and its XML parser through.
        raise UsageError(
            _("{path} is not a readable XLSX workbook. Save it again as XLSX or CSV.", path=path)
        ) from error


def _check_size(path: Path, part: IO[bytes]) -> None:
    """Count a sheet's rows and cells without keeping them."""
    parser = expat.ParserCreate(namespace_separator=" ")
    rows = cells = 0

    def begin(tag: str, attributes: object) -> None:
        parser.StartElementHandler = count if tag.endswith(" worksheet") else None

    def count(tag: str, attributes: object) -> None:
        nonlocal rows, cells
        if tag.endswith(" c"):
            cells += 1
        elif tag.endswith(" row"):
            rows, cells = rows + 1, 0
        if rows > MAX_SHEET_ROWS or cells > MAX_SHEET_COLUMNS:
            raise _beyond_excel(path)

    parser.StartElementHandler = begin
    # Pictures are not XML, and openpyxl reports a sheet that is not.
    with suppress(expat.ExpatError):
        parser.ParseFile(part)


def _beyond_excel(path: Path) -> UsageError:
    return UsageError(
        _(
            "{path} has a sheet of more than {rows} rows or {columns} columns, the limit. Save it as CSV.",
            path=path,
            rows=f"{MAX_SHEET_ROWS:,}",
            columns=f"{MAX_SHEET_COLUMNS:,}",
        )
    )


def _sheet_rows(path: Path, sheet: Any) -> Iterator[TableRow]:
    # Some programs record a sheet's size wrongly, and openpyxl would stop there.
    sheet.reset_dimensions()
    top = enumerate(islice(sheet.iter_rows(), _TOP_LINES), 1)
    bold = {number for number, row in top if any(cell.value and cell.font.b for cell in row)}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_SHEET_ROWS:
            raise _beyond_excel(path)
        cells = [_cell_text(value) for value in values]
        if any(cells):
            yield TableRow(number, cells, stands_out=number in bold)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value).strip()

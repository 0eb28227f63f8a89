"""CSV and XLSX that are safe to open in Excel, although their text comes from strangers' pages."""

import codecs
import csv
import io
import re
from decimal import Decimal
from itertools import chain
from typing import Any, BinaryIO

from extractor.messages import _
from suchlike.errors import UsageError
from suchlike.formats.writing.sheet import Cell, Sheet

# Excel's own limits. It measures a cell in UTF-16 units and keeps 15 digits of a number.
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
MAX_DIGITS = 15
CUT_MARK = "… [cut]"
# A list of sources would otherwise make its column wider than the screen.
MAX_COLUMN_WIDTH = 60

# Where a formula could begin: "=1+1", " @SUM(A1)". Where the list separator is a semicolon, Excel
# ignores the quotes of a comma-separated file, so "a;=1+1" and "a\n=1+1" begin one too.
_FORMULA_START = re.compile(r'^(?=\s*[=+\-@＝＋－＠]|[\t\r])|(?<=[;\r\n])(?="*[=+\-@])')
_SIGNED_NUMBER = re.compile(r"[+-][0-9]+(?:\.[0-9]+)?%?")


def write_csv(sheet: Sheet, file: BinaryIO) -> None:
    """Write UTF-8 with a byte-order mark, without which Excel garbles Chinese."""
    file.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(file, "replace"))
    for row in chain([sheet.columns], sheet.rows):
        writer.writerow(map(_csv_field, row))


def write_xlsx(sheet: Sheet, file: BinaryIO) -> None:
    """Write one worksheet. `file` need not be seekable, and gets nothing if the sheet is too large."""
    import xlsxwriter
    from rich.cells import cell_len

    if len(sheet.columns) > MAX_COLUMNS:
        raise UsageError(
            _("An Excel sheet holds at most {most} columns. Use --format jsonl.", most=f"{MAX_COLUMNS:,}")
        )
    buffer = io.BytesIO()
    workbook = xlsxwriter.Workbook(buffer, {"in_memory": True})
    worksheet = workbook.add_worksheet()
    worksheet.set_row(0, None, workbook.add_format({"bold": True}))
    worksheet.freeze_panes(1, 0)
    widths = [0] * len(sheet.columns)
    for number, row in enumerate(chain([sheet.columns], sheet.rows)):
        if number == MAX_ROWS:
            raise UsageError(
                _(
                    "An Excel sheet holds at most {most} rows, header included. Use --format csv or jsonl.",
                    most=f"{MAX_ROWS:,}",
                )
            )
        for column, cell in enumerate(row):
            if cell is not None and cell != "":
                _write_cell(worksheet, number, column, cell)
                widths[column] = max(widths[column], cell_len(str(cell)[:MAX_COLUMN_WIDTH]))
    for column, width in enumerate(widths):
        worksheet.set_column(column, column, min(width + 2, MAX_COLUMN_WIDTH))
    workbook.close()
    file.write(buffer.getvalue())


def _csv_field(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, str) and not _SIGNED_NUMBER.fullmatch(cell):
        return _fit(_FORMULA_START.sub("'", cell))
    return str(cell)


def _write_cell(worksheet: Any, row: int, column: int, cell: str | int | float | Decimal) -> None:
    if isinstance(cell, bool):
        worksheet.write_boolean(row, column, cell)
    elif not isinstance(cell, str) and _excel_can_hold(cell):
        worksheet.write_number(row, column, cell)
    elif (text := str(cell)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes "<r>...</r>" for its own XML and would write it unescaped. It counts the
        # markup of the three runs against the cell limit, and escaping makes "&" five characters.
        text = _fit(text, MAX_CELL_LENGTH // 6)
        worksheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        worksheet.write_string(row, column, _fit(text))


def _excel_can_hold(number: int | float | Decimal) -> bool:
    exact = Decimal(number)
    return exact.is_finite() and (isinstance(number, float) or len(exact.as_tuple().digits) <= MAX_DIGITS)


def _fit(text: str, limit: int = MAX_CELL_LENGTH) -> str:
    """Cut text to what a cell holds, and replace lone surrogates, which no file can hold."""
    units = text.encode("utf-16-le", errors="replace")
    if len(units) <= 2 * limit:
        return units.decode("utf-16-le")
    return units[: 2 * (limit - len(CUT_MARK))].decode("utf-16-le", errors="ignore") + CUT_MARK

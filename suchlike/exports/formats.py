"""Writing a run's answer in any of the formats."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import BinaryIO, TextIO

from suchlike.exports.sheet import Sheet
from suchlike.exports.spreadsheets import write_csv, write_xlsx
from suchlike.exports.terminal import write_table


@dataclass(frozen=True)
class Export:
    """An answer in each shape that a format needs. Only the shape asked for is built.

    `document` is for JSON, `lines` for JSONL, `sheet` for spreadsheets and `table` for a terminal.
    `others` holds the writers of formats that only some jobs have.
    """

    document: Callable[[], object]
    lines: Callable[[], Iterable[object]]
    sheet: Callable[[], Sheet]
    table: Callable[[], Sheet]
    others: dict[str, Callable[[BinaryIO], None]] = field(default_factory=dict)


def listing(columns: list[str], rows: list[dict[str, object]]) -> Export:
    """JSON has every key of a row, and the other formats these columns."""

    def sheet() -> Sheet:
        cells = ([row[column] for column in columns] for row in rows)
        return Sheet(
            columns, ([c if isinstance(c, int | float | None) else str(c) for c in r] for r in cells)
        )

    return Export(lambda: rows, lambda: rows, sheet, sheet)


def write(export: Export, form: str, file: BinaryIO, width: int | None = None) -> None:
    """Text is always UTF-8. `width` is the terminal's, if `file` is one."""
    if form in export.others:
        export.others[form](file)
    elif form == "html":
        from suchlike.html.rendering import write_page

        write_page("sheet.html", file, sheet=export.sheet())
    elif form in ("csv", "xlsx"):
        (write_csv if form == "csv" else write_xlsx)(export.sheet(), file)
    else:
        with as_text(file) as text:
            if form == "table":
                write_table(export.table(), text, width)
            elif form == "json":
                text.write(json_text(export.document()) + "\n")
            else:
                text.writelines(json_text(line) + "\n" for line in export.lines())


# JSON escapes the C0 controls itself. These others would split a line or steer a terminal.
_ESCAPES = {
    code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


def json_text(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, default=vars)
    return text if text.isprintable() else text.translate(_ESCAPES)


@contextmanager
def as_text(file: BinaryIO) -> Iterator[TextIO]:
    text = io.TextIOWrapper(file, "utf-8", "replace", newline="\n")
    try:
        yield text
    finally:
        text.detach()

"""The formats that any answer can be written in. A new one is a function and a line in `TABULAR`."""

import io
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from shutil import get_terminal_size
from typing import Any, BinaryIO, ClassVar, TextIO

from suchlike.errors import UsageError
from suchlike.formats.writing.sheet import Sheet
from suchlike.formats.writing.spreadsheets import write_csv, write_xlsx
from suchlike.formats.writing.terminal import write_table

# JSON escapes the C0 controls itself. These others would split a line or steer a terminal.
_ESCAPES = {
    code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}


@dataclass(frozen=True)
class Format:
    """`write` takes an `Export` that offers this format. Text is always UTF-8.

    A file's suffix picks the format of that name, or else the last one that lists it in `suffixes`.
    """

    name: str
    suffixes: tuple[str, ...]
    media_type: str
    write: Callable[[Any, BinaryIO], None]


@contextmanager
def as_text(file: BinaryIO) -> Iterator[TextIO]:
    text = io.TextIOWrapper(file, "utf-8", "replace", newline="\n")
    try:
        yield text
    finally:
        text.detach()


def write_json_lines(values: Iterable[object], file: BinaryIO) -> None:
    with as_text(file) as text:
        for value in values:
            line = json.dumps(value, ensure_ascii=False, default=vars)
            text.write((line if line.isprintable() else line.translate(_ESCAPES)) + "\n")


def _write_table(export: "Export", file: BinaryIO) -> None:
    with as_text(file) as text:
        write_table(export.table(), text, get_terminal_size().columns if file.isatty() else None)


def _write_html(export: "Export", file: BinaryIO) -> None:
    from suchlike.formats.writing.html.rendering import environment

    with as_text(file) as text:
        text.writelines(
            environment(export.language).get_template("sheet.html").generate(sheet=export.sheet())
        )


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TABULAR = (
    Format("table", ("txt",), "text/plain", _write_table),
    Format("json", ("json",), "application/json", lambda one, file: write_json_lines([one.document()], file)),
    Format(
        "jsonl",
        ("jsonl", "ndjson"),
        "application/x-ndjson",
        lambda one, file: write_json_lines(one.lines(), file),
    ),
    Format("csv", ("csv",), "text/csv", lambda one, file: write_csv(one.sheet(), file)),
    Format("xlsx", ("xlsx",), _XLSX, lambda one, file: write_xlsx(one.sheet(), file)),
    Format("html", ("html", "htm"), "text/html", _write_html),
)


def tabular_and(*own: Format) -> tuple[Format, ...]:
    """A job's own format replaces one of the same name."""
    return tuple({one.name: one for one in (*TABULAR, *own)}.values())


def format_named(name: str, formats: Sequence[Format]) -> Format:
    if found := next((one for one in formats if one.name == name.lower()), None):
        return found
    raise UsageError(f"Unknown format {name[:40]!r}. Choose from {', '.join(one.name for one in formats)}.")


class Export(ABC):
    """An answer in each shape that a format needs. Only the shape asked for is built."""

    formats: ClassVar[tuple[Format, ...]] = TABULAR
    # Of HTML. The other formats are for programs.
    language = "en"

    @abstractmethod
    def document(self) -> object:
        """For JSON."""

    @abstractmethod
    def lines(self) -> Iterable[object]:
        """For JSONL."""

    @abstractmethod
    def sheet(self) -> Sheet:
        """For spreadsheets."""

    def table(self) -> Sheet:
        """For a terminal."""
        return self.sheet()


class PlainExport(Export):
    """JSON has every key of a row, or else is `whole`, and the other formats have these columns."""

    def __init__(
        self, columns: list[str], rows: Sequence[Mapping[str, object]], whole: object = None
    ) -> None:
        self._columns, self._rows, self._whole = columns, rows, whole

    def document(self) -> object:
        return self._rows if self._whole is None else self._whole

    def lines(self) -> Iterable[object]:
        return self._rows

    def sheet(self) -> Sheet:
        cells = ([row[column] for column in self._columns] for row in self._rows)
        return Sheet(
            self._columns, ([c if isinstance(c, int | float | None) else str(c) for c in r] for r in cells)
        )

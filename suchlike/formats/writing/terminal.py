"""Plain text for a terminal: nothing in it is taken for markup or a command."""

import re
from collections.abc import Sequence
from typing import TextIO

from suchlike.formats.writing.sheet import Cell, Sheet

GAP = "  "
# Three Chinese characters and the ellipsis. Below that, a wrapped line is the more readable.
MIN_COLUMN_WIDTH = 7

_BREAK = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
_UNPRINTABLE = re.compile(
    r"""
      (?:\x1b\[|\x9b) [0-?]* [ -/]* [@-~]                             # colours and cursor moves: ESC[31m
    | (?:\x1b[]PX^_]|\x9d) [^\x00-\x1f\x80-\x9f]* (?:\x07|\x1b\\|\x9c)  # titles, links, the clipboard
    | [\x00-\x1f\x7f-\x9f]                                            # any other control, a bare ESC included
    | [\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]                  # changes of writing direction
    | [\ud800-\udfff]                                                 # lone surrogates cannot be encoded
    """,
    re.VERBOSE,
)
# Attributes are read from pages, so their numbers arrive as text: "52", "-3.5", "12,104", "63.4%".
_NUMBER = re.compile(r"[+-]?\d[\d,.]{0,24}%?")


def printable(text: str) -> str:
    """Return `text` on one line, without control characters, escape sequences or direction overrides."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _BREAK.sub(" ", text))


def write_table(sheet: Sheet, file: TextIO, width: int | None) -> None:
    """Write aligned columns. Text is cut to fit `width` terminal cells, if given; numbers never are."""
    from rich.cells import cell_len, set_cell_size

    header = [printable(name) for name in sheet.columns]
    body = [[_text(cell) for cell in row] for row in sheet.rows]
    columns = list(zip(header, *body, strict=True))
    numeric = [all(_NUMBER.fullmatch(text) for text in column[1:] if text) for column in columns]
    widths = [max(map(cell_len, column)) for column in columns]
    if width is not None:
        floors = [
            max([MIN_COLUMN_WIDTH, *map(cell_len, column[1:])]) if right else MIN_COLUMN_WIDTH
            for column, right in zip(columns, numeric, strict=True)
        ]
        widths = _narrowed(widths, floors, width - len(GAP) * (len(widths) - 1))

    def padded(text: str, size: int, right: bool) -> str:
        spare = size - cell_len(text)
        if spare < 0:
            return set_cell_size(text, size - 1) + "…"
        return " " * spare + text if right else text + " " * spare

    for row in (header, ["-" * size for size in widths], *body):
        file.write(GAP.join(map(padded, row, widths, numeric)).rstrip() + "\n")


def _text(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return printable(str(cell))


def _narrowed(widths: Sequence[int], floors: Sequence[int], room: int) -> list[int]:
    """Take from the widest columns until they fit `room` or each is at its floor."""
    sizes = [min(size, max(room, floor)) for size, floor in zip(widths, floors, strict=True)]
    for _ in range(sum(sizes) - room):
        # Right to left, because the first columns say what a row is.
        roomy = [index for index in reversed(range(len(sizes))) if sizes[index] > floors[index]]
        if not roomy:
            break
        sizes[max(roomy, key=sizes.__getitem__)] -= 1
    return sizes

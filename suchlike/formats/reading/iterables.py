"""What a program gives in place of a file or a list of texts: any iterable, or a DataFrame."""

import csv
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from suchlike.errors import UsageError, require


def plain(value: Any) -> Any:
    """NumPy's scalars as Python's, and None for whatever stands for a missing value."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__module__ == "numpy" and getattr(value, "shape", None) == ():
        value = value.item()
    return None if isinstance(value, float) and value != value else value


def names_in(given: Any, what: str) -> str | list[str]:
    """A DataFrame has them in its only column, or in the column `name`."""
    if isinstance(given, str):
        return given
    if _is_frame(given):
        columns = [one for one in given.columns if len(given.columns) == 1 or str(one).lower() == "name"]
        require(len(columns) == 1, f"{what} has several columns. Give one of them, as in frame['name'].")
        given = given[columns[0]]
    require(isinstance(given, Iterable) and not isinstance(given, bytes), f"Expected text, not {given!r}.")
    values = (value for value in map(plain, given) if value is not None)
    # pandas reads a column of names such as 1984 as numbers.
    is_column = hasattr(given, "dtype")
    return [_text(value) if is_column and type(value) in (int, float) else value for value in values]


def rows_in(given: Any, what: str, columns: Sequence[str]) -> Iterator[dict[str, object]]:
    """A row is a mapping, or values for these `columns`, or a value for the first."""
    if _is_frame(given):
        frame = given.reset_index() if any(given.index.names) else given
        is_named = not all(isinstance(plain(name), int) for name in frame.columns)
        rows = frame.itertuples(index=False, name=None)
        given = (dict(zip(frame.columns, row, strict=True)) for row in rows) if is_named else rows
    elif isinstance(given, Mapping) and len(columns) == 2:
        given = given.items()
    is_rows = isinstance(given, Iterable) and not isinstance(given, bytes | Mapping)
    require(is_rows, f"{what} must be a file's path, a DataFrame or an iterable of rows.")
    for number, row in enumerate(given, 1):
        row = row._asdict() if hasattr(row, "_asdict") else row
        if not isinstance(row, Mapping):
            values = [row] if isinstance(row, str | bytes) or not isinstance(row, Iterable) else list(row)
            if len(values) > len(columns):
                wanted = f"at most {', '.join(columns)}" if columns else "names for its values"
                raise UsageError(f"Row {number} of {what} must be a dict, or else have {wanted}.")
            row = dict(zip(columns, values, strict=False))
        yield {str(name): _value(value) for name, value in row.items()}


def as_table(given: Any, path: Path, columns: Sequence[str]) -> Any:
    """The path that was given, or else `path`, to which the rows are written as CSV."""
    if isinstance(given, str | os.PathLike):
        return given
    rows = rows_in(given, path.stem, columns)
    first = next(rows, None)
    require(first, f"{path.stem} is empty.")
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        # A table of one column is read line by line, so each is given a second.
        writer = csv.DictWriter(file, [*(first or ()), ""], quoting=csv.QUOTE_ALL)
        writer.writeheader()
        for number, row in enumerate(chain([first or {}], rows), 1):
            require(
                row.keys() <= set(writer.fieldnames), f"Row {number} of {path.stem} has more than the first."
            )
            writer.writerow(row)
    return path


def as_lines(given: Any, path: Path) -> Path:
    """As `as_table`, in JSON lines."""
    if isinstance(given, str | os.PathLike):
        return Path(given)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows_in(given, path.stem, ()))
    return path


def _is_frame(given: object) -> bool:
    return hasattr(given, "itertuples")


def _value(value: object) -> object:
    if (value := plain(value)) is None or isinstance(value, str | bool):
        return value
    return list(map(_value, value)) if isinstance(value, list | tuple) else _text(value)


def _text(value: object) -> str:
    """pandas makes floats of whole numbers in a column that lacks some."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.4f}"
    return str(value)

"""Answers as pandas DataFrames. pandas is imported only when one is asked for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from suchlike.errors import SuchlikeError

if TYPE_CHECKING:
    from pandas import DataFrame

Row = TypeVar("Row")

# Each key of these is a column.
_SPREAD = ("fields", "attributes")
_AMOUNT = re.compile(r"\d+\.\d+")


class Tabular:
    """An answer that is mainly rows. By default it is its own only row."""

    def _rows(self) -> Iterable[object]:
        return [self]

    def to_pandas(self) -> "DataFrame":
        """One row for each of its rows. Fields and attributes are columns, and prices are numbers."""
        try:
            import pandas
        except ImportError:
            raise SuchlikeError("A DataFrame needs pandas: pip install 'suchlike[pandas]'") from None
        rows = [dict(_cells(row)) for row in self._rows()]
        frame = pandas.DataFrame(rows, columns=None if rows else self._columns())
        for name in frame.columns:
            texts = (row[name] for row in rows if row.get(name) is not None)
            if name.endswith("price") and all(_AMOUNT.fullmatch(str(text)) for text in texts):
                frame[name] = pandas.to_numeric(frame[name])
        return frame

    def _columns(self) -> list[str]:
        """Those of an answer without rows."""
        return []


class Rows(list[Row], Tabular):
    """A list that can also be had as a DataFrame."""

    def _rows(self) -> Iterable[object]:
        return self


def columns_of(kind: type) -> list[str]:
    return [name for name in kind.__annotations__ if name not in _SPREAD]


def _cells(row: object) -> Iterator[tuple[str, Any]]:
    own = row if isinstance(row, dict) else vars(row)
    for name, value in own.items():
        if name in _SPREAD:
            yield from ((f"{key} ({name[:-1]})" if key in own else key, one) for key, one in value.items())
        elif is_dataclass(value):
            yield from ((f"{name}_{key}", one) for key, one in _cells(value))
        else:
            yield name, value

"""The shape that every tabular export takes, whichever job made it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

Cell = str | int | float | Decimal | bool | None


@dataclass(frozen=True)
class Sheet:
    """Column names and rows of one cell per column. A writer reads `rows` once, so a generator will do."""

    columns: list[str]
    rows: Iterable[Sequence[Cell]]

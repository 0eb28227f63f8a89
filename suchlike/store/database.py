"""The few operations that a database must offer. All that the store means is written once, above them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from suchlike.store.fencing import Fence

T = TypeVar("T")
Row = dict[str, Any]
# Column to value, `OneOf`, `Between` or `Has`. All conditions must hold.
Where = Mapping[str, object]

BATCH = 500
# Free space that a copy asks for, in stores: its own, and some for the upgrade that follows.
ROOM_FOR_A_COPY = 1.2


@dataclass(frozen=True)
class Table:
    """A column called `words` holds words with spaces between, and is indexed for `Has`. In a table with
    an `epoch` column, a row is never replaced by one of an earlier epoch.

    A table with `term_bytes` is an inverted index. Its ids are integers, it has an `epoch`, and its column
    `terms` is a string of terms of so many bytes each, by which `holding` finds its rows.
    """

    name: str
    columns: dict[str, type]
    indexes: tuple[tuple[str, ...], ...] = ()
    term_bytes: int = 0


@dataclass(frozen=True)
class OneOf:
    """Equal to one of at most a few thousand values."""

    values: Sequence[object]


@dataclass(frozen=True)
class Between:
    """Greater than `above` and less than `below`; either may be left out."""

    above: object = None
    below: object = None


@dataclass(frozen=True)
class Has:
    """For a `words` column: it holds all of these, each made of letters, digits, _ and non-ASCII signs.

    It also holds a word that starts with each of the `beginnings`.
    """

    words: Sequence[str]
    beginnings: Sequence[str] = ()


def batched(values: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    iterator = iter(values)
    while batch := list(islice(iterator, size)):
        yield batch


class Database(ABC):
    """Each change to one row is atomic and durable. Nothing more is promised, and nothing more is used."""

    @abstractmethod
    def create(self, tables: Sequence[Table]) -> None:
        """Make whichever of these tables, their columns and their indexes are missing."""

    @abstractmethod
    def drop(self, table: Table) -> None:
        """Remove the table, if it is there."""

    @abstractmethod
    def rename_column(self, table: Table, old: str, new: str) -> None:
        """Unless that is done. The table's indexes on the old column go."""

    @abstractmethod
    def write(self, table: Table, rows: Sequence[Row], *, replace: bool) -> None:
        """Add whole rows. Where an id is taken, replace its row or keep it. A later `epoch` is kept."""

    @abstractmethod
    def update(self, table: Table, where: Where, values: Row) -> int:
        """Set columns of the matching rows, and return how many matched."""

    @abstractmethod
    def update_each(self, table: Table, changes: Sequence[tuple[Where, Row]]) -> None:
        """Many updates in one round trip."""

    @abstractmethod
    def find(
        self,
        table: Table,
        where: Where,
        *,
        columns: Sequence[str] | None = None,
        order: str = "id",
        limit: int | None = None,
        skip: int = 0,
    ) -> list[Row]:
        """Matching rows with their `id`, sorted by the column `order` ("-name" for descending)."""

    @abstractmethod
    def holding(
        self, table: Table, terms: Sequence[bytes], limit: int, below: int | None = None
    ) -> list[int]:
        """The least ids, `below` that one, of the rows with all these terms."""

    @abstractmethod
    def tally(self, table: Table, where: Where, *columns: str) -> dict[tuple[Any, ...], int]:
        """The number of matching rows for each combination of values in `columns`."""

    @abstractmethod
    def count(self, table: Table, where: Where) -> int: ...

    @abstractmethod
    def delete(self, table: Table, where: Where) -> int: ...

    @abstractmethod
    def shrink(self) -> None:
        """Give the space of dropped tables back to the system."""

    @abstractmethod
    def copy(self, label: str) -> str:
        """Make another store beside this one, with the label in its name, and say where it is.

        What an earlier attempt left unfinished is removed.
        """

    @abstractmethod
    def close(self) -> None: ...

    def first(
        self, table: Table, where: Where, *, columns: Sequence[str] | None = None, order: str = "id"
    ) -> Row | None:
        return next(iter(self.find(table, where, columns=columns, order=order, limit=1)), None)

    def scan(self, table: Table, where: Where, *, columns: Sequence[str] | None = None) -> Iterator[Row]:
        """Matching rows by id, a batch at a time, so that the caller may write meanwhile."""
        after: object = None if table.term_bytes else ""
        while True:
            rows = self.find(table, {**where, "id": Between(above=after)}, columns=columns, limit=BATCH)
            yield from rows
            if len(rows) < BATCH:
                return
            after = rows[-1]["id"]


class FencedDatabase(Database):
    """Refuses the writes of a thread that has lost a lease."""

    def __init__(self, database: Database, fence: Fence) -> None:
        self._database = database
        self._fence = fence

    def _checked(self) -> Database:
        self._fence.check()
        return self._database

    def create(self, tables: Sequence[Table]) -> None:
        self._checked().create(tables)

    def drop(self, table: Table) -> None:
        self._checked().drop(table)

    def rename_column(self, table: Table, old: str, new: str) -> None:
        self._checked().rename_column(table, old, new)

    def write(self, table: Table, rows: Sequence[Row], *, replace: bool) -> None:
        self._checked().write(table, rows, replace=replace)

    def update(self, table: Table, where: Where, values: Row) -> int:
        return self._checked().update(table, where, values)

    def update_each(self, table: Table, changes: Sequence[tuple[Where, Row]]) -> None:
        self._checked().update_each(table, changes)

    def delete(self, table: Table, where: Where) -> int:
        return self._checked().delete(table, where)

    def find(self, table: Table, where: Where, **options: Any) -> list[Row]:
        return self._database.find(table, where, **options)

    def holding(
        self, table: Table, terms: Sequence[bytes], limit: int, below: int | None = None
    ) -> list[int]:
        return self._database.holding(table, terms, limit, below)

    def shrink(self) -> None:
        self._checked().shrink()

    def tally(self, table: Table, where: Where, *columns: str) -> dict[tuple[Any, ...], int]:
        return self._database.tally(table, where, *columns)

    def count(self, table: Table, where: Where) -> int:
        return self._database.count(table, where)

    def copy(self, label: str) -> str:
        place = self._checked().copy(label)
        # Had another process taken over meanwhile, the copy might hold its changes.
        self._fence.check()
        return place

    def close(self) -> None:
        self._database.close()

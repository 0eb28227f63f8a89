"""The embedded database: one SQLite file that several processes may share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any

from suchlike.errors import RefusedWrite, StoreError
from suchlike.store.database import Between, Database, Has, OneOf, Row, Table, Where, batched
from suchlike.store.files import copy_store, create_privately, make_private

BUSY_SECONDS = 60
# A scan fills the cache, so a large one would grow with the run. The system caches the file anyway.
CACHE_KIB = 2 * 1024
_TYPES = {str: "TEXT", int: "INTEGER", float: "REAL", bytes: "BLOB"}


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._guarded():
            # SQLite puts its other files beside the one that a link leads to.
            self._file = Path(os.path.realpath(path))
            create_privately(self._file)
            self._connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            self._use_write_ahead_log()
            # Only now is it known to be a database, and not some file that was named by mistake.
            make_private(self._file)
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")

    def _use_write_ahead_log(self) -> None:
        # This pragma does not wait for a lock, and two commands may be creating the file at once.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.DataError, sqlite3.IntegrityError, OverflowError, UnicodeEncodeError) as error:
            raise RefusedWrite(f"The store refused a value: {error}.") from error
        except (sqlite3.DatabaseError, OSError) as error:
            raise StoreError(f"Cannot use the store {self._path}: {error}. Check SUCHLIKE_STORE.") from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._guarded(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def _select(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, values).fetchall()

    def create(self, tables: Sequence[Table]) -> None:
        statements = {}
        for table in tables:
            columns = ", ".join(f'"{name}" {_TYPES[kind]}' for name, kind in table.columns.items())
            # The word index goes by row numbers, which VACUUM may change unless they are a column.
            key = (
                "number INTEGER PRIMARY KEY, id TEXT UNIQUE"
                if "words" in table.columns
                else "id INTEGER UNIQUE"  # rows in the order of a hash would leave a third of each page empty
                if table.term_bytes
                else "id TEXT PRIMARY KEY"
            )
            statements[table.name] = f"CREATE TABLE IF NOT EXISTS {table.name} ({key}, {columns})"
            if "words" in table.columns or table.term_bytes:
                statements[f"{table.name}_words"] = (
                    f"CREATE VIRTUAL TABLE IF NOT EXISTS {table.name}_words USING "
                    "fts5(words, content='', detail=none, columnsize=0, tokenize=\"ascii tokenchars '_'\")"
                )
            for index in table.indexes:
                name = "_".join((table.name, *index))
                statements[name] = f"CREATE INDEX IF NOT EXISTS {name} ON {table.name} ({_quoted(index)})"
        known = {name for (name,) in self._select("SELECT name FROM sqlite_master")}
        if statements.keys() - known or self._additions(tables):
            with self._transaction() as connection:
                for statement in [*self._additions(tables), *statements.values()]:
                    connection.execute(statement)

    def _additions(self, tables: Sequence[Table]) -> list[str]:
        """The statements that give the existing tables the columns that they lack."""
        return [
            f'ALTER TABLE {table.name} ADD COLUMN "{name}" {_TYPES[kind]}'
            for table in tables
            if (known := self._columns(table))
            for name, kind in table.columns.items()
            if name not in known
        ]

    def drop(self, table: Table) -> None:
        with self._transaction() as connection:
            connection.execute(f"DROP TABLE IF EXISTS {table.name}")
            connection.execute(f"DROP TABLE IF EXISTS {table.name}_words")

    def shrink(self) -> None:
        self._select("VACUUM")
        self._select("PRAGMA wal_checkpoint(TRUNCATE)")

    def rename_column(self, table: Table, old: str, new: str) -> None:
        with self._transaction() as connection:
            if new not in self._columns(table):
                for index in (index for index in table.indexes if old in index):
                    connection.execute(f"DROP INDEX IF EXISTS {'_'.join((table.name, *index))}")
                connection.execute(f'ALTER TABLE {table.name} RENAME COLUMN "{old}" TO "{new}"')

    def _columns(self, table: Table) -> set[str]:
        return {row[1] for row in self._select(f"PRAGMA table_info({table.name})")}

    def write(self, table: Table, rows: Sequence[Row], *, replace: bool) -> None:
        columns = ["id", *table.columns]
        action = "UPDATE SET " + ", ".join(f'"{name}" = excluded."{name}"' for name in table.columns)
        action += " WHERE ifnull(epoch, 0) <= ifnull(excluded.epoch, 0)" * ("epoch" in table.columns)
        sql = (
            f"INSERT INTO {table.name} ({_quoted(columns)}) VALUES ({_marks(columns)}) "
            f"ON CONFLICT (id) DO {action if replace else 'NOTHING'}"
        )
        if rows and table.term_bytes:
            with self._transaction() as connection:
                kept = _post_terms(connection, table, rows, replace=replace)
                connection.executemany(sql, ([row.get(column) for column in columns] for row in kept))
        elif rows:
            with self._transaction() as connection:
                ids = [{"id": OneOf(batch)} for batch in batched(row["id"] for row in rows)]
                _index_words(connection, table, ids, adding=False)
                connection.executemany(sql, ([row.get(column) for column in columns] for row in rows))
                _index_words(connection, table, ids, adding=True)

    def update(self, table: Table, where: Where, values: Row) -> int:
        with self._transaction() as connection:
            return connection.execute(*_update(table, where, values)).rowcount

    def update_each(self, table: Table, changes: Sequence[tuple[Where, Row]]) -> None:
        if changes:
            with self._transaction() as connection:
                for where, values in changes:
                    connection.execute(*_update(table, where, values))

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
        names = ["id", *(table.columns if columns is None else columns)]
        condition, values = _condition(table, where)
        ordering = f'"{order.removeprefix("-")}" {"DESC" if order.startswith("-") else "ASC"}'
        # Going by the words beats walking another index, which SQLite cannot know.
        source = f"{table.name} NOT INDEXED" if "words" in where else table.name
        sql = f"SELECT {_quoted(names)} FROM {source} WHERE {condition} ORDER BY {ordering}"
        rows = self._select(f"{sql} LIMIT ? OFFSET ?", [*values, -1 if limit is None else limit, skip])
        return [dict(zip(names, row, strict=True)) for row in rows]

    def holding(
        self, table: Table, terms: Sequence[bytes], limit: int, below: int | None = None
    ) -> list[int]:
        sql = f"SELECT rowid FROM {table.name}_words(?) WHERE rowid < ? ORDER BY rowid LIMIT ?"
        query = " ".join(f'"{term.hex()}"' for term in terms)
        return [id_ for (id_,) in self._select(sql, [query, 2**63 - 1 if below is None else below, limit])]

    def tally(self, table: Table, where: Where, *columns: str) -> dict[tuple[Any, ...], int]:
        condition, values = _condition(table, where)
        names = _quoted(columns)
        sql = f"SELECT {names}, count(*) FROM {table.name} WHERE {condition} GROUP BY {names}"
        return {row[:-1]: row[-1] for row in self._select(sql, values)}

    def count(self, table: Table, where: Where) -> int:
        condition, values = _condition(table, where)
        return int(self._select(f"SELECT count(*) FROM {table.name} WHERE {condition}", values)[0][0])

    def delete(self, table: Table, where: Where) -> int:
        condition, values = _condition(table, where)
        with self._transaction() as connection:
            _index_words(connection, table, [where], adding=False)
            if table.term_bytes:
                old = connection.execute(f"SELECT id, terms FROM {table.name} WHERE {condition}", values)
                _index_terms(connection, table, dict(old), adding=False)
            return connection.execute(f"DELETE FROM {table.name} WHERE {condition}", values).rowcount

    def copy(self, label: str) -> str:
        return str(copy_store(self._file, label))

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _quoted(columns: Sequence[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def _index_words(
    connection: sqlite3.Connection, table: Table, rows: Sequence[Where], *, adding: bool
) -> None:
    index = f"{table.name}_words"
    for condition, values in (_condition(table, where) for where in rows if "words" in table.columns):
        connection.execute(
            f"INSERT INTO {index} ({index}, rowid, words) SELECT ?, number, words FROM {table.name} "
            f"WHERE {condition} ORDER BY number",
            [None if adding else "delete", *values],
        )


def _post_terms(
    connection: sqlite3.Connection, table: Table, rows: Sequence[Row], *, replace: bool
) -> list[Row]:
    """Index the terms of those rows that will be written, in place of the old ones, and return the rows."""
    kept = {row["id"]: row for row in sorted(rows, key=itemgetter("id", "epoch"))}
    stale, same = {}, set()
    for ids in batched(list(kept)):
        sql = f"SELECT id, terms, epoch FROM {table.name} WHERE id IN ({_marks(ids)})"
        for id_, terms, epoch in connection.execute(sql, ids).fetchall():
            if not replace or kept[id_]["epoch"] < epoch:
                del kept[id_]
            elif terms == kept[id_]["terms"]:
                same.add(id_)
            else:
                stale[id_] = terms
    _index_terms(connection, table, stale, adding=False)
    _index_terms(
        connection, table, {id_: row["terms"] for id_, row in kept.items() if id_ not in same}, adding=True
    )
    return list(kept.values())


def _index_terms(
    connection: sqlite3.Connection, table: Table, terms: dict[int, bytes], *, adding: bool
) -> None:
    """The index writes a segment whenever an id is not greater than the last."""
    index, command = f"{table.name}_words", None if adding else "delete"
    connection.executemany(
        f"INSERT INTO {index} ({index}, rowid, words) VALUES (?, ?, ?)",
        ((command, id_, terms[id_].hex(" ", table.term_bytes)) for id_ in sorted(terms)),
    )


def _update(table: Table, where: Where, values: Row) -> tuple[str, list[object]]:
    condition, compared = _condition(table, where)
    assignments = ", ".join(f'"{column}" = ?' for column in values)
    return f"UPDATE {table.name} SET {assignments} WHERE {condition}", [*values.values(), *compared]


def _condition(table: Table, where: Where) -> tuple[str, list[object]]:
    terms = ["1"]
    values: list[object] = []
    for column, wanted in where.items():
        if isinstance(wanted, Has):
            terms.append(f"number IN (SELECT rowid FROM {table.name}_words(?))")
            words = [(word, "") for word in wanted.words] + [(word, "*") for word in wanted.beginnings]
            values.append(" ".join('"{}"{}'.format(word.replace('"', ""), end) for word, end in words))
            continue
        if isinstance(wanted, OneOf):
            terms.append(f'"{column}" IN ({_marks(wanted.values)})')
            values.extend(wanted.values)
            continue
        tests = {">": wanted.above, "<": wanted.below} if isinstance(wanted, Between) else {"IS": wanted}
        for operator, value in tests.items():
            if value is not None or operator == "IS":
                terms.append(f'"{column}" {operator} ?')
                values.append(value)
    return " AND ".join(terms), values

"""The cluster's database."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import parse_qsl

from suchlike.errors import RefusedWrite, StoreError, UsageError
from suchlike.settings import redacted
from suchlike.store.database import ROOM_FOR_A_COPY, Between, Database, Has, OneOf, Row, Table, Where

# Importing pymongo warns about its own use of cryptography, which a user can do nothing about.
with warnings.catch_warnings(action="ignore"):
    from bson.errors import BSONError
    from pymongo import IndexModel, MongoClient, ReplaceOne, UpdateMany, UpdateOne, timeout
    from pymongo.errors import BulkWriteError, ConfigurationError, OperationFailure, PyMongoError

# Options in the URL take precedence. A stage relies on what it wrote a moment ago, and a lease is such a
# write, so neither a restart nor a failover may undo one.
_OPTIONS = {"w": "majority", "journal": True, "serverSelectionTimeoutMS": 8000, "socketTimeoutMS": 300_000}
# The server is silent while it copies a collection, and one may hold terabytes.
COPY_SECONDS = 24 * 3600
# A database's name has at most 63 bytes, and a copy's must hold its label too.
MAX_STEM_BYTES = 32
# A copy has this collection until it is whole. Its one document names the store.
_UNFINISHED = "unfinished_copy"
_DUPLICATE_KEY = 11000
# The server's codes for a fault in the request itself: BadValue, FailedToParse, TypeMismatch, Overflow,
# DocumentValidationFailure, BSONObjectTooLarge, KeyTooLong, and a document that an update makes too large.
_PERMANENT = frozenset([2, 9, 14, 15, 121, 10334, 17280, 17419, 17420])


class MongoDatabase(Database):
    def __init__(self, url: str) -> None:
        self._url = url
        given = {name.lower() for name, _ in parse_qsl(url.partition("?")[2])}
        options: dict[str, Any] = {
            name: value for name, value in _OPTIONS.items() if name.lower() not in given
        }
        try:
            self._client: MongoClient[Row] = MongoClient(url, appname="suchlike", **options)
        except (ConfigurationError, ValueError):
            # The driver's message may quote the password.
            raise UsageError(
                "SUCHLIKE_STORE is not a usable MongoDB URL. Write mongodb://USER:PASSWORD@HOST/DATABASE, "
                "with any of :/?#@% in the password percent-encoded."
            ) from None
        except OSError as error:
            raise UsageError(f"SUCHLIKE_STORE names a file that cannot be used: {error}.") from None
        self._database = self._client.get_default_database("suchlike")

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (BSONError, OverflowError, UnicodeEncodeError) as error:
            raise RefusedWrite(f"The store refused a value: {str(error)[:200]}.") from None
        except PyMongoError as error:
            if fault := next((fault for fault in _faults(error) if fault.get("code") in _PERMANENT), None):
                raise RefusedWrite(f"The store refused a value: {fault['errmsg'][:200]}.") from None
            cause = str(error).partition(" (configured timeouts")[0].partition(", full error")[0][:200]
            raise StoreError(
                f"Cannot use the store {redacted(self._url)}: {cause}. Check SUCHLIKE_STORE and the server."
            ) from None

    def create(self, tables: Sequence[Table]) -> None:
        with self._guarded():
            for table in filter(lambda table: table.indexes or table.term_bytes, tables):
                wanted = [*table.indexes, *[("words",)] * ("words" in table.columns)]
                wanted += [("terms", "id")] * bool(table.term_bytes)
                indexes = [IndexModel([(_field(column), 1) for column in index]) for index in wanted]
                self._database[table.name].create_indexes(indexes)

    def drop(self, table: Table) -> None:
        with self._guarded():
            self._database.drop_collection(table.name)

    def rename_column(self, table: Table, old: str, new: str) -> None:
        collection = self._database[table.name]
        with self._guarded(), timeout(COPY_SECONDS):
            for index in [index["name"] for index in collection.list_indexes() if old in index["key"]]:
                collection.drop_index(index)
            collection.update_many({old: {"$exists": True}}, {"$rename": {old: new}})

    def write(self, table: Table, rows: Sequence[Row], *, replace: bool) -> None:
        documents = [
            {"_id": row["id"]} | {column: row.get(column) for column in table.columns} for row in rows
        ]
        if not documents:
            return
        for document in documents if "words" in table.columns else ():
            document["words"] = str(document["words"]).split()
        for document in documents if table.term_bytes else ():
            document["terms"] = _numbers(document["terms"] or b"", table.term_bytes)
        collection = self._database[table.name]
        with self._guarded():
            try:
                if replace:
                    requests = [_replacement(document, upsert=True) for document in documents]
                    collection.bulk_write(requests, ordered="epoch" not in table.columns)
                else:
                    collection.insert_many(documents, ordered=False)
            except BulkWriteError as error:
                faults = error.details["writeErrors"]
                is_taken = {fault["code"] for fault in faults} == {_DUPLICATE_KEY}
                is_kept = is_taken and (not replace or "epoch" in table.columns)
                if not is_kept or error.details["writeConcernErrors"]:
                    raise
                if replace:
                    # Another writer may have inserted an earlier epoch between the match and the insertion.
                    taken = (documents[fault["index"]] for fault in faults)
                    collection.bulk_write([_replacement(document, upsert=False) for document in taken])

    def update(self, table: Table, where: Where, values: Row) -> int:
        with self._guarded():
            return self._database[table.name].update_many(_filter(where), {"$set": values}).matched_count

    def update_each(self, table: Table, changes: Sequence[tuple[Where, Row]]) -> None:
        requests = [
            (UpdateOne if isinstance(where.get("id"), str) else UpdateMany)(_filter(where), {"$set": values})
            for where, values in changes
        ]
        if requests:
            with self._guarded():
                self._database[table.name].bulk_write(requests)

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
        names = list(table.columns if columns is None else columns)
        sort = [(_field(order.removeprefix("-")), -1 if order.startswith("-") else 1)]
        if limit == 0:
            return []
        with self._guarded():
            found = self._database[table.name].find(
                _filter(where), ["_id", *names], skip, limit or 0, sort=sort
            )
            rows = [
                {"id": document["_id"]} | {name: document.get(name) for name in names} for document in found
            ]
        for row in rows if table.term_bytes and "terms" in names else ():
            row["terms"] = b"".join(
                term.to_bytes(table.term_bytes, signed=True) for term in row["terms"] or ()
            )
        return rows

    def holding(
        self, table: Table, terms: Sequence[bytes], limit: int, below: int | None = None
    ) -> list[int]:
        where: Row = {"terms": {"$all": _numbers(b"".join(terms), table.term_bytes)}}
        where |= {} if below is None else {"_id": {"$lt": below}}
        with self._guarded():
            found = self._database[table.name].find(where, ["_id"], limit=limit, sort=[("_id", 1)])
            # Left alone, the planner may walk all rows in the order of their ids.
            return [document["_id"] for document in found.hint([("terms", 1), ("_id", 1)])]

    def shrink(self) -> None:
        """Each collection has files of its own, which go with it."""

    def tally(self, table: Table, where: Where, *columns: str) -> dict[tuple[Any, ...], int]:
        group = {"_id": {column: f"${column}" for column in columns}, "count": {"$sum": 1}}
        with self._guarded():
            groups = self._database[table.name].aggregate([{"$match": _filter(where)}, {"$group": group}])
            return {tuple(map(found["_id"].get, columns)): found["count"] for found in groups}

    def count(self, table: Table, where: Where) -> int:
        with self._guarded():
            return self._database[table.name].count_documents(_filter(where))

    def delete(self, table: Table, where: Where) -> int:
        with self._guarded():
            return self._database[table.name].delete_many(_filter(where)).deleted_count

    def copy(self, label: str) -> str:
        """The server does the copying. Indexes are left out, since opening a store builds them."""
        store = self._database
        stem = store.name.encode()[:MAX_STEM_BYTES].decode(errors="ignore") + "-"
        copy, mark = self._client[stem + label], {"_id": store.name}
        with self._guarded():
            for name in self._client.list_database_names():
                if name.startswith(stem) and self._client[name][_UNFINISHED].find_one(mark):
                    self._client.drop_database(name)
            self._require_room()
            copy[_UNFINISHED].insert_one(mark)
            for name in store.list_collection_names(filter={"name": {"$not": re.compile(r"^system\.")}}):
                with timeout(COPY_SECONDS):
                    store[name].aggregate([{"$out": {"db": copy.name, "coll": name}}])
            copy.drop_collection(_UNFINISHED)
        return f"the database {copy.name} on the same server"

    def _require_room(self) -> None:
        """MongoDB stops when its disk is full. A managed server may not tell its free space."""
        sizes = self._database.command("dbStats")
        needed = ROOM_FOR_A_COPY * sizes["storageSize"]
        if sizes.get("fsTotalSize") and sizes["fsTotalSize"] - sizes["fsUsedSize"] < needed:
            raise StoreError(f"MongoDB's disk needs {needed / 1e6:,.0f} MB free.")

    def close(self) -> None:
        self._client.close()


def _numbers(terms: bytes, width: int) -> list[int]:
    return [int.from_bytes(terms[at : at + width], signed=True) for at in range(0, len(terms), width)]


def _replacement(document: Row, *, upsert: bool) -> ReplaceOne[Row]:
    """Over a later epoch it matches nothing, and its insertion then fails as a duplicate."""
    not_later = {"epoch": {"$not": {"$gt": document["epoch"]}}} if "epoch" in document else {}
    return ReplaceOne({"_id": document["_id"]} | not_later, document, upsert=upsert)


def _faults(error: PyMongoError) -> list[Row]:
    details = dict(error.details or {}) if isinstance(error, OperationFailure) else {}
    return list(details.get("writeErrors", [details]))


def _field(column: str) -> str:
    return "_id" if column == "id" else column


def _filter(where: Where) -> Row:
    """Values only ever stand after an operator, so none can be taken for one."""
    conditions: Row = {}
    for column, wanted in where.items():
        if isinstance(wanted, OneOf):
            conditions[_field(column)] = {"$in": list(wanted.values)}
        elif isinstance(wanted, Has):
            conditions[column] = {
                "$all": [*wanted.words, *(re.compile(f"^{re.escape(w)}") for w in wanted.beginnings)]
            }
        elif not isinstance(wanted, Between):
            conditions[_field(column)] = {"$eq": wanted}
        elif bounds := {op: v for op, v in (("$gt", wanted.above), ("$lt", wanted.below)) if v is not None}:
            conditions[_field(column)] = bounds
    return conditions

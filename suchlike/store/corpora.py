"""Corpora. Each has tables of its own, so a question meets no other's lists, and removal is quick."""

import secrets
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from extractor.names import fold
from suchlike.store.database import Between, Database, OneOf, Row, Table, batched
from suchlike.store.schema import CORPORA, CORPUS_PARTS, corpus_tables

# The size of the id of a list or a page, which is a hash. In the table of pages, a list's id is a term.
ID_BYTES = 7
# No name has a slash.
_ASIDE = "/"


@dataclass(frozen=True)
class Corpus:
    """`key` names its tables. One that is made again under the same name has another."""

    name: str
    key: str
    created: float


@dataclass(frozen=True)
class IndexedPage:
    """The first `lists` of its `terms` are the ids of its lists. `epoch` is when it was seen."""

    id: int
    source: str
    site: str
    title: str
    base: str
    prints: str
    digest: str
    lists: int
    epoch: int
    terms: bytes

    @property
    def list_ids(self) -> list[int]:
        return [int.from_bytes(self.terms[n * ID_BYTES : (n + 1) * ID_BYTES]) for n in range(self.lists)]


class Corpora:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Corpus]:
        return [_corpus(row) for row in self._database.find(CORPORA, {}) if not row["id"].startswith(_ASIDE)]

    def set_aside(self, corpus: Corpus) -> None:
        """Take its name away, and keep its tables until it is restored or removed."""
        self._database.write(CORPORA, [vars(corpus) | {"id": _ASIDE + corpus.key}], replace=True)
        self._database.delete(CORPORA, {"id": fold(corpus.name)})

    def aside(self) -> list[Corpus]:
        return list(map(_corpus, self._database.find(CORPORA, {"id": Between(_ASIDE, _ASIDE + "~")})))

    def restore(self, corpus: Corpus) -> bool:
        """Unless another has its name now."""
        self._database.write(CORPORA, [vars(corpus) | {"id": fold(corpus.name)}], replace=False)
        if is_back := self.find(corpus.name) == corpus:
            self._database.delete(CORPORA, {"id": _ASIDE + corpus.key})
        return is_back

    def find(self, name: str) -> Corpus | None:
        row = self._database.first(CORPORA, {"id": fold(name)})
        return _corpus(row) if row else None

    def make(self, name: str) -> Corpus:
        """Or find it. Its tables are there before it is."""
        if corpus := self.find(name):
            return corpus
        self._database.create(corpus_tables(key := secrets.token_hex(4)))
        row = {"id": fold(name), "name": name, "key": key, "created": time.time()}
        self._database.write(CORPORA, [row], replace=False)
        if (corpus := self.make(name)).key != key:
            self.drop_tables(key)
        return corpus

    def remove(self, corpus: Corpus, *, shrink: bool = True) -> None:
        self._database.delete(CORPORA, {"key": corpus.key})
        self._database.delete(CORPUS_PARTS, {"corpus": corpus.key})
        self.drop_tables(corpus.key)
        if shrink:
            self._database.shrink()

    def drop_tables(self, key: str) -> None:
        for table in corpus_tables(key):
            self._database.drop(table)

    def index(self, key: str) -> "CorpusIndex":
        return CorpusIndex(self._database, key)

    def indexes(self, names: Iterable[str]) -> list["CorpusIndex"]:
        """Of those of these corpora that still exist."""
        return [self.index(corpus.key) for corpus in filter(None, map(self.find, names))]


class CorpusIndex:
    """A list is stored once, and its pages are found by its id. One that no page has counts for nothing."""

    def __init__(self, database: Database, key: str) -> None:
        self._database = database
        self._lists, self._pages, self._dropped = corpus_tables(key)

    def counts(self) -> tuple[int, int]:
        """Of pages and of lists."""
        return self._database.count(self._pages, {}), self._database.count(self._lists, {})

    def sites(self, limit: int) -> list[str]:
        """Of a sample of the pages."""
        return [row["site"] for row in self._database.find(self._pages, {}, columns=("site",), limit=limit)]

    def pages(self, ids: Iterable[int]) -> dict[int, IndexedPage]:
        return {row["id"]: IndexedPage(**row) for row in self._rows(self._pages, ids, None)}

    def lists(self, ids: Iterable[int]) -> dict[int, tuple[bytes, int]]:
        """Each with the id of the page from which it was taken. Its epoch is minus that."""
        return {
            row["id"]: (row["data"], -row["epoch"]) for row in self._rows(self._lists, ids, ("data", "epoch"))
        }

    def epochs(self, ids: Iterable[int]) -> dict[int, int]:
        """Of those of these lists that are stored."""
        return {row["id"]: row["epoch"] for row in self._rows(self._lists, ids, ("epoch",))}

    def lists_with(self, terms: Sequence[bytes], limit: int, below: int | None = None) -> list[int]:
        return self._database.holding(self._lists, terms, limit, below)

    def pages_with(self, terms: Sequence[bytes], limit: int) -> list[int]:
        return self._database.holding(self._pages, terms, limit)

    def pages_of(self, list_id: int, limit: int) -> list[int]:
        return self.pages_with([list_id.to_bytes(ID_BYTES)], limit)

    def save(
        self, lists: Sequence[Row], pages: Sequence[IndexedPage], old: Mapping[int, IndexedPage]
    ) -> None:
        """The pages come last, so a page that is stored has all its lists. They replace the `old` ones."""
        dropped = {
            id_ for page in pages if page.id in old for id_ in set(old[page.id].list_ids) - set(page.list_ids)
        }
        self._database.write(
            self._dropped, [{"id": f"{id_:x}", "list": id_} for id_ in dropped], replace=False
        )
        self._database.write(self._lists, lists, replace=True)
        self._database.write(self._pages, list(map(vars, pages)), replace=True)

    def sweep(self) -> None:
        """Delete the dropped lists that no other page has. No page may be on its way meanwhile."""
        for rows in batched(self._database.scan(self._dropped, {})):
            firsts = {row["list"]: self.pages_of(row["list"], 1) for row in rows}
            unused = [id_ for id_, first in firsts.items() if not first]
            self._database.delete(self._lists, {"id": OneOf(unused)})
            for id_, epoch in self.epochs(firsts).items():
                # Its links are those of a page that has lost it. Its first page is to be mined again.
                if (first := firsts[id_][0]) > -epoch:
                    self._database.update(self._pages, {"id": first}, {"digest": ""})
                    self._database.update(self._lists, {"id": id_}, {"epoch": -first - 1})
            self._database.delete(self._dropped, {"id": OneOf([row["id"] for row in rows])})

    def _rows(self, table: Table, ids: Iterable[int], columns: Sequence[str] | None) -> Iterator[Row]:
        for batch in batched(ids):
            yield from self._database.find(table, {"id": OneOf(batch)}, columns=columns)


def _corpus(row: Row) -> Corpus:
    return Corpus(row["name"], row["key"], row["created"])

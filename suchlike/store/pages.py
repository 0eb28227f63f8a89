"""Pages: raw bytes, compressed, kept once for each URL and content, whichever runs use them."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import zstandard

from suchlike.store.database import Between, Database, OneOf, Row, batched
from suchlike.store.schema import PAGES
from suchlike.store.serialisation import MAX_BLOB_BYTES, digest, to_json

_READ_TOGETHER = 10


@dataclass(frozen=True)
class StoredPage:
    url: str
    final_url: str
    headers: dict[str, str]
    body: bytes


@dataclass(frozen=True)
class Copy:
    """A stored download, without its body. `checked` is when its server last vouched for it."""

    id: str
    final_url: str
    headers: dict[str, str]
    checked: float


class Pages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(
        self, pages: Sequence[StoredPage], *, downloaded: bool, private: bool = False
    ) -> list[str | None]:
        """Store the pages and return their ids, with None for one that is too large.

        Only downloads are ever reused for their URL. `private` marks those made without the address
        guard, which must not reach a run that has it.
        """
        now = time.time()
        rows: list[Row] = [
            {
                "id": digest(page.url, page.body, f"{downloaded} {private}"),
                "url": page.url,
                "final_url": page.final_url,
                "headers": to_json(page.headers),
                "private": int(private),
                "checked": now if downloaded else 0.0,
                "stored": now,
                "body": zstandard.compress(page.body),
            }
            for page in pages
        ]
        self._database.write(PAGES, [row for row in rows if len(row["body"]) <= MAX_BLOB_BYTES], replace=True)
        return [row["id"] if len(row["body"]) <= MAX_BLOB_BYTES else None for row in rows]

    def each(self, page_ids: Sequence[str | None]) -> Iterator[StoredPage | None]:
        """The page of each id, or None. A few are read at a time, since they may be large."""
        for batch in batched(page_ids, _READ_TOGETHER):
            wanted = list(filter(None, batch))
            found = self._database.find(PAGES, {"id": OneOf(wanted)}) if wanted else []
            rows = {row["id"]: row for row in found}
            yield from (_page(rows[page_id]) if page_id in rows else None for page_id in batch)

    def copies(self, urls: Sequence[str], *, private: bool) -> dict[str, Copy]:
        """The newest download of each of these URLs."""
        where = {"url": OneOf(urls), "checked": Between(above=0.0)} | ({} if private else {"private": 0})
        rows = self._database.find(
            PAGES, where, columns=("url", "final_url", "headers", "checked"), order="checked"
        )
        return {
            row["url"]: Copy(row["id"], row["final_url"], json.loads(row["headers"]), row["checked"])
            for row in rows
        }

    def discard(self, page_id: str | None) -> None:
        """Keep a download from being reused for its URL."""
        self._database.update(PAGES, {"id": page_id}, {"checked": 0.0})

    def confirm(self, page_ids: Sequence[str]) -> None:
        """Note that the servers still give these pages."""
        self._database.update(PAGES, {"id": OneOf(page_ids)}, {"checked": time.time()})


def _page(row: Row) -> StoredPage:
    return StoredPage(
        row["url"], row["final_url"], json.loads(row["headers"]), zstandard.decompress(row["body"])
    )

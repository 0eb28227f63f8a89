"""Pages: raw bytes, compressed, kept once for each URL and content, whichever runs use them."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass

import zstandard

from suchlike.store.database import Between, Database, OneOf, Row
from suchlike.store.packing import MAX_BLOB_BYTES, digest, to_json
from suchlike.store.schema import PAGES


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

    def get(self, page_id: str) -> StoredPage | None:
        if not (row := self._database.first(PAGES, {"id": page_id})):
            return None
        return StoredPage(
            row["url"], row["final_url"], json.loads(row["headers"]), zstandard.decompress(row["body"])
        )

    def copies(self, urls: Sequence[str], *, private: bool) -> dict[str, Copy]:
        """The newest download of each of these URLs."""
        where = {"url": OneOf(urls), "checked": Between(above=0.0)} | ({} if private else {"private": 0})
        rows = self._database.find(PAGES, where, columns=("url", "headers", "checked"), order="checked")
        return {row["url"]: Copy(row["id"], json.loads(row["headers"]), row["checked"]) for row in rows}

    def confirm(self, page_ids: Sequence[str]) -> None:
        """Note that the servers still give these pages."""
        self._database.update(PAGES, {"id": OneOf(page_ids)}, {"checked": time.time()})

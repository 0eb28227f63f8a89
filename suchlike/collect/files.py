"""Pages that are already on disk: files, folders, wget mirrors and WARC archives."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit

from crawler.urls import host, without_password
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.items import Item, item_id
from suchlike.store.packing import digest
from suchlike.store.pages import StoredPage

# Scripts and feeds quote enough markup to pass for pages. Any other file is judged by its content.
_NOT_A_PAGE = re.compile(
    r"\.(css|m?js|json|svg|xml|rss|png|jpe?g|gif|webp|ico|woff2?|pdf|zip|mp[34])([?@].*)?$"
)
_ARCHIVE = re.compile(r"\.warc(\.gz)?$")
_HOST_NAME = re.compile(r"([\w-]+\.)+[a-z]{2,}([:+]\d+)?|[\d.]{7,15}([:+]\d+)?")
# Pages are held in memory until their batch is stored.
_UPLOAD_BATCH = 25

Entry = tuple[Item, StoredPage | None]


def add_files(store: Store, run_id: str, uris: list[str], *, upload: bool) -> None:
    """Make an item of each page under these paths. With `upload`, the bytes go into the store too."""
    for uri in uris:
        root = path_of(uri)
        if not root.exists():
            raise SuchlikeError(f"Run {run_id} has yet to read {root}. Resume it on a machine that has that.")
        items = [_file_item(run_id, path, root) for path in _walk(root)]
        archives = [item for item in items if _ARCHIVE.search(item.source.lower())]
        plain = [item for item in items if not _ARCHIVE.search(item.source.lower())]
        if upload:
            _store(store, map(_loaded, plain))
        else:
            store.items.add(plain)
        for archive in archives:
            _store(store, _archived(archive))


def path_of(uri: str) -> Path:
    path = os.fsdecode(unquote_to_bytes(urlsplit(uri).path))
    return Path(path.lstrip("/") if os.name == "nt" else path)


def read_file(uri: str) -> bytes:
    path = path_of(uri)
    try:
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise UnreadablePage("too large")
        return path.read_bytes()
    except OSError as error:
        raise UnreadablePage("unreadable file") from error


def _walk(root: Path) -> Iterator[Path]:
    """Linked folders are followed, once each. A folder that cannot be listed is yielded, to be counted."""
    pending, seen = [root], set()
    while pending:
        path = pending.pop()
        if not path.is_dir():
            yield path
        elif (real := path.resolve()) not in seen:
            seen.add(real)
            try:
                pending += sorted((child for child in path.iterdir() if child.name[0] != "."), reverse=True)
            except OSError:
                yield path


def _file_item(run_id: str, path: Path, root: Path) -> Item:
    source = str(path).encode("utf-8", "backslashreplace").decode()
    # wget and its like save each site in a folder named for its host.
    folders = path.parent.parts[len(root.parts) - (2 if path == root else 1) :]
    site = next((name for name in map(str.lower, folders) if _HOST_NAME.fullmatch(name)), "")
    item = Item(item_id(run_id, source), run_id, source, site, "ready", origin="file", file=path.as_uri())
    if not path.is_file():
        return _failed(item, "unreadable file")
    return _failed(item, "not HTML") if _NOT_A_PAGE.search(path.name.lower()) else item


def _failed(item: Item, cause: str) -> Item:
    return replace(item, state="failed", cause=cause)


def _loaded(item: Item) -> Entry:
    if item.state == "failed" or not item.file:
        return item, None
    try:
        return item, StoredPage(item.source, item.source, {}, read_file(item.file))
    except UnreadablePage as error:
        return _failed(item, str(error)), None


def _archived(archive: Item) -> Iterator[Entry]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    if archive.state == "failed" or not archive.file:
        yield archive, None
        return
    path = path_of(archive.file)
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            # read1 gives up what precedes a damaged spot, where read would drop its whole buffer.
            for record in ArchiveIterator(SimpleNamespace(read=file.read1, tell=file.tell)):
                url = without_password((record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>"))
                if record.rec_type in ("response", "resource") and host(url):
                    yield _entry(archive.run, url, record)
            # warcio takes a file that is cut short for one that has ended. gzip does not.
            file.read(1)
    except (ArchiveLoadFailed, AttributeError, EOFError, OSError, ValueError, zlib.error):
        yield _failed(archive, "damaged WARC"), None


def _entry(run_id: str, url: str, record: Any) -> Entry:
    http = record.http_headers
    status = http.get_statuscode()[:3] if http else "200"
    headers = {name.lower(): value for name, value in http.headers} if http else {}
    headers.pop("set-cookie", None)
    body = record.content_stream().read(MAX_PAGE_BYTES + 1)
    # An archive may hold several versions of one URL.
    item = Item(item_id(run_id, url + digest(status, body)), run_id, url, host(url), "ready", origin="file")
    if status != "200":
        return _failed(item, f"HTTP {status}"), None
    if "html" not in headers.get("content-type", "html").lower():
        return _failed(item, "not HTML"), None
    if len(body) > MAX_PAGE_BYTES:
        return _failed(item, "too large"), None
    if not record.raw_stream.read(1) and record.raw_stream.limit:
        return _failed(item, "damaged WARC"), None
    return item, StoredPage(url, url, headers, body)


def _store(store: Store, entries: Iterator[Entry]) -> None:
    for batch in batched(entries, _UPLOAD_BATCH):
        ids = iter(store.pages.save([page for _, page in batch if page], downloaded=False))
        store.items.add([_in_store(item, next(ids)) if page else item for item, page in batch])


def _in_store(item: Item, page_id: str | None) -> Item:
    return replace(item, page=page_id, file=None) if page_id else _failed(item, "too large")

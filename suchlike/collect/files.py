"""Pages that are already on disk: files, folders, wget mirrors and WARC archives."""

import os
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from crawler.urls import host, without_password
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.items import Item, item_id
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
    try:
        with path_of(archive.file).open("rb") as file:
            for record in ArchiveIterator(file):
                url = without_password((record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>"))
                if record.rec_type not in ("response", "resource") or not host(url):
                    continue
                item = Item(item_id(archive.run, url), archive.run, url, host(url), "ready", origin="file")
                http = record.http_headers
                headers = {name.lower(): value for name, value in http.headers} if http else {}
                headers.pop("set-cookie", None)
                if http and http.get_statuscode() != "200":
                    # Under an id of its own: a later record may hold the page that this one failed to get.
                    own_id = item_id(archive.run, f"{http.get_statuscode()} {url}")
                    yield _failed(replace(item, id=own_id), f"HTTP {http.get_statuscode()[:3]}"), None
                elif "html" not in headers.get("content-type", "html").lower():
                    yield _failed(item, "not HTML"), None
                elif len(body := record.content_stream().read(MAX_PAGE_BYTES + 1)) > MAX_PAGE_BYTES:
                    yield _failed(item, "too large"), None
                else:
                    yield item, StoredPage(url, url, headers, body)
    except (ArchiveLoadFailed, AttributeError, EOFError, OSError, ValueError, zlib.error):
        yield _failed(archive, "damaged WARC"), None


def _store(store: Store, entries: Iterator[Entry]) -> None:
    for batch in batched(entries, _UPLOAD_BATCH):
        ids = iter(store.pages.save([page for _, page in batch if page], downloaded=False))
        store.items.add([_in_store(item, next(ids)) if page else item for item, page in batch])


def _in_store(item: Item, page_id: str | None) -> Item:
    return replace(item, page=page_id, file=None) if page_id else _failed(item, "too large")

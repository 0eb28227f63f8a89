"""Pages that are already on disk: files, folders, wget mirrors and WARC archives."""

import os
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from crawler.urls import host
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage
from suchlike.errors import SuchlikeError
from suchlike.store import Store
from suchlike.store.database import batched
from suchlike.store.frontier import FrontierEntry, entry_id
from suchlike.store.pages import StoredPage
from suchlike.store.serialisation import digest

# Scripts and feeds quote enough markup to pass for pages. Any other file is judged by its content.
_NOT_A_PAGE = re.compile(
    r"\.(css|m?js|json|svg|xml|rss|png|jpe?g|gif|webp|ico|woff2?|pdf|zip|mp[34])([?@].*)?$"
)
_ARCHIVE = re.compile(r"\.warc(\.gz)?$")
_HOST_NAME = re.compile(r"([\w-]+\.)+[a-z]{2,}([:+]\d+)?|[\d.]{7,15}([:+]\d+)?")
# Pages are held in memory until their batch is stored.
_UPLOAD_BATCH = 25

Entry = tuple[FrontierEntry, StoredPage | None]


def add_files(store: Store, run_id: str, uris: list[str], *, upload: bool) -> None:
    """Make an entry of each page under these paths. With `upload`, the bytes go into the store too."""
    archives: dict[Path, FrontierEntry] = {}
    for uri in uris:
        root = path_of(uri)
        if not root.exists():
            raise SuchlikeError(f"Run {run_id} has yet to read {root}. Resume it on a machine that has that.")
        for paths in batched(walk(root)):
            entries = {path: _file_entry(run_id, path, root) for path in paths}
            archives |= {
                path: one for path, one in entries.items() if one.state == "ready" and is_archive(path.name)
            }
            plain = [entry for path, entry in entries.items() if path not in archives]
            if upload:
                _store(store, map(_loaded, plain))
            else:
                store.frontier.add(plain)
    if archives:
        _store(store, _archived(run_id, archives))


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


def modified(uri: str) -> float:
    """When the file last changed, and never later than now."""
    try:
        return min(path_of(uri).stat().st_mtime, time.time())
    except OSError as error:
        raise UnreadablePage("unreadable file") from error


def walk(root: Path) -> Iterator[Path]:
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


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name.lower()))


def may_be_a_page(name: str) -> bool:
    return not _NOT_A_PAGE.search(name.lower())


def source_and_site(path: Path, root: Path) -> tuple[str, str]:
    """wget and its like save each site in a folder named for its host."""
    folders = path.parts[len(root.parts) - (2 if path == root else 1) : -1]
    site = next((name for name in map(str.lower, folders) if _HOST_NAME.fullmatch(name)), "")
    return str(path).encode("utf-8", "backslashreplace").decode(), site


def _file_entry(run_id: str, path: Path, root: Path) -> FrontierEntry:
    source, site = source_and_site(path, root)
    entry = FrontierEntry(
        entry_id(run_id, source), run_id, source, site, "ready", origin="file", file=path.as_uri()
    )
    try:
        entry = replace(entry, seen=modified(path.as_uri()))
    except UnreadablePage as error:
        return _failed(replace(entry, seen=time.time()), str(error))
    if not path.is_file():
        return _failed(entry, "unreadable file")
    return entry if may_be_a_page(path.name) else _failed(entry, "not HTML")


def _failed(entry: FrontierEntry, cause: str) -> FrontierEntry:
    return replace(entry, state="failed", cause=cause)


def _loaded(entry: FrontierEntry) -> Entry:
    if entry.state == "failed" or not entry.file:
        return entry, None
    try:
        return entry, StoredPage(entry.source, entry.source, {}, read_file(entry.file))
    except UnreadablePage as error:
        return _failed(entry, str(error)), None


def _archived(run_id: str, archives: dict[Path, FrontierEntry]) -> Iterator[Entry]:
    from suchlike.engine.collect.warc import Damage, captures

    for number, found in enumerate(captures(list(archives))):
        if isinstance(found, Damage):
            entry = archives[found.path]
            yield _failed(replace(entry, id=entry_id(run_id, f"{entry.source}#{number}")), found.cause), None
            continue
        # An archive may hold several versions of one URL, and the same version at several dates.
        url, version = found.url, digest(found.date, found.status, found.body)
        id_ = entry_id(run_id, url + version)
        entry = FrontierEntry(id_, run_id, url, host(url), "ready", origin="file", seen=found.seen)
        if found.status not in ("", "200"):
            yield _failed(entry, f"HTTP {found.status}"), None
        elif found.fault:
            yield _failed(entry, found.fault), None
        else:
            yield entry, StoredPage(url, url, found.headers, found.body)


def _store(store: Store, entries: Iterator[Entry]) -> None:
    for batch in batched(entries, _UPLOAD_BATCH):
        ids = iter(store.pages.save([page for _, page in batch if page], downloaded=False))
        store.frontier.add([_in_store(entry, next(ids)) if page else entry for entry, page in batch])


def _in_store(entry: FrontierEntry, page_id: str | None) -> FrontierEntry:
    return replace(entry, page=page_id, file=None) if page_id else _failed(entry, "too large")

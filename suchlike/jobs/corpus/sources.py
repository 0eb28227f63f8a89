"""A corpus's sources, cut into parts that workers can read by themselves."""

import gzip
import io
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import count, islice
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from crawler.urls import host
from extractor.markup import UnreadablePage
from extractor.messages import _
from suchlike.engine.collect.downloading import Download
from suchlike.engine.collect.files import is_archive, may_be_a_page, path_of, read_file, source_and_site, walk
from suchlike.engine.collect.warc_records import BLOCK_BYTES
from suchlike.errors import SuchlikeError
from suchlike.jobs.corpus import zim
from suchlike.jobs.corpus.pages import RawPage, Record
from suchlike.jobs.corpus.request import is_listing, is_zim
from suchlike.store import Store
from suchlike.store.database import OneOf, batched
from suchlike.store.frontier import FrontierEntry
from suchlike.store.pages import StoredPage

FILES_PER_PART, ENTRIES_PER_PART = 250, 2000
# A crawl has some 100,000 archives.
MAX_LISTING_BYTES = 2**26
MAX_FILE_NAME = 100
COMMON_CRAWL = "https://data.commoncrawl.org/"
NOT_FETCHED = "archive not read"
_READ_TOGETHER = 25


class Source(NamedTuple):
    """Of `files`: the URI of their folder, and their paths in it. Of a `warc`: its URI. Of a `zim`: its URI,
    and a range of entries. Of a `run`: the ids of its pages.
    """

    kind: Literal["files", "warc", "zim", "run"]
    place: str
    within: list[str] | list[int]


Sized = tuple[Source, int]


def parts_of(store: Store, uri: str, downloads: Path, *, private: bool) -> Iterator[Sized]:
    """Each with its size in bytes, or 0. A ZIM file at a URL is first fetched into `downloads`."""
    if is_listing(uri):
        yield from ((Source("warc", archive, []), 0) for archive in _listed(store, uri, private))
    elif host(uri) and is_zim(uri):
        path = downloads / quote(urlsplit(uri).path.rpartition("/")[2], "")[-MAX_FILE_NAME:]
        zim.download(Download(uri, store.fence, private=private), path)
        if not zim.is_whole(path):
            shutil.rmtree(downloads.parent)
            raise SuchlikeError(_("{name} is no whole ZIM file.", name=uri))
        yield from _of_zim(path)
    elif host(uri):
        yield Source("warc", uri, []), 0
    elif (root := path_of(uri)).exists():
        yield from _of_folder(root)
    else:
        raise SuchlikeError(_("There is no file or folder {name}.", name=repr(str(root))))


def has_changed(uri: str, since: float) -> bool:
    """Whether a file of a source on this machine was written, or put there, after this time."""
    if host(uri):
        return False
    root = path_of(uri)
    # A folder that was moved in keeps its files' times, and changes its own.
    paths = (own for path in walk(root) for own in (path, *path.parents[: len(path.parts) - len(root.parts)]))
    is_newer = lru_cache(lambda path: os.path.exists(path) and path.stat().st_ctime > since)  # noqa: PTH110 (Path raises)
    return any(map(is_newer, paths))


def parts_of_run(store: Store, run_id: str) -> Iterator[Sized]:
    read = (
        entry.id
        for entry in store.frontier.scan(run_id, state=OneOf(["ready", "mined"]))
        if entry.role != "sitemap"
    )
    return ((Source("run", run_id, ids), 0) for ids in batched(read, FILES_PER_PART))


def _of_folder(root: Path) -> Iterator[Sized]:
    for paths in batched(walk(root), FILES_PER_PART):
        files = []
        for path in paths:
            if path.is_file() and is_archive(path.name):
                yield Source("warc", path.as_uri(), []), _size(path)
            elif path.is_file() and is_zim(path.name) and (path == root or zim.is_whole(path)):
                yield from _of_zim(path)
            else:
                files.append(path)
        if files:
            yield Source("files", root.as_uri(), [path.as_uri() for path in files]), sum(map(_size, files))


def _size(path: Path) -> int:
    return path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113 (Path raises)


def _of_zim(path: Path) -> Iterator[Sized]:
    entries, size = zim.entry_count(path), _size(path)
    for start in range(0, entries, ENTRIES_PER_PART):
        stop = min(entries, start + ENTRIES_PER_PART)
        yield Source("zim", path.as_uri(), [start, stop]), max(1, size * (stop - start) // entries)


def _listed(store: Store, uri: str, private: bool) -> Iterator[str]:
    """A listing's paths count from its host. Those of a saved one are beside it, or else Common Crawl's."""
    blocks = Download(uri, store.fence, private=private).blocks() if host(uri) else _blocks_of(path_of(uri))
    written = b"".join(islice(blocks, MAX_LISTING_BYTES // BLOCK_BYTES))
    try:
        text = (
            gzip.GzipFile(fileobj=io.BytesIO(written)).read(MAX_LISTING_BYTES)
            if written[:2] == b"\x1f\x8b"
            else written
        )
        paths = text.decode("utf-8-sig").split()
    except (OSError, EOFError, zlib.error, UnicodeError):
        paths = []
    if not paths or not all(map(is_archive, paths)):
        raise SuchlikeError(_("{name} is not a list of WARC files.", name=uri.rpartition("/")[2]))
    for path in paths:
        if not host(uri) and not host(path) and (saved := path_of(uri).parent / path).exists():
            yield saved.as_uri()
        elif host(url := urljoin(urljoin(uri, "/") if host(uri) else COMMON_CRAWL, path)):
            yield url


def _blocks_of(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            yield from iter(partial(file.read, BLOCK_BYTES), b"")
    except OSError as error:
        raise SuchlikeError(f"Cannot read {path}: {error.strerror}.") from error


def records_of(store: Store, source: Source, start: int, *, private: bool) -> Iterator[Record]:
    """From the one with this number on."""
    within = [str(one) for one in source.within]
    if source.kind == "warc":
        return islice(_archived(store, source.place, private), start, None)
    if source.kind == "zim":
        first, stop = map(int, within)
        return _numbered(zim.readers(path_of(source.place), first + start, stop), start, stop - first)
    if source.kind == "files":
        root = path_of(source.place)
        return _numbered((partial(_saved, uri, root) for uri in within[start:]), start, len(within))
    return _numbered(_stored(store, within[start:]), start, len(within))


def _numbered(readers: Iterable[Callable[[], RawPage | None]], start: int, total: int) -> Iterator[Record]:
    return (Record(read, number / total) for number, read in zip(count(start + 1), readers))


def _saved(uri: str, root: Path) -> RawPage:
    if not (path := path_of(uri)).is_file():
        raise UnreadablePage("unreadable file")
    if is_zim(path.name):
        raise UnreadablePage("damaged ZIM file")
    if not may_be_a_page(path.name):
        raise UnreadablePage("not HTML")
    # What the file holds now is the page, whenever it was written.
    return RawPage(*source_and_site(path, root), read_file(uri), None, time.time())


def _stored(store: Store, ids: list[str]) -> Iterator[Callable[[], RawPage]]:
    for batch in batched(ids, _READ_TOGETHER):
        entries = {entry.id: entry for entry in store.frontier.get(batch)}
        pages = store.pages.each([entry.page if (entry := entries.get(id_)) else None for id_ in batch])
        for id_, page in zip(batch, pages, strict=True):
            yield partial(_of_entry, entries.get(id_), page)


def _of_entry(entry: FrontierEntry | None, page: StoredPage | None) -> RawPage:
    if entry and entry.file:
        return RawPage(entry.source, entry.host, read_file(entry.file), None, time.time())
    if not (entry and page):
        raise UnreadablePage("no longer stored")
    source = page.final_url.partition("#")[0] if host(page.final_url) else page.final_url
    return RawPage(
        source, host(source) or entry.host, page.body, page.headers.get("content-type"), entry.seen or 0
    )


def _archived(store: Store, uri: str, private: bool) -> Iterator[Record]:
    from suchlike.engine.collect.warc import Capture, streamed

    download, taken = Download(uri, store.fence, private=private), 0
    size, seen = 0 if host(uri) else _size(path_of(uri)), time.time()

    def counted(blocks: Iterator[bytes]) -> Iterator[bytes]:
        nonlocal taken
        for block in blocks:
            taken += len(block)
            yield block

    def page_of(found: Callable[[], Capture] | str) -> RawPage:
        if isinstance(found, str):
            raise UnreadablePage(found)
        if (capture := found()).status != "200" or capture.fault:
            raise UnreadablePage(capture.fault if capture.status == "200" else f"HTTP {capture.status}")
        return RawPage(
            capture.url, host(capture.url), capture.body, capture.headers.get("content-type"), capture.seen
        )

    for found in streamed(counted(download.blocks() if host(uri) else _blocks_of(path_of(uri))), seen):
        yield Record(partial(page_of, found), taken / max(taken, size, download.size))

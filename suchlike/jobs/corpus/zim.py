"""Kiwix's ZIM files. libzim is an extra, since it is under the GPL."""

import re
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crawler.urls import host
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage
from extractor.messages import _
from suchlike.engine.collect.downloading import Download
from suchlike.errors import SuchlikeError
from suchlike.jobs.corpus.pages import RawPage

# A redirect to a section of another article is stored as a page this small.
MAX_REDIRECT_BYTES = 1000

_REFRESH = re.compile(rb'http-equiv="refresh"', re.I)


def download(source: Download, path: Path) -> None:
    """A ZIM file cannot be read as a stream. What an earlier attempt fetched is kept."""
    _library()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.writelines(source.blocks(file.tell()))
    except OSError as error:
        raise SuchlikeError(f"Cannot write {path}: {error.strerror}.") from error


def is_whole(path: Path) -> bool:
    try:
        _library().Archive(path)
    except RuntimeError:
        return False
    return True


def entry_count(path: Path) -> int:
    return int(_opened(path).entry_count)


def readers(path: Path, start: int, stop: int) -> Iterator[Callable[[], RawPage | None]]:
    archive = _opened(path)
    said = {
        key: archive.get_metadata(key).decode(errors="replace")
        for key in ("Name", "Source", "Scraper", "Date")
        if key in archive.metadata_keys
    }
    site = host(source if "://" in (source := said.get("Source", "")) else f"https://{source}")
    # A later dump has the same name, so its pages replace this one's.
    folder = f"https://{site}/wiki/" if site and said.get("Scraper", "").startswith("mwoffliner") else ""
    name = f"{said.get('Name') or path.stem}.zim"
    try:
        seen = min(time.time(), datetime.fromisoformat(said.get("Date", "")).replace(tzinfo=UTC).timestamp())
    except ValueError:
        seen = time.time()
    return (partial(_page, archive, number, folder, name, site, seen) for number in range(start, stop))


def _page(archive: Any, number: int, folder: str, name: str, site: str, seen: float) -> RawPage | None:
    try:
        entry = archive._get_entry_by_id(number)  # noqa: SLF001
        if entry.is_redirect or not (item := entry.get_item()).mimetype.startswith("text/html"):
            return None
        if item.size > MAX_PAGE_BYTES:
            raise UnreadablePage("too large")
        body, path = bytes(item.content), entry.path if archive.has_new_namespace_scheme else entry.path[2:]
    except (RuntimeError, ValueError) as error:
        raise UnreadablePage("damaged ZIM entry") from error
    if len(body) < MAX_REDIRECT_BYTES and _REFRESH.search(body):
        return None
    source = folder + quote(path, "/:(),'!") if folder else f"{name}/{path}"
    return RawPage(source, site or name, body, "text/html; charset=utf-8", seen)


def _opened(path: Path) -> Any:
    try:
        return _library().Archive(path)
    except RuntimeError as error:
        raise SuchlikeError(
            _("{name} is no whole ZIM file. If it is still being downloaded, wait for that.", name=path.name)
        ) from error


def _library() -> Any:
    try:
        from libzim import reader
    except ImportError:
        raise SuchlikeError(_("ZIM files need an extra: pip install 'suchlike[zim]'")) from None
    return reader

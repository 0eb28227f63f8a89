"""The responses in WARC archives, each with the time at which it was seen."""

import io
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import brotli  # type: ignore[import-untyped]
import zstandard
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from crawler.urls import host, without_password
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage
from suchlike.engine.collect.warc_records import BLOCK_BYTES, DAMAGED, split_records

_READ_ERRORS = (ArchiveLoadFailed, AttributeError, EOFError, OSError, ValueError, zlib.error)


@dataclass(frozen=True)
class Capture:
    """A response. `date` is its WARC-Date as written. With a `fault`, the body is of no use.

    A revisit that only says "as before" has no status until its original is found.
    """

    url: str
    date: str
    seen: float
    status: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""
    fault: str | None = None


@dataclass(frozen=True)
class Damage:
    """Why a record of an archive cannot be read."""

    path: Path
    cause: str


def captures(paths: Sequence[Path]) -> Iterator[Capture | Damage]:
    """Revisits come last, with the content of the record that they refer to in any of these archives."""
    revisits: dict[int, Capture] = {}
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for found in chain.from_iterable(map(_records_of, paths)):
        if isinstance(found, Damage):
            yield found
        elif found[0].rec_type != "revisit":
            yield _with_content(found[1], found[0])
        else:
            for key in _references(found[0]):
                waiting[key].append(len(revisits))
            revisits[len(revisits)] = found[1]
    # Reading twice spares an index of every record, and most archives have no revisits.
    for path in paths:
        yield from _revisited(path, revisits, waiting) if revisits else ()
    yield from (replace(revisit, fault="revisit of a missing record") for revisit in revisits.values())


def streamed(blocks: Iterator[bytes], modified: float) -> Iterator[Callable[[], Capture] | str]:
    """What reads each response of one archive, or the cause for which a record is skipped."""
    for found in _records(blocks, modified):
        if isinstance(found, str):
            yield found
        elif found[0].rec_type == "revisit":
            yield "revisit record"
        else:
            yield partial(_with_content, found[1], found[0])


def _revisited(path: Path, revisits: dict[int, Capture], waiting: dict[str, list[int]]) -> Iterator[Capture]:
    """Take from `revisits` those whose original is in this archive."""
    for record, capture in (found for found in _records_of(path) if not isinstance(found, Damage)):
        numbers = {n for key in _identities(record) for n in waiting.get(key, ()) if n in revisits}
        if not numbers or (original := _with_content(capture, record)).fault == DAMAGED:
            continue
        for key in _identities(record):
            waiting.pop(key, None)
        for revisit in map(revisits.pop, sorted(numbers)):
            status = revisit.status or original.status
            yield replace(original, url=revisit.url, date=revisit.date, seen=revisit.seen, status=status)


def _identities(record: Any) -> list[str]:
    """What a revisit may call this record."""
    names = ("WARC-Record-ID", "WARC-Target-URI", "WARC-Date", "WARC-Payload-Digest")
    return [] if record.rec_type == "revisit" else _keys(*(_field(record, name) for name in names))


def _references(record: Any) -> list[str]:
    # Under the other profile, server-not-modified, a digest may be that of the empty 304.
    is_identical = _field(record, "WARC-Profile").endswith("identical-payload-digest")
    return _keys(
        _field(record, "WARC-Refers-To"),
        _field(record, "WARC-Refers-To-Target-URI") or _field(record, "WARC-Target-URI"),
        _field(record, "WARC-Refers-To-Date"),
        _field(record, "WARC-Payload-Digest") if is_identical else "",
    )


def _keys(record_id: str, uri: str, date: str, payload_digest: str) -> list[str]:
    return list(filter(None, [record_id, date and f"{uri} {date}", payload_digest]))


def _field(record: Any, name: str) -> str:
    return str(record.rec_headers.get_header(name) or "").strip("<>")


def _records_of(path: Path) -> Iterator[tuple[Any, Capture] | Damage]:
    try:
        with path.open("rb") as file:
            for found in _records(iter(partial(file.read, BLOCK_BYTES), b""), path.stat().st_mtime):
                yield Damage(path, found) if isinstance(found, str) else found
    except OSError:
        yield Damage(path, DAMAGED)


def _records(blocks: Iterator[bytes], modified: float) -> Iterator[tuple[Any, Capture] | str]:
    """Each record of a web page, and its capture as yet without content. A string is a cause of damage."""
    for written in split_records(blocks):
        if isinstance(written, str):
            yield written
            continue
        try:
            record = next(ArchiveIterator(io.BytesIO(written)))
            url = without_password(_field(record, "WARC-Target-URI"))
            is_page = record.rec_type in ("response", "resource", "revisit") and host(url)
            capture = _capture(record, url, modified) if is_page else None
        except (*_READ_ERRORS, StopIteration):
            yield DAMAGED
        else:
            if capture:
                yield record, capture


def _capture(record: Any, url: str, modified: float) -> Capture:
    date, http = _field(record, "WARC-Date"), record.http_headers
    try:
        moment = datetime.fromisoformat(date)
        seen = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        seen = modified
    status = http.get_statuscode()[:3] if http else "200"
    if record.rec_type == "revisit" and (not http or status == "304"):
        status = ""
    return Capture(url, date, min(seen, time.time()), status)


def _with_content(capture: Capture, record: Any) -> Capture:
    http = record.http_headers
    headers = {name.lower(): value for name, value in http.headers} if http else {}
    headers.pop("set-cookie", None)
    if "html" not in headers.get("content-type", "html").lower():
        return replace(capture, fault="not HTML")
    try:
        return replace(capture, headers=headers, body=_payload(record, headers))
    except UnreadablePage as error:
        return replace(capture, fault=str(error))
    except _READ_ERRORS:
        return replace(capture, fault=DAMAGED)


def _payload(record: Any, headers: dict[str, str]) -> bytes:
    body = _limited(record.raw_stream.read(MAX_PAGE_BYTES + 1))
    if record.raw_stream.limit:
        raise UnreadablePage(DAMAGED)
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    for coding in reversed(headers.get("content-encoding", "").lower().split(",")):
        try:
            body = _limited(_unpacked(body, coding.strip()))
        except (brotli.error, zstandard.ZstdError):
            # Archivers that drive a browser store the page unpacked, and may leave the header in.
            if not body.lstrip().startswith(b"<"):
                raise UnreadablePage(DAMAGED) from None
    return body


def _unpacked(body: bytes, coding: str) -> bytes:
    """Stops soon after the size of the largest page."""
    if coding == "br":
        decompressor = brotli.Decompressor()
        body = _limited(decompressor.process(body, output_buffer_limit=MAX_PAGE_BYTES + 1))
        if not decompressor.is_finished():
            raise brotli.error("cut short")
    elif coding == "zstd":
        reader = zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True)
        packed, body = body, _limited(reader.read(MAX_PAGE_BYTES + 1))
        # Only the reader is bounded, and only this one tells a frame that is cut short.
        (frame := zstandard.ZstdDecompressor().decompressobj()).decompress(packed)
        if not frame.eof:
            raise zstandard.ZstdError("cut short")
    elif coding in ("gzip", "x-gzip", "deflate"):
        stream = BufferedReader(io.BytesIO(body), decomp_type=coding.removeprefix("x-"))
        body = stream.read(MAX_PAGE_BYTES + 1)
    return body


def _limited(body: bytes) -> bytes:
    if len(body) > MAX_PAGE_BYTES:
        raise UnreadablePage("too large")
    return body

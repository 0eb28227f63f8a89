"""The responses in WARC archives, each with the time at which it was seen."""

import gzip
import io
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import brotli  # type: ignore[import-untyped]
import zstandard
from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from crawler.urls import host, without_password
from extractor.markup import MAX_PAGE_BYTES, UnreadablePage

# For a record's WARC and HTTP headers together. Browsers refuse a quarter of this.
MAX_HEADER_BYTES = 2**20

_BLOCK_BYTES = 2**16
_GZIP_SIGNATURE = b"\x1f\x8b"
_DAMAGED = "damaged WARC"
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
    """Why the rest of an archive cannot be read."""

    path: Path
    cause: str


def captures(paths: Sequence[Path]) -> Iterator[Capture | Damage]:
    """Revisits come last, with the content of the record that they refer to in any of these archives."""
    revisits: dict[int, Capture] = {}
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for path in paths:
        try:
            for record, capture in _records(path):
                if record.rec_type != "revisit":
                    yield _with_content(capture, record)
                    continue
                for key in _references(record):
                    waiting[key].append(len(revisits))
                revisits[len(revisits)] = capture
        except UnreadablePage as error:
            yield Damage(path, str(error))
    # Reading twice spares an index of every record, and most archives have no revisits.
    for path in paths:
        with suppress(UnreadablePage):
            yield from _revisited(path, revisits, waiting) if revisits else ()
    yield from (replace(revisit, fault="revisit of a missing record") for revisit in revisits.values())


def _revisited(path: Path, revisits: dict[int, Capture], waiting: dict[str, list[int]]) -> Iterator[Capture]:
    """Take from `revisits` those whose original is in this archive."""
    for record, capture in _records(path):
        numbers = {n for key in _identities(record) for n in waiting.get(key, ()) if n in revisits}
        if not numbers or (original := _with_content(capture, record)).fault == _DAMAGED:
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


class _Rationed:
    """A file that gives only `allowance` more bytes, if that is set. warcio reads lines of any length."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self.tell = file.tell
        self.allowance: int | None = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.allowance is not None and self.allowance < 0:
            raise UnreadablePage("WARC header too long")
        # read1 gives up what precedes a damaged spot, where read would drop its whole buffer.
        block = self._file.read1(size)
        if self.allowance is not None:
            self.allowance -= len(block)
        return block


def _records(path: Path) -> Iterator[tuple[Any, Capture]]:
    """Each record of a web page, and its capture as yet without content."""
    try:
        modified = path.stat().st_mtime
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP_SIGNATURE) else raw
            records = ArchiveIterator(rationed := _Rationed(file))
            # What warcio unpacked itself would escape the allowance.
            records.reader.set_decomp(None)
            for record in records:
                rationed.allowance = None
                url = without_password(_field(record, "WARC-Target-URI"))
                if record.rec_type in ("response", "resource", "revisit") and host(url):
                    yield record, _capture(record, url, modified)
                while record.raw_stream.read(_BLOCK_BYTES):
                    pass
                rationed.allowance = MAX_HEADER_BYTES
            # warcio takes a file that is cut short for one that has ended. gzip does not.
            file.read(1)
    except _READ_ERRORS as error:
        raise UnreadablePage(_DAMAGED) from error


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
        return replace(capture, fault=_DAMAGED)


def _payload(record: Any, headers: dict[str, str]) -> bytes:
    body = _limited(record.raw_stream.read(MAX_PAGE_BYTES + 1))
    if record.raw_stream.limit:
        raise UnreadablePage(_DAMAGED)
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    for coding in reversed(headers.get("content-encoding", "").lower().split(",")):
        try:
            body = _limited(_unpacked(body, coding.strip()))
        except (brotli.error, zstandard.ZstdError):
            # Archivers that drive a browser store the page unpacked, and may leave the header in.
            if not body.lstrip().startswith(b"<"):
                raise UnreadablePage(_DAMAGED) from None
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

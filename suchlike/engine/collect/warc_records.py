"""A WARC's bytes, cut into its records. After a damaged one, reading goes on with the next.

warcio ends at the first damage, and reads header lines of any length.
"""

import re
import zlib
from collections.abc import Iterator
from itertools import chain

from extractor.markup import MAX_PAGE_BYTES

BLOCK_BYTES = 2**16
# For a record's WARC headers, and for its HTTP headers. Browsers refuse a quarter of this.
MAX_HEADER_BYTES = 2**20
# Of a longer record, only so much is given: enough to tell that it is too large.
MAX_RECORD_BYTES = MAX_PAGE_BYTES + 3 * MAX_HEADER_BYTES
# A gzip member is held back until its checksum is known, unless it is longer than this.
MAX_CHECKED_BYTES = 2**20
DAMAGED, TOO_LONG = "damaged WARC", "WARC header too long"

_GZIP = b"\x1f\x8b\x08"
_START = re.compile(rb"WARC/[01]\.\d+\r?\n")
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"\ncontent-length: *(\d{1,15})", re.I)
_AFTER_A_RECORD = re.compile(rb"[\r\n]*(?:WARC/|\Z)")


def split_records(blocks: Iterator[bytes]) -> Iterator[bytes | str]:
    """Each record, or the cause for which one cannot be read."""
    first = next(blocks, b"")
    stream = _unzipped(chain([first], blocks)) if first.startswith(_GZIP[:2]) else chain([first], blocks)
    buffer, was_damaged = _Buffer(stream), False
    while buffer.has(1) or buffer.meets_damage:
        found = _next_record(buffer)
        # What is left of a damaged record is no further one.
        if found and not (was_damaged and found == DAMAGED):
            yield found
        was_damaged = (
            isinstance(found, str) and (bool(found) or was_damaged) and not buffer.went_past_damage()
        )


class _Buffer:
    """The bytes that are next. It fills only up to a damaged spot, for which the stream gives None."""

    def __init__(self, stream: Iterator[bytes | None]) -> None:
        self.data, self.meets_damage, self._stream = bytearray(), False, stream

    def has(self, size: int) -> bool:
        while len(self.data) < size and not self.meets_damage:
            if (block := next(self._stream, False)) is False:
                break
            self.meets_damage = block is None
            self.data += block if isinstance(block, bytes) else b""
        return len(self.data) >= size

    def went_past_damage(self) -> bool:
        """Go on after the damaged spot, if nothing is left before it."""
        is_past = self.meets_damage and not self.data
        self.meets_damage &= not is_past
        return is_past

    def skip(self, size: int) -> None:
        while size and self.has(1):
            step = min(size, len(self.data))
            del self.data[:step]
            size -= step

    def find(self, pattern: re.Pattern[bytes], start: int) -> int | None:
        """Where the pattern ends, if that is within the longest header."""
        for size in (4096, MAX_HEADER_BYTES):
            self.has(start + size)
            if match := pattern.search(self.data, start, start + size):
                return match.end()
        return None

    def skip_to_a_record(self) -> None:
        del self.data[:1]
        while self.has(BLOCK_BYTES) or self.data:
            if match := _START.search(self.data):
                del self.data[: match.start()]
                return
            del self.data[: -16 if len(self.data) >= BLOCK_BYTES else None]


def _next_record(buffer: _Buffer) -> bytes | str:
    """ "" if only line breaks were left."""
    data = buffer.data
    while buffer.has(1) and data[0] in b"\r\n":
        del data[0]
    if not data:
        return DAMAGED * buffer.meets_damage
    buffer.has(16)
    head = buffer.find(_HEADER_END, 0) if _START.match(data) else None
    if not head or not (length := _LENGTH.search(data, 0, head)):
        is_long = not head and _START.match(data) and len(data) >= MAX_HEADER_BYTES
        buffer.skip_to_a_record()
        return TOO_LONG if is_long else DAMAGED
    end = head + int(length[1])
    size = min(end, MAX_RECORD_BYTES)
    if (
        size - head > MAX_HEADER_BYTES
        and not buffer.find(_HEADER_END, head)
        and data.startswith(b"HTTP/", head)
    ):
        buffer.skip(end)
        return TOO_LONG
    buffer.has(size + 16)
    if len(data) < size or (size == end and not _AFTER_A_RECORD.match(data, end, end + 16)):
        buffer.skip_to_a_record()
        return DAMAGED
    record = bytes(data[:size])
    buffer.skip(end)
    return record


def _unzipped(blocks: Iterator[bytes]) -> Iterator[bytes | None]:
    """The content of each gzip member, or None for a damaged one."""
    packed = bytearray()
    while packed := packed or bytearray(next(blocks, b"")):
        member, content, taken = zlib.decompressobj(zlib.MAX_WBITS | 16), bytearray(), 0
        try:
            while not member.eof:
                if taken == len(packed):
                    packed += next(blocks, b"")
                if not (piece := packed[taken : taken + BLOCK_BYTES]):
                    raise zlib.error("cut short")
                content += member.decompress(piece, MAX_CHECKED_BYTES // 2)
                taken += len(piece) - len(member.unused_data or member.unconsumed_tail)
                if len(content) > MAX_CHECKED_BYTES:
                    yield bytes(content)
                    del content[:], packed[:taken]
                    taken = 0
        except zlib.error:
            yield from _whole_records(content)
            yield None
            _skip_to_a_member(packed, blocks)
        else:
            yield bytes(content)
            del packed[:taken]


def _whole_records(content: bytearray) -> Iterator[bytes]:
    """Of a damaged member that holds several records, those before the last."""
    if (last := content.rfind(b"\r\n\r\nWARC/")) > 0:
        yield bytes(content[:last])


def _skip_to_a_member(packed: bytearray, blocks: Iterator[bytes]) -> None:
    """To the next gzip signature that a record follows. Damaged bytes may hold one by chance."""
    del packed[:1]
    while True:
        block = next(blocks, b"") if len(packed) < 2 * BLOCK_BYTES else None
        packed += block or b""
        if (at := packed.find(_GZIP)) < 0:
            del packed[: None if block == b"" else -2]
            if not packed:
                return
            continue
        del packed[:at]
        try:
            if b"WARC/".startswith(zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(packed[:4096], 5)):
                return
        except zlib.error:
            pass
        del packed[:1]

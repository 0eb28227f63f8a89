"""How values become ids, text and blobs."""

import hashlib
import json
import threading
from typing import Any

import zstandard

from extractor.messages import from_stored, to_stored

# MongoDB's limit for a document, less room for the other columns. It holds in both stores, so they agree.
MAX_BLOB_BYTES = 15 * 2**20

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=vars, check_circular=False)


class _Codecs(threading.local):
    """To make one takes longer than a small blob does, and no two threads may share one."""

    def __init__(self) -> None:
        self.compressor, self.decompressor = zstandard.ZstdCompressor(5), zstandard.ZstdDecompressor()


_CODECS = _Codecs()


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else part.encode("utf-8", "backslashreplace"))
        hashed.update(b"\0")
    return hashed.hexdigest()[:32]


def to_json(value: object) -> str:
    """Dataclasses become objects."""
    return _ENCODER.encode(value)


def message_column(text: str | None) -> str | None:
    return to_json(to_stored(text)) if text else None


def message_in(column: str | None) -> str | None:
    return from_stored(json.loads(column)) if column else None


def to_blob(value: object) -> bytes:
    return _CODECS.compressor.compress(to_json(value).encode("utf-8", "replace"))


def from_blob(blob: bytes) -> Any:
    return json.loads(_CODECS.decompressor.decompress(blob))

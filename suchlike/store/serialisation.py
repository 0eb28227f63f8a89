"""How values become ids, text and blobs."""

import hashlib
import json
from typing import Any

import zstandard

from extractor.messages import from_stored, to_stored

# MongoDB's limit for a document, less room for the other columns. It holds in both stores, so they agree.
MAX_BLOB_BYTES = 15 * 2**20


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part if isinstance(part, bytes) else part.encode("utf-8", "backslashreplace"))
        hashed.update(b"\0")
    return hashed.hexdigest()[:32]


def to_json(value: object) -> str:
    """Dataclasses become objects."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=vars)


def message_column(text: str | None) -> str | None:
    return to_json(to_stored(text)) if text else None


def message_in(column: str | None) -> str | None:
    return from_stored(json.loads(column)) if column else None


def to_blob(value: object) -> bytes:
    return zstandard.compress(to_json(value).encode("utf-8", "replace"))


def from_blob(blob: bytes) -> Any:
    return json.loads(zstandard.decompress(blob))

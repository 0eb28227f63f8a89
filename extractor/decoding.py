"""Bytes to text, for pages and for the files that users bring."""

import chardet


def decode(body: bytes) -> str:
    """Read `body` in the encoding that its bytes bear out, since declared charsets are often wrong."""
    encoding = chardet.detect(body, max_bytes=len(body) + 1, prefer_superset=True)["encoding"]
    return body.decode(encoding or "utf-8", "replace")

"""Bytes to text, for pages and for the files that users bring."""

import chardet


def decode(body: bytes) -> str:
    """Read `body` in the encoding that its bytes bear out, since declared charsets are often wrong."""
    guess = chardet.detect(
        body, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(body) + 1, prefer_superset=True
    )
    return body.decode(guess["encoding"] or "utf-8", "replace")

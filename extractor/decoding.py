"""The bytes of a page as text."""

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import html_encoding


def decode(body: bytes, content_type: str | None = None) -> str:
    """Read `body` in the encoding that a browser would choose, or as UTF-8 if only that fits its bytes."""
    return bytes_to_str(body, html_encoding(content_type, body), "replace", fallback_encodings=["utf-8"])

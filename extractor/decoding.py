"""Bytes to text, for pages and for the files that users bring."""

from w3lib.encoding import html_to_unicode


def decode(body: bytes, content_type: str | None = None) -> str:
    """Read `body` as a browser would: by its BOM, header or meta tag, and else by a guess."""
    return html_to_unicode(content_type, body)[1]

"""Reading a sitemap, an index of sitemaps, or the robots.txt that names them."""

import html
import re
import zlib
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urljoin

from crawler.urls import host
from extractor.markup import UnreadablePage
from suchlike.engine.collect.targets import MAX_URL_LENGTH, address

# The limits of sitemaps.org.
MAX_BYTES, MAX_ENTRIES = 50 * 2**20, 50_000

# No XML parser sees it, so no entity is expanded or fetched, and a stray & loses nothing.
_LOC = re.compile(r"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[([^\]<]*+)|([^<]*+))")
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex\b")
_NAMED = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.I | re.M)
_LINE = re.compile(r"^https?://\S+", re.M)


@dataclass(frozen=True)
class Sitemap:
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(body: bytes, url: str) -> Sitemap:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_BYTES + 1)
        except zlib.error:
            raise UnreadablePage("damaged sitemap") from None
    if len(body) > MAX_BYTES:
        raise UnreadablePage("too large")
    text = body.decode("utf-16" if body[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    if url.endswith("/robots.txt"):
        return Sitemap([], _usable(_NAMED.findall(text), url))
    # html.unescape alone would take the "&copy" of "?a=1&copy=2".
    found = [
        one[1] or re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), one[2] or "")
        for one in islice(_LOC.finditer(text), MAX_ENTRIES)
    ]
    urls = _usable(found if "<" in text else _LINE.findall(text), url)
    return Sitemap([], urls) if _INDEX.search(text) else Sitemap(urls, [])


def _usable(found: list[str], base: str) -> list[str]:
    urls = (urljoin(base, url) if re.match(r"/\w", url) else url.strip() for url in found[:MAX_ENTRIES])
    return [address(url) for url in urls if len(url) <= MAX_URL_LENGTH and host(url)]

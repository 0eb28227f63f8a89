"""Reading a sitemap, an index of sitemaps, or the robots.txt that names them."""

import html
import re
import zlib
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urljoin

from crawler.urls import host, without_session
from extractor.markup import UnreadablePage
from suchlike.engine.collect.links import MAX_URL_LENGTH, address

# The limits of sitemaps.org.
MAX_BYTES, MAX_ENTRIES = 50 * 2**20, 50_000

# No XML parser sees it, so no entity is expanded or fetched, and a stray & loses nothing.
_LOC = re.compile(r"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[([^\]<]*+)|([^<]*+))")
# An entry of an RSS or Atom feed, and its page.
_ENTRY = re.compile(r"<(?:item|entry)[\s>]")
_LINK = re.compile(
    r"""<link>\s*+(?:<!\[CDATA\[([^\]<]*+)|([^<]*+))|"""
    r"""<link\s(?![^<>]{0,2000}?\brel=["'](?!alternate))[^<>]{0,2000}?\bhref=["']([^"'<>]*+)"""
)
_ROOT = re.compile(r"<((?:\w{1,20}:)?(?:urlset|sitemapindex)|rss|feed|rdf:RDF)\b[^<>]*+(?<!/)>")
_HTML = re.compile(r"<(?:!doctype html|html|body|title|div|h1|p)[\s>]", re.I)
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex\b")
_NAMED = re.compile(r"^[ \t]*sitemap[ \t]*:[ \t]*(\S+)", re.I | re.M)
_LINE = re.compile(r"^https?://\S+", re.M)


@dataclass(frozen=True)
class Sitemap:
    """One that is not `whole` is cut short, passes the limit of entries, or is a web page in its place."""

    pages: list[str]
    sitemaps: list[str]
    whole: bool = True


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
        return Sitemap([], _usable(_NAMED.findall(text), url), not _HTML.search(text))
    if "<" not in text:
        lines = _LINE.findall(text)
        return Sitemap(_usable(lines, url), [], 0 < len(lines) <= MAX_ENTRIES)
    root = _ROOT.search(text)
    if root and not root[1].endswith(("urlset", "sitemapindex")):
        entries = _ENTRY.split(text, MAX_ENTRIES + 1)[1:]
        found = [_text(link) for entry in entries if (link := _LINK.search(entry))]
    else:
        found = list(map(_text, islice(_LOC.finditer(text), MAX_ENTRIES + 1)))
    ends = f"</{root[1]}" in text if root else bool(found) or not _HTML.search(text)
    urls, whole = _usable(found, url), ends and len(found) <= MAX_ENTRIES
    return Sitemap([], urls, whole) if _INDEX.search(text) else Sitemap(urls, [], whole)


def _text(found: re.Match[str]) -> str:
    # html.unescape alone would take the "&copy" of "?a=1&copy=2".
    return found[1] or re.sub(
        r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), found[found.lastindex or 2] or ""
    )


def _usable(found: list[str], base: str) -> list[str]:
    urls = (urljoin(base, url) if re.match(r"/\w", url) else url.strip() for url in found[:MAX_ENTRIES])
    return [without_session(address(url)) for url in urls if len(url) <= MAX_URL_LENGTH and host(url)]

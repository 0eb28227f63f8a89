"""A word-matching search over the example pages, which answers as SearXNG's JSON API does."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from extractor.decoding import decode

# Small, so that the demo has to ask for a second page of results.
PAGE_SIZE = 4
SNIPPET_LENGTH = 120


@dataclass(frozen=True)
class Entry:
    """What the index knows about one address."""

    url: str
    title: str
    text: str


def index_page(url: str, body: bytes) -> Entry:
    """Make the entry for one of the example pages."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(decode(body))
    title, content = (" ".join(node.text(separator=" ").split()) for node in tree.css("title, body"))
    return Entry(url, title, content)


def search(index: Sequence[Entry], query: str, page: int) -> bytes:
    """Return a page, counted from 1, of the entries that hold a word of `query`, most words first."""
    words = set(re.findall(r"\w+", query.casefold()))

    def matches(entry: Entry) -> int:
        text = f"{entry.title} {entry.text}".casefold()
        return sum(word in text for word in words)

    hits = sorted(filter(matches, index), key=matches, reverse=True)
    results = [
        {"url": hit.url, "title": hit.title, "content": hit.text[:SNIPPET_LENGTH], "engine": "example"}
        for hit in hits[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    ]
    answer = {"query": query, "number_of_results": len(hits), "results": results, "unresponsive_engines": []}
    return json.dumps(answer, ensure_ascii=False).encode()

"""Which markup counts as a page, and the limits on parsing it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, product

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

MAX_PAGE_BYTES = 16 * 2**20
# Parsing costs the sum of all tags' depths. This allows some 30,000 levels, in about a second.
MAX_TOTAL_DEPTH = 500_000_000
# The parser copies each unclosed formatting tag into every later paragraph. This many take about 200 MB.
MAX_COPIES = 500_000

_VOID = "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
VOID = frozenset(_VOID.split())
_SELF_ENDING = "p li dd dt option optgroup td th tr tbody thead tfoot a rt rp"
_NEVER_NESTS = "|".join(f"{_VOID} {_SELF_ENDING}".split())
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_NEVER_NESTS})[\s/>])[a-z]", re.I)
_FORMATTING = "b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u"
_STYLED_TAG = re.compile(rf"<(?=[bcefinstu])({_FORMATTING})([\s/][^<>]*+)", re.I)
_ANY_TAG = re.compile(r"<[a-zA-Z][a-zA-Z0-9]*[\s/>]")

# Whether such a tag may start with these two bytes.
_FORMATTING_STARTS = np.zeros((256, 256), np.bool_)
for _name in _FORMATTING.encode().split(b"|"):
    for _pair in product(_name[:1] + _name[:1].upper(), _name[1:2] + _name[1:2].upper() or b" \t\n\f\r/"):
        _FORMATTING_STARTS[_pair] = True


class UnreadablePage(Exception):
    """The page cannot be mined. The message is the cause that summaries count by."""


class BlockedPage(UnreadablePage):
    """A notice stands in the page's place, so asking again later may help."""

    def __init__(self) -> None:
        super().__init__("bot check or maintenance notice")


def check_html(markup: str) -> None:
    """Raise `UnreadablePage` for text that is not a web page."""
    if not markup or markup.isspace():
        raise UnreadablePage("empty")
    if markup.count("\0", 0, 2048) > 8 or not _ANY_TAG.search(markup):
        raise UnreadablePage("not HTML")


def parse(markup: str) -> LexborHTMLParser:
    """The tree that a browser would build, but without formatting that is left open too often."""
    source = markup.encode(errors="ignore")
    tags, formatting = _count_tags(source)
    limit = MAX_COPIES // max(1, tags)
    if formatting > limit and (names := _left_open(markup, limit)):
        # Of tags that are all alike, the parser copies only three.
        source = re.sub(rf"<({'|'.join(names)})[\s/][^<>]*+", r"<\1", markup, flags=re.I).encode(
            errors="ignore"
        )
    if tags**2 > 2 * MAX_TOTAL_DEPTH and sum(_depths(_NESTING_TAG.findall(markup))) > MAX_TOTAL_DEPTH:
        raise UnreadablePage("nested too deeply")
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _count_tags(source: bytes) -> tuple[int, int]:
    """At most how many tags there are, and how many formatting tags with attributes, by their first letters."""
    padded = np.frombuffer(source + b"  ", np.uint8)
    starts = np.flatnonzero(padded == ord("<"))
    return len(starts), int(_FORMATTING_STARTS[padded[starts + 1], padded[starts + 2]].sum())


def _left_open(markup: str, limit: int) -> list[str]:
    """The formatting tags of which more than `limit` different ones are open at once."""
    styles = Counter(name.lower() for name, _ in set(_STYLED_TAG.findall(markup)))
    return [
        name
        for name, count in styles.items()
        if count > limit and max(_depths(re.findall(rf"<(/?){name}[\s/>]", markup, re.I))) > limit
    ]


def _depths(slashes: list[str]) -> Iterator[int]:
    return accumulate(slashes, lambda depth, slash: max(0, depth - 1) if slash else depth + 1, initial=0)

"""Which markup counts as a page, and the limits on parsing it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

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
    tags = markup.count("<")
    if tags**2 > MAX_COPIES and (names := _left_open(markup, MAX_COPIES // tags)):
        # Of tags that are all alike, the parser copies only three.
        markup = re.sub(rf"<({'|'.join(names)})[\s/][^<>]*+", r"<\1", markup, flags=re.I)
    if tags**2 > 2 * MAX_TOTAL_DEPTH and sum(_depths(_NESTING_TAG.findall(markup))) > MAX_TOTAL_DEPTH:
        raise UnreadablePage("nested too deeply")
    # Mutation events only copy a chosen option into its select, and take a fifth of the time.
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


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

"""Which markup counts as a page, and the limits on parsing it."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

MAX_PAGE_BYTES = 16 * 2**20
# Parsing costs the sum of all tags' depths. This allows some 30,000 levels, in about a second.
MAX_TOTAL_DEPTH = 500_000_000

_VOID = "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
VOID = frozenset(_VOID.split())
_SELF_ENDING = "p li dd dt option optgroup td th tr tbody thead tfoot a rt rp"
_NEVER_NESTS = "|".join(f"{_VOID} {_SELF_ENDING}".split())
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_NEVER_NESTS})[\s/>])[a-z]", re.I)
_ANY_TAG = re.compile(r"<[a-zA-Z][a-zA-Z0-9]*[\s/>]")


class UnreadablePage(Exception):
    """The page cannot be mined. The message is the cause that summaries count by."""


def check_html(markup: str) -> None:
    """Raise `UnreadablePage` for text that is not a web page."""
    if not markup or markup.isspace():
        raise UnreadablePage("empty")
    if markup.count("\0", 0, 2048) > 8 or not _ANY_TAG.search(markup):
        raise UnreadablePage("not HTML")


def parse(markup: str) -> LexborHTMLParser:
    """The tree that a browser would build."""
    if markup.count("<") ** 2 > 2 * MAX_TOTAL_DEPTH:
        slashes = _NESTING_TAG.findall(markup)
        depths = accumulate(
            slashes, lambda depth, slash: max(0, depth - 1) if slash else depth + 1, initial=0
        )
        if sum(depths) > MAX_TOTAL_DEPTH:
            raise UnreadablePage("nested too deeply")
    return LexborHTMLParser(markup)

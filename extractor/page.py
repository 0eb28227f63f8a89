"""The page model: the tags of a page in order, each with the text that follows it."""

import html
import re
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser

from extractor.names import fold

Indices = NDArray[np.int64]

MAX_PAGE_BYTES = 16 * 2**20
# Parsing costs the sum of all tags' depths. This allows some 30,000 levels, in about a second.
MAX_TOTAL_DEPTH = 500_000_000

_VOID = "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr"
_SELF_ENDING = "p li dd dt option optgroup td th tr tbody thead tfoot a rt rp"
_NEVER_NESTS = "|".join(f"{_VOID} {_SELF_ENDING}".split())
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_NEVER_NESTS})[\s/>])[a-z]", re.I)
_NOT_SHOWN = ["script", "style", "iframe", "xmp", "noembed", "noframes", "plaintext"]
_ANY_TAG = re.compile(r"<[a-zA-Z][a-zA-Z0-9]*[\s/>]")
_COMMENT = re.compile(r"<!--.*?-->|<[!?][^>]*>", re.S)
_TAG = re.compile(r"<([^ >]+)([^>]*)>")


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
        depths = accumulate(slashes, lambda depth, slash: max(0, depth - 1) if slash else depth + 1, initial=0)
        if sum(depths) > MAX_TOTAL_DEPTH:
            raise UnreadablePage("nested too deeply")
    return LexborHTMLParser(markup)


class Page:
    """A page as parallel lists: `texts[i]` is what stands between tag `i` and tag `i + 1`.

    The tags are those of the parsed tree, so they are balanced even where the source's are not.
    Closing tags are named with their slash: "li", "/li".
    """

    def __init__(self, markup: str) -> None:
        tree = parse(markup)
        tree.strip_tags(_NOT_SHOWN)
        # The serialiser escapes every < and > outside tags, so one split in C does the tokenising.
        pieces = _TAG.split(_COMMENT.sub("", tree.html or ""))
        self.tags: list[str] = pieces[1::3]
        self.attributes: list[str] = pieces[2::3]
        self._text = html.unescape("\0".join(pieces[3::3]))
        self.texts: list[str] = self._text.split("\0")

    @cached_property
    def keys(self) -> list[str]:
        """The folded form of each text."""
        return fold(self._text).split("\0")

    @cached_property
    def symbols(self) -> Indices:
        """The tag sequence, with a number for each tag name."""
        numbers = {tag: number for number, tag in enumerate(dict.fromkeys(self.tags))}
        return np.fromiter(map(numbers.__getitem__, self.tags), np.int64, len(self.tags))

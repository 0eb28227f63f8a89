"""Furniture: the header, footer, navigation and dialogs that a site puts on every page.

A sidebar is none, since it may hold the price and the buy button.
"""

import re

from extractor.stream import Stream

# An element with this share of the tags wraps the page, whatever it is called.
WRAPPER_SHARE = 0.6
# A section's header is at most this many elements deep in it.
MAX_DEPTH = 20
# Cards and boxes have a "header" class too. The page's own has at most this many elements around it.
NEAR_BODY = 4

_TAGS = ("nav", "dialog", "header", "footer")
_ROLE = re.compile(r' role="(?:banner|contentinfo|navigation|dialog)"')
_WORDS = ("navbar", "navigation", "masthead", "topbar", "modal", "popup")
_NAMED = re.compile(rf' (?:id="[^"]*cookie|(?:id|class)="(?:[^"]* )?(?:{"|".join(_WORDS)})[ "])')
_END = re.compile(r' (?:(id)="|class="(?:[^"]* )?)(?:header|footer)[ "]')
_PAGER = re.compile("pagin|pager")
_SECTIONS = ("main", "article", "section", "aside", "form", "li")


def furniture_in(stream: Stream) -> list[int]:
    named = stream.by_attribute(" role=", "cookie", "header", "footer", *_WORDS)
    return [element for element in sorted({*stream.by_tag(*_TAGS), *named}) if is_furniture(stream, element)]


def is_furniture(stream: Stream, element: int) -> bool:
    """A pager is navigation too, but it belongs to its list."""
    tag, attributes = stream.page.tags[element], stream.page.attributes[element]
    if tag in ("nav", "dialog") or _ROLE.search(attributes):
        return not _PAGER.search(stream.names(element))
    if tag in ("header", "footer"):
        return not _is_in_a_section(stream, element)
    if tag != "div" and not (tag in ("ul", "section") and _NAMED.search(attributes)):
        return False
    if end := _END.search(attributes):
        is_outer = bool(end[1]) or stream.tree.depth[element] <= NEAR_BODY + 1
        return is_outer and not _is_in_a_section(stream, element)
    return bool(_NAMED.search(attributes)) and not _PAGER.search(stream.names(element))


def wraps_the_page(stream: Stream, element: int) -> bool:
    return stream.ends[element] - element >= len(stream.ends) * WRAPPER_SHARE


def _is_in_a_section(stream: Stream, element: int) -> bool:
    """The header or footer of a section is not the page's, unless one form or section wraps the page."""
    tags = stream.page.tags
    return any(
        tags[outer] in _SECTIONS and (tags[outer] in ("main", "article") or not wraps_the_page(stream, outer))
        for outer in stream.tree.ancestors(element, MAX_DEPTH)[1:]
    )

"""Furniture: the header, footer, navigation and dialogs that a site puts on every page.

A sidebar is none, since it may hold the price and the buy button.
"""

import re

from extractor.page import Page
from extractor.tree import Tree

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
_PAGER = re.compile(r' (?:class|id|data-test[\w-]*|data-qa|aria-label)="[^"]*(?:pagin|pager)', re.I)
_SECTIONS = ("main", "article", "section", "aside", "form", "li")


def furniture_in(page: Page, tree: Tree) -> list[int]:
    named = page.by_attribute(" role=", "cookie", "header", "footer", *_WORDS)
    tagged = tree.named(_TAGS).nonzero()[0].tolist()
    return [element for element in sorted({*tagged, *named}) if is_furniture(page, tree, element)]


def is_furniture(page: Page, tree: Tree, element: int) -> bool:
    """A pager is navigation too, but it belongs to its list."""
    tag, attributes = page.tags[element], page.attributes_of(element)
    if tag in ("nav", "dialog") or _ROLE.search(attributes):
        return not _PAGER.search(attributes)
    if tag in ("header", "footer"):
        return not _is_in_a_section(page, tree, element)
    if tag != "div" and not (tag in ("ul", "section") and _NAMED.search(attributes)):
        return False
    if end := _END.search(attributes):
        is_outer = bool(end[1]) or tree.depth[element] <= NEAR_BODY + 1
        return is_outer and not _is_in_a_section(page, tree, element)
    return bool(_NAMED.search(attributes)) and not _PAGER.search(attributes)


def wraps_the_page(tree: Tree, element: int) -> bool:
    return bool(tree.end[element] - element >= len(tree.end) * WRAPPER_SHARE)


def _is_in_a_section(page: Page, tree: Tree, element: int) -> bool:
    """The header or footer of a section is not the page's, unless one form or section wraps the page."""
    tags = page.tags
    return any(
        tags[outer] in _SECTIONS and (tags[outer] in ("main", "article") or not wraps_the_page(tree, outer))
        for outer in tree.ancestors(element, MAX_DEPTH)[1:]
    )

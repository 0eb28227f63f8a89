"""What a table's cell shows, without sort keys, footnote marks and the like."""

import re
from typing import NamedTuple

from extractor.names import HAN, tidy
from extractor.page import Page
from extractor.tree import INLINE, Tree

# A cell with more tags is read only so far. It is a part of a page's layout.
MAX_CELL_TAGS = 400

_HIDDEN = re.compile(r'display: ?none|class="[^"]*\b(?:sortkey|sr-only|visually-hidden)\b| hidden=', re.I)
# An exponent or an ordinal's ending, with what it follows.
_RAISED_PART = re.compile(r"(?:\b[kcm]?m|\bmi|\bft)\0[23]$|\d\0(?:st|nd|rd|th|er?|\d+)$")
_BREAK_IN_HAN = re.compile(rf"(?<=[{HAN}])\n(?=[{HAN}])")


class Line(NamedTuple):
    """`positions` are those of its texts. It is `soft` if only a <br> parts it from the line before."""

    text: str
    positions: list[int]
    soft: bool = False


def lines_of(cell: int, page: Page, tree: Tree) -> list[Line]:
    tags, texts, keys = page.tags, page.texts, page.keys
    stop = min(int(tree.end[cell]), cell + MAX_CELL_TAGS)
    if stop == cell + 1:
        return [Line(tidy(texts[cell]), [cell])] if keys[cell] else []
    lines: list[Line] = []
    positions: list[int] = []
    text, soft, at = "", False, cell
    while at < stop:
        tag = tags[at]
        if at > cell and _is_unseen(at, text, page, tree):
            at = max(at, int(tree.end[at]))
        elif tag.lstrip("/") not in INLINE:
            if positions:
                lines.append(Line(tidy(text), positions, soft))
            text, positions, soft = "", [], tag == "br" and (soft or bool(positions))
        text += texts[at]
        if keys[at]:
            positions.append(at)
        at += 1
    return [*lines, Line(tidy(text), positions, soft)] if positions else lines


def joined(lines: list[Line]) -> str:
    if len(lines) == 1:
        return lines[0].text
    return _BREAK_IN_HAN.sub("", "\n".join(line.text for line in lines)).replace("\n", " ")


def _is_unseen(element: int, before: str, page: Page, tree: Tree) -> bool:
    if page.tags[element] == "sup":
        return not _RAISED_PART.search(f"{before[-4:]}\0{page.keys[element]}")
    return bool(page.attributes[element] and _HIDDEN.search(page.attributes[element]))

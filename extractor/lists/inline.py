"""Names that markup splits, made whole."""

import re
from collections.abc import Container

import numpy as np

from extractor.names import fold
from extractor.page import Indices, Page
from extractor.tree import INLINE, Tree

MAX_PIECES = 4
MAX_LENGTH = 60
# Where more than this share of like lines have several pieces, the pieces are fields.
MAX_SPLIT_SHARE = 0.6

READING_MARKS = ("<ruby", "<wbr", "&shy;", "\xad")
_STYLING = INLINE - {"a", "img", "label", "sup", "small", "del", "s", "strike", "time"}
_READING = re.compile(r"<r[tp]\b[^<>]*>[^<]*(?:</r[tp]>)?|</?(?:ruby|rb|wbr)\b[^<>]*>|&shy;|\xad", re.I)
_BADGE = re.compile(
    r'class="[^"]*(?:badge|tag|label|new|hot|count|num|icon|note|only|hid|date)|display: ?none'
)
_WORDS = re.compile(r"\s*(?:[^\W\d]|[-'’&]\w)[^:：,，、|(（\[]*")


def without_readings(markup: str) -> str:
    """The markup without ruby readings and break points, which stand within words."""
    marks = (*READING_MARKS, "<RUBY", "<WBR")
    return _READING.sub("", markup) if any(mark in markup for mark in marks) else markup


def join_pieces(page: Page, tree: Tree, mentions: Indices, anchors: Container[str]) -> bool:
    """Make one text of `Land <b>Rover</b>`, where like lines are single texts or an anchor is split so.

    Only lines like those of the `mentions` are looked at. Says whether any was changed.
    """
    filled, keys = page.filled, page.keys
    breaks = ~tree.named(_STYLING, closing_too=True)
    runs = np.maximum.accumulate(np.where(breaks, np.arange(len(breaks)), 0))
    paths = tree.path[runs]
    filled = filled[np.isin(paths[filled], paths[mentions])]
    starts, first, sizes = np.unique(runs[filled], return_index=True, return_counts=True)
    changes: dict[int, str] = {}
    for path in np.unique(paths[starts[sizes > 1]]):
        alike = paths[starts] == path
        split = alike & (sizes > 1) & (sizes <= MAX_PIECES)
        found = [filled[at : at + n].tolist() for at, n in zip(first[split], sizes[split], strict=True)]
        splits_anchor = any("".join(keys[pieces[0] : pieces[-1] + 1]) in anchors for pieces in found)
        if not splits_anchor and (sizes[alike] > 1).mean() > MAX_SPLIT_SHARE:
            continue
        for start, pieces in zip(starts[split].tolist(), found, strict=True):
            whole = "".join(page.texts[pieces[0] : pieces[-1] + 1])
            bare = any(tree.owner[at] == tree.owner[start] for at in pieces)
            if fold(whole) in anchors or (
                (bare or splits_anchor)
                and len(whole.strip()) <= MAX_LENGTH
                and _is_one(page, pieces, anchors)
            ):
                changes |= dict.fromkeys(range(pieces[0], pieces[-1] + 1), "")
                changes[pieces[0] if splits_anchor and not bare else start] = whole
    page.rewrite(changes)
    return bool(changes)


def _is_one(page: Page, pieces: list[int], anchors: Container[str]) -> bool:
    """Whether no piece is a name by itself, a figure, a label, a remark or a badge."""
    return all(
        _WORDS.fullmatch(page.texts[at])
        and page.keys[at] not in anchors
        and not _BADGE.search(page.attributes[at])
        for at in pieces
    )

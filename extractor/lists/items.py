"""The texts of a page that may be entries of a list: links, and runs of text between links and blocks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extractor.page import Indices, Mask
from extractor.texts import BADGE, COLON, DIGIT, HAN_LETTER, LETTER, SIGN, Texts, is_among
from extractor.tree import INLINE

# In characters that are no spaces. Longer texts are sentences and headlines.
MAX_SIZE = 80
# A line with more than this outside its links and short elements is prose. Only its start may be an entry.
MAX_PLAIN = 70
# Markup splits a name into at most this many texts.
MAX_JOINED = 4
# Where more than this share of like lines are split, their texts are fields.
MAX_SPLIT_SHARE = 0.6

_STYLING = INLINE - {"a", "img", "label", "small", "del", "s", "strike", "time"} | {"ruby", "rb", "rt", "rp"}


class Items(NamedTuple):
    """Item `i` is the texts from `starts[i]` up to `stops[i]`. Those of one `group` make a list."""

    starts: Indices
    stops: Indices
    groups: NDArray[np.uint64]

    def where(self, kept: Mask | Indices) -> "Items":
        return Items(self.starts[kept], self.stops[kept], self.groups[kept])

    def followed_by(self, other: "Items") -> "Items":
        return Items._make(map(np.concatenate, zip(self, other, strict=True)))


def items_of(texts: Texts) -> Items:
    """They are grouped by the path of their block, whatever links and emphasis they stand in."""
    starts, stops = _joined(texts)
    sizes, is_link = texts.size(starts, stops), texts.link[starts] > 0
    opens = firsts(texts.line[starts])
    line = np.cumsum(opens) - 1
    has_links = (np.bincount(line, is_link) > 0)[line]
    is_bare = texts.tree.depth[starts] <= texts.tree.depth[texts.line[starts]]
    is_prose = (np.bincount(line, sizes * (is_bare | (sizes > MAX_SIZE / 2)) * ~is_link) > MAX_PLAIN)[line]
    at = texts.starts[starts] + 1
    first = texts.codes[at + (texts.codes[at] == ord(" "))]
    # A name without a link is set off among linked ones by a bullet or a bar.
    is_remark = is_bare & has_links & ~is_among(first, "•·|｜、") | ~is_link & is_among(first, ".,;:)(（[")
    kept = (sizes <= MAX_SIZE) & np.where(is_prose, opens & ~is_bare, opens | ~is_remark)
    return Items(starts, stops, texts.tree.block_path[starts]).where(kept)


def firsts(values: np.ndarray) -> Mask:
    """Which values differ from the one before."""
    is_first = np.ones(len(values), np.bool_)
    is_first[1:] = values[1:] != values[:-1]
    return is_first


def _joined(texts: Texts) -> tuple[Indices, Indices]:
    """The texts with words, with `Land <b>Rover</b>` as one where like lines are single texts."""
    tree, words = texts.tree, texts.words
    breaks = np.flatnonzero(~tree.named(_STYLING, closing_too=True))
    runs = breaks[breaks.searchsorted(words, "right") - 1]
    edges = np.flatnonzero(is_first := firsts(runs))
    if len(edges) == len(words):
        return words, words + 1
    run, counts = np.cumsum(is_first) - 1, np.diff(edges, append=len(words))
    marks = texts.marks[words]
    is_field = (marks & (DIGIT | COLON | SIGN) > 0) | (texts.classes[tree.owner[words]] & BADGE > 0) & (
        words > runs
    )
    has_bare = np.bincount(run, tree.depth[words] <= tree.depth[runs]) > 0
    path = np.unique(tree.path[runs[edges]], return_inverse=True)[1]
    is_rare = (np.bincount(path, counts > 1) <= MAX_SPLIT_SHARE * np.bincount(path))[path]
    is_one = has_bare & is_rare & (counts <= MAX_JOINED) & (np.bincount(run, is_field) == 0)
    goes_on = ~is_first & (is_one[run] | _is_within_a_word(texts, words))
    opens = np.flatnonzero(~goes_on)
    return words[opens], words[np.append(opens[1:], len(words)) - 1] + 1


def _is_within_a_word(texts: Texts, words: Indices) -> Mask:
    """Whether each text goes on with the word that the one before began, past an initial, a reading or a
    break point.
    """
    before = np.roll(words, 1)
    last, first = texts.starts[before + 1] - 1, texts.starts[words] + 1
    touches = (texts.characters[last] & texts.characters[first] & LETTER > 0) & (
        texts.size(before, words) == texts.size(before, before + 1)
    )
    marks = np.cumsum(texts.tree.named(("wbr", "rt"), closing_too=True))
    is_initial = (
        (texts.size(before, words) == 1)
        & (texts.codes[first] >= ord("a"))
        & (texts.characters[first] & HAN_LETTER == 0)
    )
    is_within: Mask = touches & (is_initial | (marks[words] > marks[before]))
    return is_within

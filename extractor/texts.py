"""What a page shows, as one string with the marks that each of its texts holds."""

import re
from functools import cache, cached_property, lru_cache
from string import digits

import numpy as np
from numpy.typing import NDArray

from extractor.names import HAN, INVISIBLE
from extractor.page import Indices, Mask, Page
from extractor.tree import INLINE, Tree

# What a character, or a text, has of each. `STOP` ends a sentence, and `SIGN` stands between fields.
LETTER, DIGIT, HAN_LETTER, COLON, SIGN, STOP = (1 << bit for bit in range(6))
WORD = LETTER | DIGIT
# What an element's class says of it.
UNSEEN, BADGE, TITLE = (1 << bit for bit in range(3))

_MARKS = {
    LETTER: r"[^\W\d_]",
    DIGIT: r"\d",
    HAN_LETTER: f"[{HAN}]",
    COLON: "[:：]",
    SIGN: r"[,，、|｜/(（\[【•·]",
    STOP: "[。！？!?\r]",
}
_CLASSES = {
    UNSEEN: re.compile(r"\b(?:sortkey|sr-only|visually-hidden)\b"),
    BADGE: re.compile("badge|tag|label|new|hot|count|num|icon|note|only|hid|date"),
    TITLE: re.compile("title|head(?:ing|line)|caption|label|(?<![a-z])(?:tit|hd)(?![a-z])", re.I),
}
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
_NUMBERS = re.compile(r"\d+")
_NEVER_SHOWN = ("head", "svg", "template", "rt", "rp")
# These stand within a word.
_IN_A_WORD = frozenset(["ruby", "rb", "rt", "rp", "wbr"])
# An exponent or an ordinal's ending, with what it follows. Any other raised text is a footnote's mark.
_RAISED_PART = re.compile(r"(?:\b[kcm]?m|\bmi|\bft)\0[23]$|\d\0(?:st|nd|rd|th|er?|\d+)$")
_BREAK_IN_HAN = re.compile(rf"(?<=[{HAN}])\n+(?=[{HAN}])")
MAX_LINK_DEPTH = 4
# It stands between two links that no mark parts, since those are not one name of a sentence.
BETWEEN_LINKS = "\r"


@cache
def _marks() -> NDArray[np.uint8]:
    """Of each character of the basic plane. The last stands for all beyond, and is a letter."""
    plane, marks = np.arange(0xFFFF, dtype="<u4").tobytes().decode("utf-32-le", "replace"), np.zeros(1 << 16)
    for mark, pattern in _MARKS.items():
        for run in re.finditer(f"(?:{pattern})+", plane):
            marks[run.start() : run.end()] += mark
    marks[-1] = LETTER
    return marks.astype(np.uint8)


def is_among(codes: NDArray[np.uint32], characters: str) -> Mask:
    return _table_of(characters).take(codes, mode="clip")


@cache
def _table_of(characters: str) -> Mask:
    table = np.zeros(1 << 16, np.bool_)
    table[list(map(ord, characters))] = True
    return table


@lru_cache(1 << 12)
def _class_code(classes: str) -> int:
    """A hash of the classes without their numbers and, in the lowest bits, what they say."""
    plain = sum(map(ord, _NUMBERS.sub("", classes))) * 7919 + len(classes.split())
    return plain << 3 | sum(mark for mark, words in _CLASSES.items() if words.search(classes))


class Texts:
    """The text at position `p` is `shown[starts[p] + 1 : starts[p + 1]]`.

    The character at `starts[p]` is a line break if tag `p` ends a line, and otherwise a null, as is each
    character that a reader does not see. `words` are the positions of the texts with a letter or digit.
    """

    def __init__(self, page: Page, tree: Tree) -> None:
        self.page, self.tree = page, tree
        codes = np.frombuffer(f"\0{page.joined_texts(slice(None))}\0".encode("utf-32-le", "replace"), "<u4")
        codes = codes[~is_among(codes, INVISIBLE)]
        is_space = is_among(codes, _SPACES)
        self.codes = np.where(is_space, np.uint32(ord(" ")), codes)[
            np.append(True, ~(is_space[1:] & is_space[:-1]))
        ]
        self.starts: Indices = np.flatnonzero(self.codes == 0)
        self.classes = np.zeros(len(tree.end), np.int64)
        tags, classes = page.values("class")
        self.classes[tags] = np.fromiter(map(_class_code, classes), np.int64, len(classes))
        self.ends_line: Mask = ~tree.named(INLINE | _IN_A_WORD, closing_too=True)
        unseen = self._unseen()
        self.codes[self.starts[:-1][self.ends_line]] = ord("\n")
        links = np.flatnonzero(tree.named(("a",))[1:] & tree.named(("/a",))[:-1]) + 1
        self.codes[self.starts[links[self.starts[links] - self.starts[links - 1] <= 2]]] = ord(BETWEEN_LINKS)
        for start, stop in zip(
            self.starts[unseen].tolist(), self.starts[tree.end[unseen]].tolist(), strict=True
        ):
            self.codes[start + 1 : stop] = 0
        self._part_numbers()
        self.shown = self.codes.tobytes().decode("utf-32-le")
        self.characters = _marks().take(self.codes, mode="clip")
        self.marks = np.bitwise_or.reduceat(self.characters, self.starts[:-1])
        self.words: Indices = np.flatnonzero(self.marks & WORD)
        # A Han character says about as much as three letters.
        sizes = (self.codes > ord(" ")) + (self.characters & HAN_LETTER) // 2
        self._sizes = np.concatenate(
            ([0], np.cumsum(np.add.reduceat(sizes, self.starts[:-1], dtype=np.int64)))
        )
        self.line: Indices = np.maximum.accumulate(np.where(self.ends_line, np.arange(len(tree.end)), 0))

    def size(self, starts: Indices, stops: Indices) -> Indices:
        """How many characters these ranges of positions show."""
        sizes: Indices = self._sizes[stops] - self._sizes[starts]
        return sizes

    def between(self, starts: Indices, stops: Indices) -> list[str]:
        """What each of these ranges of positions shows, on one line."""
        cuts = map(slice, (self.starts[starts] + 1).tolist(), self.starts[stops].tolist())
        joined = "\t".join(map(self.shown.__getitem__, cuts)).replace("\0", "").replace(BETWEEN_LINKS, "")
        if "\n" in joined:
            joined = _BREAK_IN_HAN.sub("", joined) if self._has_han else joined
            joined = joined.replace("\n", " ")
        while "  " in joined:
            joined = joined.replace("  ", " ")
        return list(map(str.strip, joined.split("\t"))) if len(starts) else []

    def nearest(self, positions: Indices, wanted: Mask, levels: int) -> Indices:
        """For each text, the nearest wanted element within so many levels around it, or 0."""
        elements = self.tree.owner[positions]
        found = elements * wanted[elements]
        for _ in range(levels - 1):
            elements = self.tree.parent[elements]
            found = np.where(found == 0, elements * wanted[elements], found)
        return found

    @cached_property
    def link(self) -> Indices:
        """For each position with a word, the link or option around it, or 0."""
        link = np.zeros_like(self.line)
        link[self.words] = self.nearest(self.words, self.tree.named(("a", "option")), MAX_LINK_DEPTH)
        return link

    @cached_property
    def _has_han(self) -> bool:
        return bool((self.marks & HAN_LETTER).any())

    def _part_numbers(self) -> None:
        """An exponent, or a new price after a struck one, must not lengthen the number before it."""
        for tags, mark in ((("sup",), "^"), (("/del", "/s", "/strike", "ins"), " ")):
            places = self.starts[:-1][self.tree.named(tags)]
            is_between = is_among(self.codes[places - 1], digits)
            if mark == "^":
                is_between &= is_among(self.codes[places + 1], digits)
            self.codes[places[is_between]] = ord(mark)

    def _unseen(self) -> Indices:
        """A hidden block is a tab or a menu, which a reader can open. A hidden span is a sort key."""
        page, tree = self.page, self.tree
        is_unseen = tree.named(_NEVER_SHOWN) | (self.classes & UNSEEN > 0)
        hidden = page.by_attribute("display:none", "display: none", " hidden=")
        is_unseen[hidden] |= ~self.ends_line[hidden]
        raised = np.flatnonzero(tree.named(("sup",)))
        is_unseen[raised] = True
        for element in raised[tree.end[raised] == raised + 1].tolist():
            start, stop = self.starts[element : element + 2].tolist()
            is_unseen[element] = not _RAISED_PART.search(
                self.codes[max(0, start - 4) : stop].tobytes().decode("utf-32-le")
            )
        elements = np.flatnonzero(is_unseen)
        return elements[elements >= np.maximum.accumulate(np.append(0, tree.end[elements]))[:-1]]

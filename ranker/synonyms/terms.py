"""How titles, queries and terms are written for comparison."""

import re
import unicodedata
from typing import Literal

from rapidfuzz.distance import Postfix, Prefix

from ranker.words import UNSPACED

_LETTER = rf"[^\W_{UNSPACED}]"
# type-c, 3/4, 10.75 and c++ are one word each. A run of Chinese characters is one too.
WORD = re.compile(rf"[{UNSPACED}]+|{_LETTER}+(?:(?:[-.'&]|(?<=\d)/(?=\d)){_LETTER}+)*(?:\+\+|#)?")
_STARTS_UNSPACED = re.compile(f"[{UNSPACED}]")
_SEAM = re.compile(rf"(?<=[{UNSPACED}]) (?![{UNSPACED}])|(?<![{UNSPACED}]) (?=[{UNSPACED}])")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {word: str(number) for number, word in enumerate(_NUMBERS, 1)}
_ENDING = re.compile(r"(?:(?<=[a-z]{2}[sxzh])es?|(?<=[a-z]{3})(?<![sui])s|'s)$")
_CHANGED = re.compile(r"(?<=[a-z]{2})(?:ie|(?<=l)ve)$")
_JOINT = re.compile(r"(?<!\d)[-.'& ]|[-.'& ](?!\d)")

Pair = tuple[str, str]
Relation = Literal["equivalent", "correction", "narrower"]
Direction = Literal["both", "a to b", "b to a"]


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def normal(text: str) -> str:
    """The words in lower case, with one space between them."""
    return " ".join(WORD.findall(plain(text)))


def pair_of(a: str, b: str) -> Pair:
    return (a, b) if a < b else (b, a)


def is_unspaced(text: str) -> bool:
    """Whether it starts in a script that has no spaces between words."""
    return bool(_STARTS_UNSPACED.match(text))


def shown(term: str) -> str:
    """A normal term as people type it: t恤, not t 恤."""
    return _SEAM.sub("", term)


def stem(word: str) -> str:
    """The same for the singular and plural of an English noun."""
    return _CHANGED.sub(lambda end: "y" if end[0] == "ie" else "f", _ENDING.sub("", word))


def with_digits(term: str) -> str:
    return " ".join([_DIGITS.get(word, word) for word in term.split()])


def squeezed(term: str) -> str:
    """Without the spaces and hyphens that people put in or leave out. 1 2 and 1.2 stay apart from 12."""
    return _JOINT.sub("", term)


def bare(term: str) -> str:
    """The same for terms that differ only in spacing and number."""
    *others, last = with_digits(term).split()
    return stem(squeezed(" ".join([*map(stem, others), last])))


def without_common_ends(one: str, other: str) -> Pair:
    start = Prefix.similarity(one, other)
    end = Postfix.similarity(one[start:], other[start:])
    return one[start : len(one) - end], other[start : len(other) - end]

"""Lists between the characters that stand left and right of two anchors alike, as in SEAL.

They find names in attributes, scripts and longer texts, where tags say nothing.
"""

import html
import re
from collections.abc import Iterator
from itertools import islice, pairwise
from os.path import commonprefix

from extractor.lists.entries import MAX_NAME_LENGTH
from extractor.lists.seeded_page import Entries, SeededPage

MAX_CONTEXT = 40
MAX_ANCHORS = 12
MAX_OCCURRENCES = 20
MAX_WRAPPERS = 20

# Digits are ids and ranks, which two neighbours may share by chance. What follows the tag is not there
# after a list's last entry.
_LEFT, _RIGHT = re.compile(r"\D*$"), re.compile(r"[^\d>]*>?")
_IN_ADDRESS = re.compile(r"""(?:[/_=+-]|(?:href|src|class|\bid)=["']?[^"'\s<>]*)$""")


def lists(seeded: SeededPage) -> Iterator[Entries]:
    for left, right in islice(_wrappers(seeded), MAX_WRAPPERS):
        between = re.compile(rf"{re.escape(left)}([^<>\"\n]{{1,{MAX_NAME_LENGTH}}}?)(?={re.escape(right)})")
        yield Entries([html.unescape(text) for text in between.findall(seeded.markup)])


def _occurrences(name: str, markup: str) -> Iterator[int]:
    start = -1
    while (start := markup.find(name, start + 1)) >= 0:
        yield start


def _wrappers(seeded: SeededPage) -> Iterator[tuple[str, str]]:
    markup, seen = seeded.markup, set()
    places = [
        (
            markup[max(0, start - MAX_CONTEXT) : start],
            markup[start + len(name) : start + len(name) + MAX_CONTEXT],
            name,
        )
        for name in seeded.anchors.spellings[:MAX_ANCHORS]
        for start in islice(_occurrences(name, markup), MAX_OCCURRENCES)
    ]
    places.sort(key=lambda place: place[0][::-1])
    for first, second in pairwise(places):
        left = _LEFT.findall(commonprefix([first[0][::-1], second[0][::-1]])[::-1])[0]  # noqa: RUF071
        right = _RIGHT.findall(commonprefix([first[1], second[1]]))[0]  # noqa: RUF071
        whole_text = left.rstrip().endswith(">") and right.lstrip().startswith("<")
        telling = left.strip() and right.strip() and len(left + right) > 3 and not left[-1].isalnum()
        apart = not whole_text and not _IN_ADDRESS.search(left)
        if first[2] != second[2] and telling and apart and (left, right) not in seen:
            seen.add((left, right))
            yield left, right

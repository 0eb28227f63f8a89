"""Lists within a line of text: "Ford, Fiat, Opel and Seat", "湖人、热火、火箭等球队"."""

import re
from collections.abc import Iterator
from itertools import groupby

from extractor.lists.seeded_page import MIN_ENTRIES, Entries, SeededPage
from extractor.names import HAN

MAX_WORDS = 4
MAX_HAN = 12

_DELIMITERS = [
    re.compile(pattern)
    for pattern in (
        "、",
        r",(?!\d{3})",
        "，",
        "[/／]",
        "[|｜]",
        "[;；]",
        " [·•] ",
        r"(?<=[\u3400-\u9fff])\s+",
    )
]
_ASIDE = re.compile(r"[(（\[][^()（）\[\]]{0,40}[)）\]]")
_BREAK = re.compile(r"[。！？：\n]|[.!?:](?:\s|$)")
_CLAUSE = re.compile("[，；;,]")
_LAST_TWO = re.compile(r"(?:^|\s)(?:and|or|&)\s|(?<=..)(?:以及|(?<!共)和|[及与])(?=..)")
_AND_SO_ON = re.compile(r"等.*|\setc\b.*|…+|\.{3}")
_PARTICLES = frozenset(["of", "the", "de", "del", "da", "do", "la", "van", "von", "&"])
_HAN = re.compile(f"[{HAN}]")


def lists(seeded: SeededPage) -> Iterator[Entries]:
    line = seeded.tree.line
    for start in sorted(set(line[seeded.mentions].tolist())):
        text = _line(seeded, start, int(line.searchsorted(start, "right")))
        for sentence in _BREAK.split(_ASIDE.sub("", " ".join(text.split()))):
            for delimiter in _DELIMITERS:
                for clause in _CLAUSE.split(sentence) if delimiter.pattern == "、" else [sentence]:
                    if len(parts := delimiter.split(clause)) >= MIN_ENTRIES - 1:
                        yield from _runs([part.strip() for part in parts], seeded)


def _line(seeded: SeededPage, start: int, stop: int) -> str:
    """A line's text, broken between neighbouring elements that no mark parts: they are not one name."""
    page, parts = seeded.page, []
    last, closed, apart = "", False, False
    for tag, text, key in zip(*(of[start:stop] for of in (page.tags, page.texts, page.keys)), strict=True):
        apart, closed = apart or (closed and tag[0] != "/"), closed or tag[0] == "/"
        if key:
            parts.append("。" * (apart and last.isalnum() and key[0].isalnum()))
            last, closed, apart = key[-1], False, False
        parts.append(text)
    return "".join(parts)


def _runs(parts: list[str], seeded: SeededPage) -> Iterator[Entries]:
    """The first part may end a phrase and the last begin one, so each counts only if it is as short.

    Capitals show that the last is a name throughout.
    """
    parts[-1:] = filter(None, _LAST_TWO.split(_AND_SO_ON.sub("", parts[-1]), maxsplit=1))
    longest = max(map(_length, parts[1:-1]), default=0)
    for end, has in ((0, str.endswith), (-1, str.startswith)):
        fits = _length(parts[end]) <= longest or (end and _is_capitalised(parts[end]))
        if not fits and parts[end] not in seeded.anchors.spellings:
            held = (name for name in seeded.anchors.spellings if has(f" {parts[end]} ", f" {name} "))
            parts[end] = max(held, key=len, default="")
    for short, run in groupby(parts, _is_short):
        if short:
            yield Entries(list(run))


def _is_capitalised(part: str) -> bool:
    words = part.split()
    return bool(words) and words[0][0].isupper() and all(w[0].isupper() or w in _PARTICLES for w in words)


def _length(part: str) -> int:
    return len(part.split()) + len(_HAN.findall(part))


def _is_short(part: str) -> bool:
    return 0 < len(part.split()) <= MAX_WORDS and len(_HAN.findall(part)) <= MAX_HAN

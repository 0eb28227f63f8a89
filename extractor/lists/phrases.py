"""Examples in prose: "X such as a, b and c", "a, b and other X", "a、b、c等X", "X包括a、b、c"."""

import re
from collections.abc import Iterator
from itertools import takewhile

from extractor.lists.kinds import heads
from extractor.names import HAN

# So many characters beside a cue hold the examples, and so many the words for their kind.
REACH, KIND_REACH = 200, 40
MAX_WORDS, MAX_HAN = 4, 10
MIN_EXAMPLES = 2

_OPENS = re.compile(r"\b(?:such as|including|includes?|like|e\.g\.)[ ,:]|包括|例如|比如|[如有]")
_CLOSES = re.compile(r"\b(?:and|or) other |等")
_END = re.compile(r"[\n。！？；;:：，]|[.!?](?:\s|$)|等|\betc\b")
_ASIDE = re.compile(r"[(（\[][^()（）\[\]\n]{0,40}[)）\]]")
_BETWEEN = re.compile(r"、|,? (?:and|or) |,|(?<=[^、]{2})(?:以及|(?<!共)和|[及与])(?=[^、]{2})")
_CAPITALISED = re.compile(r"[A-Z][\w+#.&'’-]*(?: [A-Z\d][\w+#.&'’-]*)*")
_TITLE = re.compile("《([^《》]+)》")
_HAN = re.compile(f"[{HAN}]")


def examples(text: str, kind: str) -> Iterator[tuple[str, list[str]]]:
    """The words that name the kind in each such phrase, and its examples."""
    for cue in _OPENS.finditer(text):
        before = text[max(0, cue.start() - KIND_REACH) : cue.start()].rstrip(" ,，(（").removesuffix("主要")
        if heads(kind, words := _END.split(before)[-1], last=True):
            parts = _parts(_END.split(_ASIDE.sub("", text[cue.end() : cue.end() + REACH].lstrip(":：")))[0])
            if len(names := _names(parts, 0)) >= MIN_EXAMPLES:
                yield " ".join(words.split()[-3:]), names
    for cue in _CLOSES.finditer(text):
        after = _END.split(text[cue.end() : cue.end() + KIND_REACH])[0]
        starts = (
            [after[:size] for size in range(1, MAX_HAN)]
            if cue[0] == "等"
            else [" ".join(after.split()[:size]) for size in range(1, MAX_WORDS)]
        )
        if words := next((start for start in starts if heads(kind, start, last=True)), ""):
            parts = _parts(_END.split(_ASIDE.sub("", text[max(0, cue.start() - REACH) : cue.start()]))[-1])
            if len(names := _names(parts[::-1], -1)[::-1]) >= MIN_EXAMPLES:
                yield words, names


def _parts(clause: str) -> list[str]:
    parts = _TITLE.findall(clause) or _BETWEEN.split(clause)
    return [name for part in parts if (name := " ".join(part.split()).removeprefix("the ").strip('"“”'))]


def _names(parts: list[str], edge: int) -> list[str]:
    """`parts` lead away from the cue. The last may run on into its sentence: only its `edge` counts."""
    if len(parts) < MIN_EXAMPLES:
        return []
    *near, far = parts
    if all(map(_CAPITALISED.fullmatch, near)):
        name = (_CAPITALISED.findall(far) or [""])[edge]
        far = name if (far.endswith(name) if edge else far.startswith(name)) else ""
    elif len(near) < MIN_EXAMPLES:  # without capitals, two short parts are often just a sentence
        return []
    elif _size(far) > max(map(_size, near)):
        far = ""
    return list(takewhile(_is_short, [*near, far]))


def _size(part: str) -> int:
    return len(part.split()) + len(_HAN.findall(part))


def _is_short(part: str) -> bool:
    return 0 < len(part.split()) <= MAX_WORDS and len(_HAN.findall(part)) <= MAX_HAN

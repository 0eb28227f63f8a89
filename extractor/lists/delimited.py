"""Lists within a line of text: "Ford, Fiat, Opel and Seat", "湖人、热火、火箭等球队"."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

import numpy as np

from extractor.lists.mined import MIN_ENTRIES
from extractor.names import HAN
from extractor.page import Mask
from extractor.texts import HAN_LETTER, STOP, Texts, is_among

MAX_WORDS, MAX_HAN = 4, 12
# Delimiters of one list are at most this many characters apart, with an aside in brackets.
MAX_GAP = 50
# So many characters before and after the delimiters hold the first and last names, and what they are called.
REACH = 100
# Where words such as these say what the names are, fewer make a list.
MIN_EXAMPLES = 3

_DELIMITERS = "、,，/／|｜;；·•"
_ASIDE = re.compile(r"\s*[(（\[][^()（）\[\]]{0,40}[)）\]]")
_BREAK = re.compile(r"[。！？\r\n，；;]|[!?](?:\s|$)|(?<=\w{3}|[)\"”]{3})\.(?:\s|$)")
_OPENS = re.compile(r"(.*)(?:\b(?:such as|including|includes?|like|e\.g\.)[ ,:]+|包括|例如|比如|[如有：]|: )")
_CLOSES = re.compile(r",? ?\b(?:and|or) other |等|,? ?\betc\b|…|\.{3}")
_LAST_TWO = re.compile(r"(?:^|\s)(?:and|or|&)\s|(?<=..)(?:以及|(?<!共)和|[及与])(?=..)")
_CUES = ("such as", "包括")
_THREE_EXAMPLES = re.compile(
    rf"(?:{'|'.join(_CUES)})([^,、\n]{{1,40}})[,、]([^,、\n]{{1,40}}?)(?: and | or |和|及)([^\n]{{1,60}})"
)
_PARTICLES = frozenset(["of", "the", "de", "del", "da", "do", "la", "van", "von", "&"])
_COLUMN_GAP, _CODE = re.compile(r"\s{2,}|[\t\n]"), re.compile(r"[=(){}<>$;:|]|^[-#]")
_HAN = re.compile(f"[{HAN}]")


def runs_in(texts: Texts, is_listed: Mask) -> Iterator[tuple[int, list[str], str]]:
    """Each run's position, its names, and the words that introduce it. `is_listed` lines are left out."""
    codes, characters = texts.codes, texts.characters
    is_han = characters & HAN_LETTER > 0
    is_delimiter = is_among(codes, _DELIMITERS)
    is_delimiter[1:-1] |= (codes[1:-1] == ord(" ")) & is_han[:-2] & is_han[2:]
    # Not the comma of a number, nor the slash of an address.
    is_delimiter[:-1] &= (codes[:-1] > ord("/")) | (codes[1:] < ord("/")) | (codes[1:] > ord("9"))
    marks = np.flatnonzero(is_delimiter | (codes == ord("\n")) | (characters & STOP > 0))
    goes_on = (codes[marks[1:]] == codes[marks[:-1]]) & (np.diff(marks) <= MAX_GAP) & is_delimiter[marks[1:]]
    edges = np.flatnonzero(np.diff(goes_on, prepend=False, append=False))
    firsts, lasts = marks[edges[::2]], marks[edges[1::2]]
    positions = texts.starts.searchsorted(firsts, "right") - 1
    kept = ~is_listed[texts.line[positions]]
    for position, first, last in zip(
        *(part[kept].tolist() for part in (positions, firsts, lasts)), strict=True
    ):
        around = (
            texts.shown[max(0, first - REACH) : first],
            texts.shown[first + 1 : last],
            texts.shown[last + 1 : last + REACH],
        )
        before, inner, after = (part.replace("\0", "") for part in around)
        for names, words in _runs(before, _ASIDE.sub("", inner).split(texts.shown[first]), after):
            yield position, names, words


def examples_in(texts: Texts) -> Iterator[tuple[int, list[str], str]]:
    """As `runs_in`, for three names after words that announce examples, which have only one delimiter."""
    for match in _THREE_EXAMPLES.finditer(texts.shown) if any(cue in texts.shown for cue in _CUES) else ():
        around = (texts.shown[max(0, match.start() - REACH) : match.end(1)], match[2], match[3])
        before, second, after = (part.replace("\0", "") for part in around)
        for names, words in _runs(before, [second], after):
            yield int(texts.starts.searchsorted(match.start(), "right")) - 1, names, words


def blocks_in(texts: Texts) -> Iterator[tuple[int, list[str], str]]:
    """As `runs_in`, for names that preformatted text sets in lines or columns."""
    blocks = np.flatnonzero(texts.tree.named(("pre",)))
    first = texts.words.searchsorted(blocks)
    for position in texts.words[
        first[texts.words.searchsorted(texts.tree.end[blocks]) - first == 1]
    ].tolist():
        names = _COLUMN_GAP.split(texts.page.joined_texts(np.array([position])).strip())
        if len(names) >= MIN_ENTRIES and all(_is_short(name) and not _CODE.search(name) for name in names):
            yield position, names, ""


def _runs(before: str, inner: list[str], after: str) -> Iterator[tuple[list[str], str]]:
    parts = [part.strip() for part in inner]
    if len(parts) < MIN_ENTRIES - 2 and not any(
        cue in after or cue in before for cue in ("such as", " other ", "等", "包括", "includ")
    ):
        return
    # The last names may stand before the last delimiter, and the sentence go on after it.
    runs = [(is_short, list(run)) for is_short, run in groupby(parts, _is_short)]
    for number, (is_short, names) in enumerate(runs):
        if is_short:
            lead = before if number == 0 else runs[number - 1][1][-1]
            tail = after if number == len(runs) - 1 else runs[number + 1][1][0]
            if end := next(
                (at for at, name in enumerate(names) if at and name.startswith(("and ", "or "))), 0
            ):
                names, tail = names[:end], names[end]
            if _are_alike(names):
                (first, opening), (last, closing) = _first(lead, names), _last(tail, names)
                whole = list(filter(None, [first, *names, *last]))
                if len(whole) >= (MIN_EXAMPLES if closing or opening else MIN_ENTRIES):
                    yield whole, closing or opening


def _first(lead: str, names: list[str]) -> tuple[str, str]:
    """The name that ends these words, and those before it that say what the names are."""
    lead = _BREAK.split(_ASIDE.sub("", lead))[-1].strip()
    cue = _OPENS.match(lead)
    words, lead = (
        (cue[1].strip(" :：,").removesuffix("主要"), lead[cue.end() :].strip()) if cue else ("", lead)
    )
    return _edge(lead.rpartition(", ")[2].split()[::-1], names, -1), " ".join(words.split()[-8:])


def _last(tail: str, names: list[str]) -> tuple[list[str], str]:
    """The one or two names that these words start with, and those after them that say what they are."""
    tail, *rest = _CLOSES.split(_BREAK.split(_ASIDE.sub("", tail))[0], maxsplit=1)
    parts = _LAST_TWO.split(tail.partition(", ")[0].strip(" ."), maxsplit=1)
    found = [_edge(part.split(), names, 1) for part in parts]
    is_whole = found[0] == parts[0].strip()
    # Where those words end is not known.
    words = " ".join("".join(rest).split()[:3])[: MAX_HAN * 3]
    return found if is_whole else found[:1], words and f"{words}…"


def _edge(words: list[str], names: list[str], step: int) -> str:
    """The name at one end of a run, from the words that lead away from the run.

    It counts only if it is as short as the others, or capitals show how far it goes.
    """
    if all(map(_is_capitalised, names)):
        words = list(takewhile(lambda word: not word[0].islower() or word in _PARTICLES, words))
        while words and words[-1] in _PARTICLES:
            words.pop()
        return " ".join(words[::step]) if len(words) <= MAX_WORDS else ""
    name = " ".join(words[::step])
    return name if _length(name) <= max(map(_length, names)) + (step > 0 and not name.isascii()) else ""


def _are_alike(names: list[str]) -> bool:
    """The clauses of a sentence are not."""
    return 4 * sum(name[0].islower() and name.count(" ") > 1 for name in names) <= len(names) and not any(
        ". " in name[3:] or "=" in name for name in names
    )


def _is_capitalised(part: str) -> bool:
    return part[0].isupper() and all(not word[0].islower() or word in _PARTICLES for word in part.split())


def _length(part: str) -> int:
    return len(part.split()) + len(_HAN.findall(part))


def _is_short(part: str) -> bool:
    return 0 < len(part.split()) <= MAX_WORDS and (part.isascii() or len(_HAN.findall(part)) <= MAX_HAN)

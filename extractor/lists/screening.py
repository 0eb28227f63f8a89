"""A quick look at a page's source, for whether it can have a list with enough anchors."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape, unescape

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from extractor.lists.anchors import MIN_TRUSTED, Anchors
from extractor.names import fold

# This many bytes on either side of a name show how it stands.
REACH = 120
MAX_TAG_BYTES = 2000
# A full table of transitions searches fastest, and takes up to a kilobyte for each byte of the needles.
MAX_TABLE_BYTES = 20_000
# Shorter trusted names, such as C and Go, are on every page.
MIN_TRUSTED_BYTES = 3

_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_WORD = re.compile("[a-z0-9]+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f\s]+")
_LETTERS = frozenset(range(ord("a"), ord("z") + 1))
_UP_TO_A_BOUND = re.compile(rb'[^<>"]*')
_CODE = re.compile(r"[={}]|\);|://")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_BEFORE, _AFTER = ("and", "or", "和", "及", "与"), ("and", "or", "和", "及", "与", "等")
# In running text a name has a word after it, and as a key of an object a colon. Neither is an entry.
_RUNS_ON = re.compile(rb'(?<=[a-z0-9])(?: ?(?!and|or)[a-z]|":)')
_AFTER_A_WORD = re.compile(rb"(?<=[a-z]{2} )(?<!and )(?<!or )[a-z]")
# Ruby readings and break points stand within words.
_READING_MARKS = (b"<ruby", b"<wbr", b"&shy;", "\xad".encode())
_READING = re.compile(rb"<r[tp]\b[^<>]*>[^<]*(?:</r[tp]>)?|</?(?:ruby|rb|wbr)\b[^<>]*>|&shy;|\xc2\xad")

Match = tuple[int, int, int]


class Screen:
    """Passes a page that has enough seeds anywhere, or on which enough trusted names stand as entries do."""

    def __init__(self, anchors: Anchors) -> None:
        self._anchors, self._seeds = anchors, defaultdict[bytes, set[str]](set)
        for seed, names in anchors.spellings.items():
            for needle in _needles(spelling for name in names for spelling in _every_spelling(name)):
                self._seeds[needle].add(seed)
        self._seed_needles = [*_READING_MARKS, *sorted(self._seeds)]
        self._seed_finder = _finder(self._seed_needles)
        known = [*anchors.trusted, *anchors.spellings] if anchors.trusted else []
        telling = [name for name in known if len(fold(name).encode()) >= MIN_TRUSTED_BYTES]
        self._keys = AhoCorasick(sorted(set(map(fold, telling))))
        self._trusted_finder = (
            _finder(_needles(form for name in telling for form in (name, escape(name, quote=False))))
            if telling
            else None
        )

    def passes(self, markup: str) -> bool:
        body = markup.encode(errors="replace").lower()
        matches = self._seed_finder.find_matches_as_indexes(body)
        if matches and min(matches)[0] < len(_READING_MARKS):
            matches = self._seed_finder.find_matches_as_indexes(body := _READING.sub(b"", body))
        needles = {self._seed_needles[match[0]] for match in matches if _is_a_word(body, match)}
        seeds = set[str]().union(
            *(
                own
                for needle, own in self._seeds.items()
                if any(needle in one and _holds(one, needle) for one in needles)
            )
        )
        return (
            len(seeds) >= self._anchors.least
            or not seeds.isdisjoint(self._anchors.alone)
            or self._has_trusted(body)
        )

    def _has_trusted(self, body: bytes) -> bool:
        matches = [
            match
            for match in (self._trusted_finder.find_matches_as_indexes(body) if self._trusted_finder else ())
            if not (_RUNS_ON.match(body, match[2]) or _AFTER_A_WORD.match(body, match[1]))
            and not _is_markup(body, match[1])
            and _is_a_word(body, match)
        ]
        # The entries of one list are all quoted, or none is.
        entries: dict[bool, set[int]] = {False: set(), True: set()}
        for text, opening, closing in _texts_around(matches, body):
            (alike := entries[is_quoted := opening[-1:] == closing == b'"']).update(
                self._entries(text, is_quoted) if opening != b'="' else ()
            )
            if len(alike) >= MIN_TRUSTED:
                return True
        return False

    def _entries(self, text: str, is_quoted: bool) -> Iterator[int]:
        key = fold(text)
        is_shown = not is_quoted and not _CODE.search(key)
        for number, start, stop in self._keys.find_matches_as_indexes(key, overlapping=True):
            name, left, right = key[start:stop], key[:start], key[stop:]
            starts = len(left) < 2 or _parts(left[-1], name[0]) or left.endswith(_BEFORE)
            ends = not right or _parts(right[0], name[-1]) or right.startswith(_AFTER)
            is_spaced = not name.isascii() and name in text.split()
            if (is_shown and ((starts and ends) or is_spaced)) or not (left or right):
                yield number


def _needles(spellings: Iterable[str]) -> list[bytes]:
    return sorted({spelling.encode().lower() for spelling in spellings if spelling.strip()})


def _finder(needles: list[bytes]) -> BytesAhoCorasick:
    """Only a leftmost search uses the library's vector instructions."""
    table = Implementation.DFA if sum(map(len, needles)) <= MAX_TABLE_BYTES else None
    return BytesAhoCorasick(needles, MatchKind.LeftmostLongest, table)


def _is_a_word(body: bytes, match: Match) -> bool:
    _, start, stop = match
    goes_back = start and body[start - 1] in _LETTERS and body[start] in _LETTERS
    return not (goes_back or (stop < len(body) and body[stop] in _LETTERS and body[stop - 1] in _LETTERS))


def _holds(longer: bytes, needle: bytes) -> bool:
    """As a word: "javascript" does not hold "java"."""
    return any(_is_a_word(longer, (0, *match.span())) for match in re.finditer(re.escape(needle), longer))


def _is_markup(body: bytes, at: int) -> bool:
    """Whether this place is in a tag or a comment, and starts no string of a script."""
    least = max(0, at - MAX_TAG_BYTES)
    return body[at - 1 : at] != b'"' and body.rfind(b"<", least, at) > body.rfind(b">", least, at)


def _parts(neighbour: str, edge: str) -> bool:
    """Whether a name may end at this neighbouring character: it is no letter, or one of another script."""
    return not neighbour.isalpha() or (neighbour < "\u3000") != (edge < "\u3000")


def _texts_around(matches: list[Match], body: bytes) -> Iterator[tuple[str, bytes, bytes]]:
    """The distinct texts and quoted strings that hold a match, with what opens and closes them."""
    seen = set()
    for _, start, stop in matches:
        least = max(0, start - REACH)
        first = 1 + max(least - 1, *(body.rfind(bound, least, start) for bound in (b">", b'"', b"<")))
        rest = _UP_TO_A_BOUND.match(body, stop, stop + REACH)
        last = rest.end() if rest else stop
        if (found := (body[first:last], body[max(0, first - 2) : first], body[last : last + 1])) not in seen:
            seen.add(found)
            text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[0].decode(errors="ignore"))
            yield unescape(text).encode(errors="ignore").decode(), found[1], found[2]


def _every_spelling(name: str) -> Iterator[str]:
    """A telling part of the name, in each case, width, spacing and escaping in which it may stand."""
    plain = " ".join(map(fold, name.split()))
    if words := _WORD.findall(plain) if plain.isascii() else None:
        part = max(words, key=len)
        yield from (part, fold(plain), "".join(words))
    else:
        part = max(_BEYOND_ASCII.findall(plain) or [plain], key=len)
        if len(part) < 2:
            part = max(plain.split(), key=len)
            yield max(_WORD.findall(part), key=len, default="")
        yield name
    typed = re.findall(re.escape(part), name, re.I)
    for cased in {part, part.upper(), part.title(), *typed}:
        yield cased.translate(_WIDE)
        if not words:
            yield from (
                space.join(cased) for space in ("", " ", "  ", "\u3000", "\xa0", "&nbsp;", "&nbsp;" * 2)
            )
            yield from (escape(cased), json.dumps(cased)[1:-1])
        yield from ("".join(form.format(ord(c)) for c in cased) for form in ("&#{};", "&#x{:x};"))

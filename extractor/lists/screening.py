"""A quick look at a page's source, for whether names stand in it as the entries of a list do."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape, unescape

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, Implementation, MatchKind

from extractor.lists.inline import READING_MARKS, without_readings
from extractor.names import fold

# This many bytes on either side of a name show how it stands.
REACH = 120
# A full table of transitions searches fastest, and takes up to a kilobyte for each byte of the needles.
MAX_TABLE_BYTES = 20_000

_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_WORD = re.compile("[a-z0-9]+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f\s]+")
_LETTERS = frozenset(range(ord("a"), ord("z") + 1))
_UP_TO_A_BOUND = re.compile(rb'[^<>"]*')
_CODE = re.compile(r"[={}]|\);|://")
_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_BEFORE, _AFTER = ("and", "or", "和", "及", "与"), ("and", "or", "和", "及", "与", "等")
_IN_ADDRESS = tuple("/_-=.+")
# In running text a name has a word after it, and as a key of an object a colon. Neither is an entry.
_RUNS_ON = re.compile(rb'(?<=[a-z0-9])(?: ?(?!and|or)[a-z]|":)')
_AFTER_A_WORD = re.compile(rb"(?<=[a-z]{2} )(?<!and )(?<!or )[a-z]")


class Screen:
    """Passes a page on which `least` of the `names` are entries, or two of them stand alike.

    Names stand alike if they start texts, end texts, or have the same characters around them. That counts
    only where `least` is 1. `keys` gives, for each folded name, the name of which it is a spelling.
    """

    def __init__(self, names: Iterable[str], keys: dict[str, str], least: int) -> None:
        spell = _every_spelling if least == 1 else _usual_spellings
        needles = {needle.encode().lower() for name in names for needle in spell(name) if needle.strip()}
        marks = [mark.encode() for mark in READING_MARKS]
        ordered = [*marks, *sorted(needles.difference(marks))]
        table = Implementation.DFA if sum(map(len, ordered)) <= MAX_TABLE_BYTES else None
        # Only a leftmost search uses the library's vector instructions.
        self._needles = BytesAhoCorasick(ordered, MatchKind.LeftmostLongest, table)
        self._keys, self._owners, self._least = list(keys), list(keys.values()), least
        self._finder = AhoCorasick(self._keys)
        self._pair = min(2, len(set(self._owners)))

    def passes(self, markup: str) -> bool:
        body = markup.encode(errors="replace").lower()
        matches = self._needles.find_matches_as_indexes(body)
        if matches and min(matches)[0] < len(READING_MARKS):
            body = without_readings(markup).encode(errors="replace").lower()
            matches = self._needles.find_matches_as_indexes(body)
        if self._least > 1:
            matches = [
                match
                for match in matches
                if not (_RUNS_ON.match(body, match[2]) or _AFTER_A_WORD.match(body, match[1]))
            ]
        standing: defaultdict[tuple[str, bool], set[str]] = defaultdict(set)
        for text, opening, closing in _texts_around(matches, body):
            # The entries of one list are all quoted, or none is.
            is_quoted = self._least > 1 and opening[-1:] == closing == b'"'
            for owner, stand in self._stands(text, opening, closing):
                (alike := standing[stand, is_quoted]).add(owner)
                if (stand == "entry" and len(alike) >= self._least) or (
                    self._least == 1 and len(alike) >= self._pair
                ):
                    return True
        return False

    def _stands(self, text: str, opening: bytes, closing: bytes) -> Iterator[tuple[str, str]]:
        """Each name in a text, with the ways in which it stands there."""
        key = fold(text)
        in_attribute = opening == b'="'
        shown = not in_attribute and not _CODE.search(key) and not (opening[-1:] == closing == b'"')
        found = self._finder.find_matches_as_indexes(key, overlapping=True)
        if not found and shown and key and self._least == 1:
            # Tags may split a name.
            parts = (n for n, name in enumerate(self._keys) if name.startswith(key) or name.endswith(key))
            yield from ((self._owners[number], "part") for number in parts)
        for number, start, stop in found:
            owner, name, left, right = self._owners[number], key[start:stop], key[:start], key[stop:]
            starts = len(left) < 2 or _parts(left[-1], name[0]) or left.endswith(_BEFORE)
            ends = not right or _parts(right[0], name[-1]) or right.startswith(_AFTER)
            spaced = not name.isascii() and name in text.split()
            if (shown and ((starts and ends) or spaced)) or not (left or right or in_attribute):
                yield owner, "entry"
            elif shown and not (left and right):
                yield owner, "part"
            elif not left.endswith(_IN_ADDRESS):
                yield owner, f"{left[-2:]}\0{right[:1]}"


def _parts(neighbour: str, edge: str) -> bool:
    """Whether a name may end at this neighbouring character: it is no letter, or one of another script."""
    return not neighbour.isalpha() or (neighbour < "\u3000") != (edge < "\u3000")


def _texts_around(matches: list[tuple[int, int, int]], body: bytes) -> Iterator[tuple[str, bytes, bytes]]:
    """The distinct texts and quoted strings that hold a match as a word, with what opens and closes them."""
    seen, size = set(), len(body)
    for _, start, stop in matches:
        if (start and body[start - 1] in _LETTERS and body[start] in _LETTERS) or (
            stop < size and body[stop] in _LETTERS and body[stop - 1] in _LETTERS
        ):
            continue
        least = max(0, start - REACH)
        first = 1 + max(least - 1, *(body.rfind(bound, least, start) for bound in (b">", b'"', b"<")))
        rest = _UP_TO_A_BOUND.match(body, stop, stop + REACH)
        last = rest.end() if rest else stop
        if (found := (body[first:last], body[max(0, first - 2) : first], body[last : last + 1])) not in seen:
            seen.add(found)
            text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), found[0].decode(errors="ignore"))
            yield unescape(text).encode(errors="ignore").decode(), found[1], found[2]


def _usual_spellings(name: str) -> Iterator[str]:
    yield from (name, escape(name, quote=False))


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

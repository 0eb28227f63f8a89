"""The names by which lists are found, and a quick test of whether a page holds any."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from html import escape

import numpy as np
from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

from extractor.names import fold, in_both_scripts

# A list that holds no seed must hold this many trusted names, and they must be this share of it.
MIN_TRUSTED = 3
MIN_TRUSTED_SHARE = 0.05
# Shorter trusted names, such as C and Go, are on every page, and would have all its text looked at.
MIN_TRUSTED_BYTES = 3
# A name's long form adds at most this much: six Han characters, or a few words.
MAX_ADDED_BYTES = 18

_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_WORDS_ONLY = bytes(
    ord(char.lower() if char.isalnum() and char.isascii() else " ") for char in map(chr, range(256))
)
_WORD = re.compile("[a-z0-9]+")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f\s]+")


class Anchors:
    """`seeds` and `keys` are folded, and `keys` has the trusted names too. `spellings` are as written.

    A page is worth parsing for a seed or, once there are trusted names, for several of those.
    """

    def __init__(self, seeds: list[str], trusted: Sequence[str] = ()) -> None:
        written = {name: fold(seed) for seed in seeds for name in in_both_scripts(seed)}
        self.seeds = {fold(name): seed for name, seed in written.items()}
        telling = (name for name in trusted if len(fold(name).encode()) >= MIN_TRUSTED_BYTES)
        self.spellings = list(dict.fromkeys([*written, *telling]))
        self.keys = set(map(fold, self.spellings))
        self._seed_keys = tuple(self.seeds)
        self._first_round = not trusted

    @cached_property
    def finder(self) -> AhoCorasick:
        """Finds the keys in folded text."""
        return AhoCorasick(sorted(self.keys))

    def suffice(self, keys: set[str]) -> bool:
        """Whether a list of these folded names is one to keep."""
        enough = len(keys & self.keys) >= max(MIN_TRUSTED, MIN_TRUSTED_SHARE * len(keys))
        return enough or not keys.isdisjoint(self.seeds) or self.lengthen_seeds(keys)

    def lengthened(self, key: str) -> str | None:
        """The seed to which this folded name only adds a start or an end, as 洛杉矶湖人 and 湖人队 do."""
        if key.startswith(self._seed_keys) or key.endswith(self._seed_keys):
            seed = next(seed for seed in self._seed_keys if key.startswith(seed) or key.endswith(seed))
            if 0 < len(key.encode()) - len(seed.encode()) <= MAX_ADDED_BYTES and key.isalnum():
                return self.seeds[seed]
        return None

    def lengthen_seeds(self, keys: Iterable[str]) -> bool:
        """Whether these are the long forms of several seeds, or of the only one."""
        return len(set(map(self.lengthened, keys)) - {None}) >= min(2, len(set(self.seeds.values())))

    def may_be_in(self, markup: str) -> bool:
        body = markup.encode(errors="replace")
        whole: set[int] = set()
        anywhere: set[int] = set()
        for (owners, finder), words_only in zip(self._needles, (True, False), strict=True):
            text = body.translate(_WORDS_ONLY) if owners and words_only else body
            if owners and (matches := finder.find_matches_as_indexes(text, overlapping=True)):
                needles, starts, stops = np.array(matches).T
                # In UTF-8, a Han character is three bytes, of which the first is E4 to E9.
                beside = np.frombuffer(body, np.uint8).take([starts - 3, stops], mode="clip")
                in_a_word = ((beside >= 0xE4) & (beside <= 0xE9)).any(axis=0) & (not words_only)
                whole.update(map(owners.__getitem__, set(needles[~in_a_word].tolist())))
                anywhere.update(map(owners.__getitem__, set(needles.tolist())))
        return bool(whole) or len(anywhere) > 1 if self._first_round else len(whole) >= MIN_TRUSTED

    @cached_property
    def _needles(self) -> list[tuple[list[int], BytesAhoCorasick]]:
        """Needles for the page's ASCII words, and for its bytes, each with the number of its name."""
        spell = _every_spelling if self._first_round else _usual_spellings
        needles = {
            needle: number
            for number, name in enumerate(self.spellings)
            for needle in spell(name)
            if needle.strip()
        }
        kinds = (
            {n: i for n, i in needles.items() if n.startswith(" ") == spaced} for spaced in (True, False)
        )
        return [(list(kind.values()), BytesAhoCorasick([n.encode() for n in kind])) for kind in kinds]


def _as_words(text: str) -> str:
    return f" {text.encode().translate(_WORDS_ONLY).decode().strip()} "


def _usual_spellings(name: str) -> Iterator[str]:
    yield _as_words(name) if name.isascii() else name


def _every_spelling(name: str) -> Iterator[str]:
    """A telling part of the name, in each case, width, spacing and escaping in which it may stand."""
    plain = " ".join(map(fold, name.split()))
    if words := _WORD.findall(plain) if plain.isascii() else None:
        part = max(words, key=len)
        yield from map(_as_words, (part, fold(plain), "".join(words)))
    else:
        part = max(_BEYOND_ASCII.findall(plain) or [plain], key=len)
        if len(part) < 2:
            part = max(plain.split(), key=len)
            yield _as_words(max(_WORD.findall(part), key=len, default=""))
        yield name
    typed = re.findall(re.escape(part), name, re.I)
    for cased in {part, part.upper(), part.title(), *typed}:
        yield cased.translate(_WIDE)
        if not words:
            yield from (
                space.join(cased) for space in ("", " ", "  ", "\u3000", "\xa0", "&nbsp;", "&nbsp;" * 2)
            )
            yield from (escape(cased), _as_words(json.dumps(cased)))
        yield from (_as_words("".join(form.format(ord(c)) for c in cased)) for form in ("&#{};", "&#x{:x};"))

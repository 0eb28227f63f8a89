"""Finding any of many phrases in a text, in one pass."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from extractor.names import has_han, in_both_scripts, tidy

Meaning = TypeVar("Meaning")
# The letters of the scripts that write spaces between words.
_LETTERS = frozenset(filter(str.isalpha, map(chr, range(0x2E80))))


def lowered(text: str) -> str:
    """Lower case and plain punctuation, with every character where it was."""
    return text.replace("İ", "i").lower().replace("：", ":").replace("’", "'")


class Hit(NamedTuple):
    start: int
    stop: int
    key: str


class Phrases(Generic[Meaning]):
    """Whole words in any case. Chinese matches in both scripts, and when spaced out (作 者)."""

    def __init__(self, phrases: Iterable[tuple[str, Meaning]]) -> None:
        self.meanings: dict[str, list[Meaning]] = {}
        for phrase, meaning in phrases:
            for key in in_both_scripts(lowered(tidy(phrase)).rstrip(": ")):
                for spelling in filter(None, {key, " ".join(key) if has_han(key) or key == "isbn" else key}):
                    self.meanings.setdefault(spelling, []).append(meaning)
        self._keys = sorted(self.meanings)
        self._automaton = AhoCorasick(
            self._keys, MatchKind.LeftmostLongest, implementation=Implementation.DFA
        )

    def find(self, lower: str) -> Iterator[Hit]:
        for number, start, stop in self._automaton.find_matches_as_indexes(lower):
            starts_within = start and lower[start - 1] in _LETTERS and lower[start] in _LETTERS
            if not (starts_within or (lower[stop : stop + 1] in _LETTERS and lower[stop - 1] in _LETTERS)):
                yield Hit(start, stop, self._keys[number])


def plain_phrases(text: str) -> Phrases[None]:
    """Phrases written with commas between them."""
    return Phrases((phrase, None) for phrase in text.split(","))

"""The names by which lists are found, and a quick test of whether a page holds any."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ahocorasick_rs import AhoCorasick

from extractor.lists.screening import Screen
from extractor.names import fold, in_both_scripts

# A list that holds no seed must hold this many trusted names, and they must be this share of it.
MIN_TRUSTED = 3
MIN_TRUSTED_SHARE = 0.05
# Shorter trusted names, such as C and Go, are on every page, and would have all its text looked at.
MIN_TRUSTED_BYTES = 3
# A name's long form adds at most this much: six Han characters, or a few words.
MAX_ADDED_BYTES = 18


class Anchors:
    """`seeds` and `keys` are folded, and `keys` has the trusted names too. `spellings` are as written.

    A page is worth parsing for a seed or, once there are trusted names, for several of those. If it gave
    nothing in a round with the first `tried` of them, it must also have one of the others.
    """

    def __init__(self, seeds: list[str], trusted: Sequence[str] = (), tried: int = 0) -> None:
        written = {name: fold(seed) for seed in seeds for name in in_both_scripts(seed)}
        self.seeds = {fold(name): seed for name, seed in written.items()}
        telling = (name for name in trusted if len(fold(name).encode()) >= MIN_TRUSTED_BYTES)
        self.spellings = list(dict.fromkeys([*written, *telling]))
        self.keys = set(map(fold, self.spellings))
        self._seed_keys = tuple(self.seeds)
        self._first_round = not trusted
        self._untried = set(trusted[tried:]).intersection(self.spellings) if tried else None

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
        if self._untried is not None and not (self._untried and self._untried_screen.passes(markup)):
            return False
        return self._screen.passes(markup)

    @cached_property
    def _untried_screen(self) -> Screen:
        names = sorted(self._untried or ())
        return Screen(names, {key: key for key in map(fold, names)}, 1)

    @cached_property
    def _screen(self) -> Screen:
        keys = {key: self.seeds.get(key, key) for key in sorted(self.keys)}
        return Screen(self.spellings, keys, 1 if self._first_round else MIN_TRUSTED)

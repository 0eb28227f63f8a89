"""The seed filter: the names by which lists are found, and how many of them a list must hold."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from ahocorasick_rs import AhoCorasick

from extractor.lists.entries import all_forms, forms, linked_forms
from extractor.lists.mined import MinedList
from extractor.names import keys_of

# A list with too few seeds must hold this many trusted names, and they must be this share of it.
MIN_TRUSTED = 3
MIN_TRUSTED_SHARE = 0.05


def keys_in(mined: MinedList) -> set[str]:
    """Nearly all the keys for which `Anchors.hits` finds an entry."""
    keys = keys_of(mined.texts)
    found = all_forms(mined.texts)
    found.update(keys, linked_forms(keys, mined.links).values() if mined.links else ())
    found.discard("")
    return found


class Anchors:
    """`seeds` gives each seed's spellings, and `trusted` names were accepted in an earlier round.

    A list must hold two seeds, unless there is only one, or it is one of those that stand `alone`.
    """

    def __init__(
        self, seeds: Mapping[str, Sequence[str]], trusted: Sequence[str] = (), alone: Collection[str] = ()
    ) -> None:
        self.spellings, self.trusted, self.alone = seeds, trusted, alone
        self.seeds = {key: seed for seed, names in seeds.items() for key in keys_of(names) if key}
        self.keys = {
            key: name for key, name in zip(keys_of(trusted), trusted, strict=True) if key
        } | self.seeds
        self.least = min(2, len(set(self.seeds.values())))

    @cached_property
    def _finder(self) -> AhoCorasick:
        return AhoCorasick(sorted(self.keys))

    @property
    def are_figures(self) -> bool:
        """Whether a seed is a number, such as an HTTP status."""
        return any(key[0].isdigit() and sum(map(str.isalpha, key)) < len(key) / 2 for key in self.seeds)

    def admit(self, mined: MinedList) -> bool:
        return self.suffice(self.hits(mined).values(), 0)

    def suffice(self, keys: Iterable[str], size: int) -> bool:
        """Whether a list of this size is one to keep for these of its keys."""
        held = self.keys.keys() & keys
        seeds = {self.seeds[key] for key in held if key in self.seeds}
        return (
            len(seeds) >= self.least
            or not seeds.isdisjoint(self.alone)
            or len(held) >= max(MIN_TRUSTED, MIN_TRUSTED_SHARE * size)
        )

    def hits(self, mined: MinedList) -> dict[int, str]:
        """The entries that may name an anchor, by their text or else by their link, each with its key."""
        keys, hits = keys_of(mined.texts), {}
        for number in self._holding(keys):
            own = [keys[number]] if keys[number] in self.keys else keys_of(forms(mined.texts[number]))
            if key := next((key for key in own if key in self.keys), ""):
                hits[number] = key
        linked = {number: key for number, key in linked_forms(keys, mined.links).items() if key in self.keys}
        return dict(sorted((linked | hits).items()))

    def _holding(self, keys: list[str]) -> Iterator[int]:
        joined, at, number = "\0".join(keys), -1, 0
        for _, start, _ in self._finder.find_matches_as_indexes(joined):
            if (passed := joined.count("\0", max(0, at), start)) or at < 0:
                yield (number := number + passed)
            at = start

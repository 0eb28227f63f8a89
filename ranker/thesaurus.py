"""Names that stand for each other. Only those given together do: a = b and b = c do not make a = c."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, islice, product
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from extractor.names import keys_of
from extractor.page import Indices

if TYPE_CHECKING:
    from ranker.synonyms.terms import Relation

# A search is tried in at most this many wordings, and a name in it has at most this many words or characters.
MAX_WORDINGS, MAX_PIECES = 50, 12


class SynonymRule(NamedTuple):
    """Equivalent names, or one that is typed and then the correction or narrower name that it leads to."""

    names: list[str]
    relation: "Relation" = "equivalent"


def cliques(pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
    """Groups in which every two terms are one of the pairs, and that hold all the pairs between them."""
    partners: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for a, b in pairs:
        partners[a][b] = partners[b][a] = None
    groups = []
    covered: set[frozenset[str]] = set()
    for pair in pairs:
        if frozenset(pair) not in covered:
            group = list(pair)
            for term in min((partners[one] for one in pair), key=len):
                if all(term in partners[member] for member in group):
                    group.append(term)
            covered.update(map(frozenset, combinations(group, 2)))
            groups.append(group)
    return groups


class Thesaurus:
    def __init__(self, groups: Iterable[Sequence[str]]) -> None:
        groups = list(groups)
        keys = iter(keys_of([name for group in groups for name in group]))
        self._groups: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
        for group in groups:
            keyed = {key: name for name in group if (key := next(keys))}
            for key in keyed:
                self._groups[key].append(keyed)

    @classmethod
    def for_search(cls, rules: Sequence[SynonymRule]) -> Self:
        """One in which corrections and narrower names do not lead back."""
        thesaurus = cls(rule.names for rule in rules if rule.relation == "equivalent")
        one_way = [rule.names for rule in rules if rule.relation != "equivalent"]
        keys = keys_of([name for names in one_way for name in names])
        for typed, found, (_, name) in zip(keys[::2], keys[1::2], one_way, strict=True):
            if typed and found:
                thesaurus._groups[typed].append({found: name})
        return thesaurus

    def __bool__(self) -> bool:
        return bool(self._groups)

    def with_others(self, names: list[str]) -> list[str]:
        """These names, and then their synonyms."""
        keys = keys_of(names) if self else []
        others = {other: name for key in keys for other, name in self._of(key).items() if other not in keys}
        return [*names, *others.values()]

    def entities(self, keys: list[str]) -> Indices:
        """For each key, the first of a group of them that are all synonyms."""
        numbers = {key: number for number, key in enumerate(keys)}
        entity = np.arange(len(keys))
        for first, key in enumerate(keys):
            group = [key]
            for other in self._of(key) if entity[first] == first else ():
                number = numbers.get(other, -1)
                if number > first and entity[number] == number and self._of(other).keys() >= set(group):
                    group.append(other)
                    entity[number] = first
        return entity

    def wordings(self, text: str) -> list[str]:
        """The text, and the same with a synonym for the longest name at each place."""
        # Slow to import, and every expansion has a thesaurus, though few search with it.
        from ranker.synonyms.terms import is_unspaced, normal

        pieces = [p for word in normal(text).split() for p in [*(word if is_unspaced(word) else [word]), " "]]
        choices, at = [], 0
        while at < len(pieces):
            stops = range(min(len(pieces), at + 2 * MAX_PIECES), at, -1)
            keys = keys_of(["".join(pieces[at:stop]) for stop in stops])
            stop = next((stop for stop, key in zip(stops, keys, strict=True) if key in self._groups), at + 1)
            own, *others = self.with_others(["".join(pieces[at:stop])])
            choices.append([own, *(f" {other} " for other in others)])
            at = stop
        return [text, *map("".join, islice(product(*choices), 1, MAX_WORDINGS))]

    def _of(self, key: str) -> dict[str, str]:
        return {other: name for group in self._groups.get(key, ()) for other, name in group.items()}

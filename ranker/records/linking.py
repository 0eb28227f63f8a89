"""Joining groups of offers into items, the surest pair first, whatever order the offers came in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from itertools import combinations, product
from typing import NamedTuple

from ranker.records.doubts import LARGE_SHOP, belie_their_code, is_doubtful
from ranker.records.matching import SAME_CODE
from ranker.records.pairs import have_sibling_models, is_of_maker, is_same_month, price_gap
from ranker.records.traits import Traits, differ, share_a_maker, shared_models

# A pair this likely may join two groups. It is under a half since the fitted keys miss many true pairs.
SURE = 0.28
# All the pairs between the two groups must be this likely on average, so that one pair cannot chain them.
AVERAGE = 0.15
# A pair this likely that joins nothing waits for review.
DOUBTFUL = 0.1
# An offer that fits two identified items within this of each other joins neither.
TIE = 0.1
# Two groups are compared by at most this many offers of each, which bounds the cost.
MAX_MEMBERS = 50
# Prices whose logarithms are this close, about a quarter apart, are given as a reason.
NEAR_PRICE = 0.25

_REASONS = ("same model number", "similar title", "same brand or publisher", "same date", "similar price")


class LikelyPair(NamedTuple):
    a: str
    b: str
    chance: float


class Linking:
    """Each offer starts in one of the `groups`. Two that are `decided` by a user never join by themselves.

    Each of those has the separations that it took part in. Two with one in common are not asked about again.
    """

    def __init__(
        self, offers: Mapping[str, Traits], groups: Mapping[str, str], decided: Mapping[str, Set[str]]
    ) -> None:
        self._offers, self._decided = offers, decided
        self.groups = dict(sorted(groups.items()))
        self.reasons: dict[str, str] = {}
        self._members = defaultdict(list)
        for offer, group in self.groups.items():
            self._members[group].append(offer)
        self._coded = {group for offer, group in groups.items() if offers[offer].codes}

    def join_by_codes(self) -> None:
        """A variant's code may be another shop's own."""
        holders = defaultdict(list)
        for offer in self.groups:
            for code in self._offers[offer].codes:
                holders[code].append(offer)
        for code in sorted(holders):
            for a, b in combinations(holders[code][:MAX_MEMBERS], 2):
                if self._may_join(a, b, by_code=True):
                    self._join(a, b, SAME_CODE)

    def join_by_pairs(
        self, pairs: Iterable[LikelyPair], sizes: Mapping[str, int], needs_person: bool
    ) -> list[LikelyPair]:
        """`sizes` are those of the shops. Return the doubtful pairs, one for each two items."""
        known = {(a, b): chance for a, b, chance in pairs}
        likely = [LikelyPair(*ends, chance) for ends, chance in known.items() if chance >= DOUBTFUL]
        likely.sort(key=lambda pair: (-pair.chance, pair))
        torn = set(self._torn(likely))
        for a, b, chance in likely:
            if chance < SURE or a in torn or b in torn or not self._may_join(a, b):
                continue
            one, other, across = self._offers[a], self._offers[b], list(self._across(a, b))
            is_large = max(sizes[one.site], sizes[other.site]) >= LARGE_SHOP
            if (
                not is_doubtful(one, other, is_large=is_large, needs_person=needs_person)
                and sum(known.get((min(ends), max(ends)), 0) for ends in across) >= AVERAGE * len(across)
                and not any(have_sibling_models(self._offers[i], self._offers[j]) for i, j in across)
            ):
                self._join(a, b, reason_for(one, other))
        doubts: dict[frozenset[str], LikelyPair] = {}
        for pair in likely:
            if self._may_ask(pair.a, pair.b):
                doubts.setdefault(frozenset((self.groups[pair.a], self.groups[pair.b])), pair)
        return list(doubts.values())

    def _torn(self, pairs: list[LikelyPair]) -> Iterator[str]:
        best: dict[str, tuple[float, str]] = {}
        for a, b, chance in pairs:
            for own, other in ((a, b), (b, a)):
                if self.groups[other] in self._coded and self.groups[own] not in self._coded:
                    highest, group = best.setdefault(own, (chance, self.groups[other]))
                    if group != self.groups[other] and highest - chance < TIE:
                        yield own

    def _across(self, a: str, b: str) -> Iterator[tuple[str, str]]:
        return product(
            self._members[self.groups[a]][:MAX_MEMBERS], self._members[self.groups[b]][:MAX_MEMBERS]
        )

    def _may_join(self, a: str, b: str, by_code: bool = False) -> bool:
        """No offer of one may differ from any of the other. What one shop sells apart is two things."""
        first, second = self.groups[a], self.groups[b]
        if first == second or (first in self._decided and second in self._decided):
            return False
        pairs = [(self._offers[i], self._offers[j]) for i, j in self._across(a, b)]
        if by_code:
            coded = (pair for pair in pairs if all(one.codes for one in pair))
            return not any(differ(*pair) or belie_their_code(*pair) for pair in coded)
        return not any(one.site == other.site or differ(one, other) for one, other in pairs)

    def _may_ask(self, a: str, b: str) -> bool:
        """A shop may have listed again what is sold out or gone."""
        first, second = self.groups[a], self.groups[b]
        if first == second or self._decided.get(first, set()) & self._decided.get(second, set()):
            return False
        return not any(
            differ(one, other) or (one.site == other.site and one.is_offered and other.is_offered)
            for one, other in ((self._offers[i], self._offers[j]) for i, j in self._across(a, b))
        )

    def _join(self, a: str, b: str, reason: str) -> None:
        """The name that stays is a user's, or else an identified group's."""
        kept, lost = sorted(
            (self.groups[a], self.groups[b]), key=lambda g: (g not in self._decided, g not in self._coded, g)
        )
        for offer in (a, b):
            if self.groups[offer] == lost or len(self._members[kept]) == 1:
                self.reasons.setdefault(offer, reason)
        for offer in self._members[lost]:
            self.groups[offer] = kept
        self._members[kept] += self._members.pop(lost)


def reason_for(one: Traits, other: Traits) -> str:
    gap = price_gap(one, other)
    holds = (
        shared_models(one, other),
        any(word in other.words and not is_of_maker(word, one, other) for word in one.words),
        share_a_maker(one, other),
        is_same_month(one, other),
        gap is not None and gap < NEAR_PRICE,
    )
    return ", ".join(reason for reason, held in zip(_REASONS, holds, strict=True) if held)


def starting_groups(
    offers: Mapping[str, Traits],
    match_keys: Mapping[str, str],
    chosen: Mapping[str, str],
    taken: Collection[str],
    renamed: Callable[[str], str],
) -> dict[str, str]:
    """An offer starts where a user put it, or else where they put others of its match key, or else in that
    key's own group.

    A user's item may have `taken` its name from a key that has since left it. That key's group is `renamed`.
    """
    match_keys = _divided(offers, match_keys, renamed)
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    codes: defaultdict[str, set[str]] = defaultdict(set)
    for offer in match_keys.keys() & chosen.keys():
        votes[match_keys[offer]][chosen[offer]] += 1
        codes[chosen[offer]] |= offers[offer].codes

    def home(key: str, own: frozenset[str]) -> str:
        # What the user said of an offer without a code does not bring in another code.
        if items := [item for item in votes.get(key, ()) if not (own and codes[item]) or own & codes[item]]:
            return min(items, key=lambda item: (item != key, -votes[key][item], item))
        while key in taken:
            key = renamed(key)
        return key

    return {offer: chosen.get(offer) or home(key, offers[offer].codes) for offer, key in match_keys.items()}


def _divided(
    offers: Mapping[str, Traits], match_keys: Mapping[str, str], renamed: Callable[[str], str]
) -> dict[str, str]:
    """Offers that belie their code have keys of their own. The most offers keep the name."""
    parts: defaultdict[str, list[list[str]]] = defaultdict(list)
    for offer, key in sorted(match_keys.items()):
        for part in parts[key][:MAX_MEMBERS]:
            if not any(belie_their_code(offers[offer], offers[mate]) for mate in part[:MAX_MEMBERS]):
                part.append(offer)
                break
        else:
            parts[key].append([offer])
    divided: dict[str, str] = {}
    for key, own in parts.items():
        for part in sorted(own, key=len, reverse=True):
            divided |= dict.fromkeys(part, key)
            key = renamed(f"{key} divided") if own[1:] else key
    return divided

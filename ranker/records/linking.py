"""Joining groups of offers into items, the surest pair first, whatever order the offers came in."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from ranker.arrays import Floats
from ranker.records.matching import DECIDED, SAME_CODE, SAME_DESCRIPTION
from ranker.records.pairs import OfferPairs
from ranker.records.traits import Traits, differ, swap_a_word

# A pair this likely may join two groups, if all the pairs between them are this likely on average.
SURE, AVERAGE = 0.3, 0.1
# A pair this likely that joins nothing waits for review.
DOUBTFUL = 0.1
# An offer that fits two identified items within this of each other joins neither.
TIE = 0.1
# Two groups are compared by at most this many offers of each.
MAX_MEMBERS = 50
_REASONS = {
    "same_model": "same model number",
    "words": "similar title",
    "same_maker": "same brand or publisher",
    "same_date": "same date",
    "near_price": "similar price",
}
MATCH_REASONS = (SAME_CODE, SAME_DESCRIPTION, DECIDED, *_REASONS.values())


class LikelyPair(NamedTuple):
    a: int
    b: int
    chance: float
    reason: str


class Linking:
    """Each offer starts in one of the `groups`. Two that are `settled` by a user never join."""

    def __init__(
        self, offers: Sequence[Traits], groups: Sequence[str], settled: Collection[str] = ()
    ) -> None:
        self._offers, self._settled = offers, settled
        self.groups = list(groups)
        self.reasons: dict[int, str] = {}
        self._members = defaultdict(list)
        for place, group in enumerate(groups):
            self._members[group].append(place)
        self._coded = {group for group, one in zip(groups, offers, strict=True) if one.codes}

    def join_by_codes(self) -> None:
        """A variant's code may be another shop's own."""
        holders = defaultdict(list)
        for place, one in enumerate(self._offers):
            for code in one.codes:
                holders[code].append(place)
        for code in sorted(holders):
            for a, b in combinations(holders[code][:MAX_MEMBERS], 2):
                if self._may_join(a, b, by_code=True):
                    self._join(a, b, SAME_CODE)

    def join_by_pairs(self, candidates: OfferPairs, chances: Floats, needs_person: bool) -> list[LikelyPair]:
        """Return the doubtful pairs. With `needs_person`, a title without its author is always in doubt."""
        ends = list(zip(candidates.left.tolist(), candidates.right.tolist(), strict=True))
        known = dict(zip(ends, chances.round(6).tolist(), strict=True))
        pairs = [
            LikelyPair(*ends[n], known[ends[n]], _reason(candidates, n))
            for n in (chances >= DOUBTFUL).nonzero()[0].tolist()
        ]
        pairs.sort(key=lambda pair: -pair.chance)
        torn = set(self._torn(pairs))
        for a, b, chance, reason in pairs:
            one, other = self._offers[a], self._offers[b]
            is_vague = needs_person and not all(o.person or o.maker for o in (one, other))
            if chance >= SURE and not (is_vague or a in torn or b in torn) and self._may_join(a, b):
                if _may_be_siblings(one, other):
                    continue
                across = [known.get((min(ab), max(ab)), 0) for ab in self._across(a, b)]
                if sum(across) >= AVERAGE * len(across):
                    self._join(a, b, reason)
        doubts: dict[frozenset[str], LikelyPair] = {}
        for pair in pairs:
            if self._may_join(pair.a, pair.b):
                doubts.setdefault(frozenset((self.groups[pair.a], self.groups[pair.b])), pair)
        return list(doubts.values())

    def _torn(self, pairs: list[LikelyPair]) -> Iterator[int]:
        best: dict[int, tuple[float, str]] = {}
        for a, b, chance, _ in pairs:
            for own, other in ((a, b), (b, a)):
                if self.groups[other] in self._coded and self.groups[own] not in self._coded:
                    highest, group = best.setdefault(own, (chance, self.groups[other]))
                    if group != self.groups[other] and highest - chance < TIE:
                        yield own

    def _across(self, a: int, b: int) -> Iterator[tuple[int, int]]:
        return product(
            self._members[self.groups[a]][:MAX_MEMBERS], self._members[self.groups[b]][:MAX_MEMBERS]
        )

    def _may_join(self, a: int, b: int, by_code: bool = False) -> bool:
        """No offer of one may differ from any of the other. What one shop sells apart is two things."""
        first, second = self.groups[a], self.groups[b]
        if first == second or (first in self._settled and second in self._settled):
            return False
        pairs = [(self._offers[i], self._offers[j]) for i, j in self._across(a, b)]
        if by_code:
            return not any(differ(one, other) for one, other in pairs if one.codes and other.codes)
        return not any(one.site == other.site or differ(one, other) for one, other in pairs)

    def _join(self, a: int, b: int, reason: str) -> None:
        """The name that stays is a user's, or else an identified group's."""
        kept, lost = sorted(
            (self.groups[a], self.groups[b]), key=lambda g: (g not in self._settled, g not in self._coded, g)
        )
        for place in (a, b):
            if self.groups[place] == lost or len(self._members[kept]) == 1:
                self.reasons.setdefault(place, reason)
        for place in self._members[lost]:
            self.groups[place] = kept
        self._members[kept] += self._members.pop(lost)


def starting_groups(kins: Sequence[str], chosen: Sequence[str | None]) -> list[str]:
    """An offer starts where a user put it, or else where they put most of its kin."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kin, item in zip(kins, chosen, strict=True):
        if item:
            votes[kin][item] += 1
    named = set(chosen)
    homes = {kin: own.most_common(1)[0][0] for kin, own in votes.items() if kin not in named}
    return [item or homes.get(kin, kin) for kin, item in zip(kins, chosen, strict=True)]


def _may_be_siblings(one: Traits, other: Traits) -> bool:
    """The weights lean on rivals, and a shop may not sell the rival. So these wait, however likely."""
    if not one.models.isdisjoint(other.models):
        return False
    adds_a_tier = any(
        tier not in b.letters for a, b in ((one, other), (other, one)) for tier in a.tiers - b.tiers
    )
    return adds_a_tier or swap_a_word(one, other)


def _reason(candidates: OfferPairs, pair: int) -> str:
    return ", ".join(text for name, text in _REASONS.items() if candidates.features[name][pair])

"""Which names are one thing.

Each rule proposes pairs from some evidence: a link, a translation, or a place in like lists. A common start
or ending is none by itself. Names that a list sets side by side stay apart.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, product

import numpy as np

from extractor.names import has_han
from extractor.page import Indices
from ranker.arrays import Floats, grouped
from ranker.lists.found_lists import FoundLists
from ranker.lists.groups import Groups
from ranker.lists.judgement import ACCEPTED, Judgement
from ranker.spelling import cuts, is_cut_off
from ranker.thesaurus import Thesaurus

PLAUSIBLE, SURE = 0.15, 0.8
# A pattern among names is no accident if this many follow it, and this share of a list.
MIN_PAIRS, MIN_SHARE = 3, 0.6
# A target that more names lead to is a placeholder or a shared page.
MAX_PER_TARGET = 4
MAX_GROUP = 12
# A list is like another if it holds this many of its names and this share, and nearly the same from that one.
MIN_SHARED, ALIKE, SAME = 8, 0.5, 0.75
SELDOM, MOSTLY, WHOLE_LIST = 0.4, 0.6, 20
MAX_ADDED_WORDS, MAX_CAPITALS = 2, 4

_TWO_SCRIPTS = re.compile("([a-z]{3,})([\u3400-\u9fff]{2,})|([\u3400-\u9fff]{2,})([a-z]{3,})")

Pair = tuple[int, int]


def known_entities(found: FoundLists, thesaurus: Thesaurus | None) -> Indices:
    """The entity of each key, going only by the user's synonyms and marks."""
    entity = thesaurus.entities(found.keys) if thesaurus else np.arange(len(found.keys))
    numbers = (
        {key: number for number, key in enumerate(found.keys)}
        if found.corrections.joined or thesaurus
        else {}
    )
    for alone in map(numbers.__getitem__, found.corrections.apart & numbers.keys()):
        if len(others := np.flatnonzero((entity == entity[alone]) & (np.arange(len(entity)) != alone))):
            entity[others], entity[alone] = others[0], alone
    for alias, name in found.corrections.joined:
        if alias in numbers and name in numbers:
            entity[entity == entity[numbers[alias]]] = entity[numbers[name]]
    return entity


def merged(judgement: Judgement) -> Indices:
    """The entity of each key, given a judgement of the entities known so far."""
    rules = _Rules(judgement)
    groups = Groups(judgement.graph.size)
    members: dict[int, list[int]] = {}
    for key in np.flatnonzero(judgement.graph.entity != np.arange(judgement.graph.size)).tolist():
        groups.join(key, int(judgement.graph.entity[key]))
    found = judgement.graph.found
    alone = {number for number, key in enumerate(found.keys) if key in found.corrections.apart}
    alone.update(np.flatnonzero(judgement.question.is_filler).tolist())
    spelt = (rules.by_long_forms, rules.by_cut, rules.by_translation, rules.by_place, rules.by_sign)
    for rule in (rules.by_target, rules.by_target_alone, *spelt):
        for pair in sorted(filter(alone.isdisjoint, set(rule()))):
            roots = list(map(groups.find, pair))
            one, other = (members.get(root, [root]) for root in roots)
            apart = (rules.apart(a, b, firmly=rule not in spelt) for a, b in product(one, other))
            if roots[0] != roots[1] and len(one + other) <= MAX_GROUP and not any(apart):
                members[groups.join(*roots)] = one + other
    return groups.labels()


class _Rules:
    def __init__(self, judgement: Judgement) -> None:
        self._graph = graph = judgement.graph
        self._judgement, self._found = judgement, graph.found
        self._keys, self._key = graph.found.keys, graph.found.key
        chance = np.maximum(judgement.chance, graph.is_seed) * graph.is_listed
        self._plausible = set(np.flatnonzero(chance > PLAUSIBLE).tolist())
        self._accepted = set(np.flatnonzero(chance > ACCEPTED).tolist())
        self._edges_of = grouped(graph.members, graph.size)
        self._purity, self._shared = judgement.votes.purity, dict[int, Floats]()

    def apart(self, one: int, other: int, *, firmly: bool = False) -> bool:
        """Whether both stand in the smallest list of a witness with either, or else in any good list."""
        graph = self._graph
        if graph.is_ruled_out[one] != graph.is_ruled_out[other] and graph.is_seed[[one, other]].any():
            return True
        mine, theirs = self._lists_of(one), self._lists_of(other)
        both = mine & theirs
        alone = {graph.witness[number] for number in mine ^ theirs}
        together = {graph.witness[n] for n in both if not firmly and self._purity[n] > 0.5}
        together.update({graph.witness[number] for number in both} - alone)
        # One list among several may name a thing twice, as a brand and then as its maker.
        rarer = min(len(set(graph.witness[list(lists)].tolist())) for lists in (mine, theirs))
        return len(together) > (0 if firmly else rarer / 3)

    def by_target(self) -> Iterator[Pair]:
        """Names with one link or option value. A link may hold a slogan too, so they must also be akin."""
        found = {
            (short, long): self._added(short, long)
            for short, long, by_chance in self._sharing_a_target
            if self._plausible & {short, long} and self._akin(short, long, by_chance)
        }
        # What is added to name after name, as in "Used Ford" and "Used Fiat", describes the target.
        uses = Counter(found.values())
        pairs = [pair for pair, added in found.items() if uses[added] < MIN_PAIRS]
        # Where name after name gets a second word of its own, the first is a place: Dallas Cowboys, Denver
        # Broncos.
        placed = {
            pair for pair in pairs if found[pair][0] == "\0" and not self._found.names[pair[0]].isupper()
        }
        shorts = np.isin(np.arange(self._graph.size), [short for short, _ in placed])
        held = self._graph.over_lists(shorts)
        of_places = set(np.flatnonzero(held >= np.maximum(MIN_PAIRS, MIN_SHARE * self._graph.sizes)).tolist())
        pairs = [
            pair
            for pair in pairs
            if pair not in placed
            or (pair[1] in self._plausible and of_places.isdisjoint(self._lists_of(pair[0])))
        ]
        # A doubted name that stands among other things is one of those: "Bahasa Indonesia".
        is_known = np.isin(np.arange(self._graph.size), [*self._plausible, *chain.from_iterable(found)])
        is_alike = self._graph.over_lists(is_known) > ALIKE * self._graph.sizes
        return (
            pair
            for pair in pairs
            if all(is_alike[list(self._lists_of(key))].any() for key in set(pair) - self._plausible)
        )

    def by_target_alone(self) -> Iterator[Pair]:
        """Two believed names with nothing in common but a link. Opponents share one too, but not one each."""
        pairs = {
            (short, long)
            for short, long, by_chance in self._sharing_a_target
            if {short, long} <= self._accepted and not by_chance and len(self._keys[short]) > 1
        }
        uses = Counter(chain.from_iterable(pairs))
        pairs = {pair for pair in pairs if uses[pair[0]] == uses[pair[1]] == 1}
        alike = {pair for pair in pairs if has_han(self._keys[pair[0]]) == has_han(self._keys[pair[1]])}
        # A band's link may also carry its song, so a name in another script must be beyond doubt.
        pairs = {pair for pair in pairs if pair in alike or self._judgement.chance[list(pair)].min() > SURE}
        # If many in one script do, they are two things about each page: a team and its city.
        held = self._graph.over_lists(np.isin(np.arange(self._graph.size), list(chain.from_iterable(alike))))
        crowded = set(np.flatnonzero(held >= np.maximum(MIN_PAIRS, self._graph.sizes / 4)).tolist())
        return (pair for pair in pairs if pair not in alike or crowded.isdisjoint(self._lists_of(pair[0])))

    @cached_property
    def _sharing_a_target(self) -> list[tuple[int, int, bool]]:
        """The shorter and the longer name, and whether other lists may use that target by chance."""
        return [
            (short, long, by_chance)
            for by_chance, keys in self._found.shared_targets
            if len(keys) <= MAX_PER_TARGET and not self._plausible.isdisjoint(keys)
            for short, long in combinations(sorted(keys, key=lambda key: len(self._keys[key])), 2)
        ]

    def by_long_forms(self) -> Iterator[Pair]:
        """A list that is, name for name, another's with starts or endings: 洛杉矶湖人, 金州勇士."""
        partners, own_ending = defaultdict(list), set()
        uses = Counter(self._added(*pair) for pair in self._containments if pair[0] in self._plausible)
        for short, long in self._containments:
            is_start = self._keys[long].startswith(self._keys[short])
            # A doubted name is another thing if it has an ending of its own or a start that many have: a
            # maker's model, or "Used Ford".
            is_other = long not in self._plausible and is_start != (
                uses[self._added(short, long)] >= MIN_PAIRS
            )
            if is_other or (is_start and self._started[short] > 1):
                continue
            if is_start and uses[self._added(short, long)] == 1 and long not in self._accepted:
                own_ending.add(frozenset((short, long)))
            if short in self._accepted:
                partners[long].append(short)
            if long in self._accepted:
                partners[short].append(long)
        graph = self._graph
        shares = graph.over_lists(np.isin(np.arange(graph.size), list(partners))) / graph.sizes
        for number in np.flatnonzero(shares >= MIN_SHARE).tolist():
            inside = set(graph.members_of(number).tolist())
            outside = {
                key: [other for other in partners.get(key, []) if other not in inside] for key in inside
            }
            found = {
                key: max(them, key=lambda other: len(self._keys[other]))
                for key, them in outside.items()
                if them
            }
            # Dallas Cowboys is Dallas among its like, but a model among makers is not its maker.
            odd = {key for key, other in found.items() if frozenset((key, other)) in own_ending}
            if 2 * len(odd) < len(found):
                found = {key: other for key, other in found.items() if key not in odd}
            if len(set(found.values())) == len(found) >= max(MIN_PAIRS, MIN_SHARE * len(inside)):
                yield from (
                    pair
                    for pair in found.items()
                    if self._lists_of(pair[0]).isdisjoint(self._lists_of(pair[1]))
                )

    def by_cut(self) -> Iterator[Pair]:
        """A title that is cut off, and the only plausible one that starts so."""
        is_whole = np.zeros(len(self._keys), np.bool_)
        is_whole[self._key[[not is_cut_off(spelling) for spelling in self._found.spellings]]] = True
        ordered = sorted((self._keys[key], key) for key in self._plausible if is_whole[key])
        for key in np.flatnonzero(~is_whole).tolist():
            at = bisect_left(ordered, (start := self._keys[key], 0))
            found = [other for text, other in ordered[at : at + 2] if text.startswith(start)]
            if len(found) == 1 and len(start.encode()) > 5:
                yield key, found[0]

    def by_translation(self) -> Iterator[Pair]:
        pairs = {(int(self._key[one]), int(self._key[other])) for one, other in self._found.translations}
        pairs = {pair for pair in pairs if pair[0] in self._plausible}
        uses = Counter(chain.from_iterable(pairs))
        return (pair for pair in pairs if uses[pair[0]] <= 2 and uses[pair[1]] == 1)

    def by_place(self) -> Iterator[Pair]:
        """Akin names of which like lists have the one or the other: 沙特 and 沙特阿拉伯, Oakland Raiders and
        Las Vegas Raiders.
        """
        akin = [
            pair
            for pair in (*self._containments, *self._with_one_last_word(), *self._abbreviations())
            if self._accepted & set(pair) and self._plausible >= set(pair) and not self.apart(*pair)
        ]
        swapped = {pair for pair in akin if self._swap(*pair)}
        # An ending that several pairs have shown to tell nothing apart does not for rarer names either.
        added = {pair: self._added(*pair) for pair in akin}
        proofs = Counter(added[pair] for pair in swapped)
        pairs = [
            pair
            for pair in akin
            if (
                proofs[added[pair]] >= MIN_PAIRS
                and (self._started[pair[0]] < 2 or self._meeting(*pair) < SELDOM)
            )
            # A name that starts several others is their maker or their town.
            or (pair in swapped and self._started[pair[0]] + bool(self._meeting(*pair)) < MIN_PAIRS)
        ]
        # Of the two halves of 一汽奔腾, it is the one that starts no other name.
        halves = Counter(long for short, long in pairs if self._keys[short] in self._keys[long])
        pairs = [pair for pair in pairs if halves[pair[1]] == 1 or self._started[pair[0]] < 2]
        halves = Counter(long for short, long in pairs if self._keys[short] in self._keys[long])
        return (pair for pair in pairs if halves[pair[1]] <= 1)

    def _with_one_last_word(self) -> Iterator[Pair]:
        by_last_word = defaultdict(list)
        for key in sorted(self._plausible):
            if len(words := self._found.names[key].split()) > 1 and words[-1].isalpha():
                by_last_word[words[-1]].append(key)
        for keys in by_last_word.values():
            pairs = list(combinations(keys, 2)) if len(keys) <= MAX_PER_TARGET else []
            if not any(self._meeting(*pair) for pair in pairs if self._accepted.issuperset(pair)):
                yield from (pair for pair in pairs if not self._meeting(*pair))

    def _abbreviations(self) -> Iterator[Pair]:
        """Capitals, and the only accepted name that has them in order and never stands beside them."""
        by_initial = defaultdict(list)
        for key in sorted(self._accepted):
            by_initial[self._keys[key][:1]].append(key)
        for short in self._accepted:
            if self._found.names[short].isupper() and 1 < len(text := self._keys[short]) <= MAX_CAPITALS:
                longs = (key for key in by_initial[text[0]] if len(self._keys[key]) > MAX_CAPITALS)
                akin = [
                    key for key in longs if self._akin(short, key, True) and not self._meeting(short, key)
                ]
                yield from [(short, akin[0])] if len(akin) == 1 else ()

    @cached_property
    def _started(self) -> Counter[int]:
        """For each name, how many plausible ones start with it."""
        return Counter(
            short
            for short, long in self._containments
            if long in self._plausible and self._keys[long].startswith(self._keys[short])
        )

    def _meeting(self, one: int, other: int) -> float:
        """The share of the rarer one's witnesses that have both."""
        mine, theirs = (set(self._graph.witness[list(self._lists_of(key))].tolist()) for key in (one, other))
        return len(mine & theirs) / min(len(mine), len(theirs))

    def _swap(self, short: int, long: int) -> bool:
        """Whether the lists that are like the one's best list, and lack it, mostly have the other.

        Those of several witnesses must, unless the lists are nearly the same.
        """
        graph = self._graph
        for one, other in ((long, short), (short, long)):
            mine, theirs = (list(self._lists_of(key)) for key in (one, other))
            best = mine[np.argmax(self._purity[mine] ** 4 * graph.sizes[mine])]
            shared = self._shared_with(best)
            is_like = (shared >= np.maximum(MIN_SHARED, ALIKE * graph.sizes[best])) & (
                self._purity > ACCEPTED
            )
            like = set(graph.witness[is_like].tolist()) - set(graph.witness[mine].tolist())
            having = like & set(graph.witness[theirs].tolist())
            is_twin = (shared[theirs] >= SAME * np.maximum(graph.sizes[theirs], graph.sizes[best])).any()
            # A fuller list that has all the one's neighbours, but the other in its place, says as much.
            is_twin |= (shared[theirs] >= max(WHOLE_LIST, SAME * graph.sizes[best])).any()
            if len(having) >= max(1 if is_twin else MIN_PAIRS, MOSTLY * len(like)):
                return True
        return False

    def _shared_with(self, number: int) -> Floats:
        if number not in self._shared:
            holds = np.zeros(self._graph.size)
            holds[self._graph.members_of(number)] = 1
            self._shared[number] = self._graph.over_lists(holds)
        return self._shared[number]

    def by_sign(self) -> Iterator[Pair]:
        """A table's mark on several names, as in Buffalo Bills+. C++ is too short for that."""
        numbers = {self._keys[key]: key for key in self._plausible}
        for text, key in numbers.items():
            if len(bare := text.rstrip("+#")) > 5 and bare != text and bare in numbers:
                yield numbers[bare], key

    def _akin(self, shorter: int, longer: int, strictly: bool) -> bool:
        short, long = self._keys[shorter], self._keys[longer]
        if len(long) > 2 * len(short) + 16 or any(char.isdigit() for char in long.replace(short, "")):
            return False
        if has_han(short) != has_han(long):
            return not strictly and short.isalpha() and short in long
        letters = iter(long)
        if has_han(long):
            return len(long) <= len(short) + 6 and all(char in letters for char in short)
        words = [len(self._found.names[key].split()) for key in (shorter, longer)]
        if long.startswith(short) or long.endswith(short):
            return 0 < words[1] - words[0] <= MAX_ADDED_WORDS or self._found.names[shorter].isupper()
        return short[:1] == long[:1] and all(char in letters for char in short)

    @cached_property
    def _containments(self) -> list[Pair]:
        """Listed names of which the first starts or ends the second, which adds a word or two.

        One of each pair is plausible.
        """
        listed, pairs = np.flatnonzero(self._graph.is_listed).tolist(), []
        numbers, believed = (
            {self._keys[key]: key for key in listed},
            [self._keys[key] for key in self._plausible],
        )
        starts, ends = {key[:2] for key in believed}, {key[-2:] for key in believed}
        for text, long in numbers.items():
            if text[:2] not in starts and text[-2:] not in ends:
                continue
            scripts = _TWO_SCRIPTS.fullmatch(text)
            for cut in [len(scripts[1] or scripts[3])] if scripts else cuts(self._found.names[long], text):
                for part, added in ((text[:cut], text[cut:]), (text[cut:], text[:cut])):
                    is_word = added.isalpha() and (scripts or has_han(added) == has_han(part))
                    if (
                        part in numbers
                        and len(part.encode()) > 3
                        and is_word
                        and self._plausible & {numbers[part], long}
                    ):
                        pairs.append((numbers[part], long))
        return pairs

    def _added(self, short: int, long: int) -> str:
        """The longer name, with a null in the place of the shorter."""
        return self._keys[long].replace(self._keys[short], "\0")

    def _lists_of(self, key: int) -> set[int]:
        return set(self._graph.lists[self._edges_of(key)].tolist())

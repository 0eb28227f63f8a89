"""Which names are one thing. Each rule proposes pairs, and names that a list sets side by side stay apart."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, product

import numpy as np

from extractor.names import has_han
from extractor.page import Indices
from ranker.lists.found_lists import FoundLists
from ranker.lists.groups import Groups
from ranker.lists.judgement import ACCEPTED, Judgement
from ranker.spelling import cuts, is_cut_off
from ranker.thesaurus import Thesaurus

PLAUSIBLE = 0.2
# A pattern among names is no accident if this many follow it, and this share of a list.
MIN_PAIRS, MIN_SHARE = 3, 0.6
# A target that more names lead to is a placeholder or a shared page.
MAX_PER_TARGET = 4
MAX_GROUP = 12
# A name is usual on this share of the sites, and a list is full with this share of the usual names.
USUAL, FULL, MIN_USUAL = 0.4, 0.5, 15
MAX_ADDED_WORDS = 2
# Endings that name the same thing wherever they stand, unlike 人 in 美国人.
_DESIGNATORS = frozenset(["队", "省", "市", "汽车", "公司", "集团", "fc", "inc", "motors"])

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
    spelt = (
        rules.by_long_forms,
        rules.by_ending,
        rules.by_cut,
        rules.by_translation,
        rules.by_both_scripts,
        rules.by_place,
        rules.by_sign,
    )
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
        self._keys, self._key = graph.found.keys, graph.found.key.tolist()
        chance = np.maximum(judgement.chance, graph.is_seed)
        self._plausible = set(np.flatnonzero(chance > PLAUSIBLE).tolist())
        self._accepted = set(np.flatnonzero(chance > ACCEPTED).tolist())
        order = np.argsort(graph.members, kind="stable")
        self._lists = graph.lists[order]
        del order
        self._starts = np.concatenate(([0], np.cumsum(np.bincount(graph.members, minlength=graph.size))))
        self._heads, self._tails = self._containments()

    def apart(self, one: int, other: int, *, firmly: bool = False) -> bool:
        """Whether both stand in the smallest list of its page with either, or else in any good list."""
        graph, page_of = self._graph, self._found.page_of
        if graph.is_ruled_out[one] != graph.is_ruled_out[other] and graph.is_seed[[one, other]].any():
            return True
        mine, theirs = self._lists_of(one), self._lists_of(other)
        both = mine & theirs
        if not firmly and any(self._judgement.purity[number] > 0.5 for number in both):
            return True
        alone = {page_of[number] for number in mine ^ theirs}
        return any(page_of[number] not in alone for number in both)

    def by_target(self) -> Iterator[Pair]:
        """Names with one link or option value. A link may hold a slogan too, so they must also be akin."""
        found = {
            (short, long): self._keys[long].replace(self._keys[short], "\0")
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
        return (pair for pair in pairs if pair not in placed or of_places.isdisjoint(self._lists_of(pair[0])))

    def by_target_alone(self) -> Iterator[Pair]:
        """Two believed names with nothing in common but a link. Opponents share one too, but not one each."""
        pairs = {
            (short, long)
            for short, long, by_chance in self._sharing_a_target
            if {short, long} <= self._plausible and not by_chance and len(self._keys[short]) > 1
        }
        uses = Counter(chain.from_iterable(pairs))
        pairs = {pair for pair in pairs if uses[pair[0]] == uses[pair[1]] == 1}
        # If many in one script do, they are two things about each page: a team and its city.
        alike = {pair for pair in pairs if has_han(self._keys[pair[0]]) == has_han(self._keys[pair[1]])}
        held = self._graph.over_lists(np.isin(np.arange(self._graph.size), list(chain.from_iterable(alike))))
        crowded = set(np.flatnonzero(held >= np.maximum(MIN_PAIRS, self._graph.sizes / 4)).tolist())
        return (pair for pair in pairs if pair not in alike or crowded.isdisjoint(self._lists_of(pair[0])))

    @cached_property
    def _sharing_a_target(self) -> list[tuple[int, int, bool]]:
        """The shorter and the longer name, and whether other lists may use that target by chance."""
        graph, pairs = self._graph, []
        good = self._judgement.vote > PLAUSIBLE / 2
        vouched = (
            set(zip(graph.site[good].tolist(), graph.claimed[good].tolist(), strict=True))
            if self._found.targets
            else set()
        )
        for by_chance, site, keys in self._found.targets:
            if len(keys) <= MAX_PER_TARGET and any((site, key) in vouched for key in keys):
                by_length = sorted(keys, key=lambda key: len(self._keys[key]))
                pairs += [(short, long, by_chance) for short, long in combinations(by_length, 2)]
        return pairs

    def by_long_forms(self) -> Iterator[Pair]:
        """A list that gives most names a start of their own, or takes it away: 洛杉矶湖人, 金州勇士."""
        partners = defaultdict(list)
        for short, long, start in self._heads:
            if short in self._accepted:
                partners[long].append((short, start))
            if long in self._accepted:
                partners[short].append((long, start))
        graph = self._graph
        shares = graph.over_lists(np.isin(np.arange(graph.size), list(partners))) / graph.sizes
        for number in np.flatnonzero(shares >= MIN_SHARE).tolist():
            keys = self._keys_in(number)
            inside = set(keys)
            outside = {key: [p for p in partners.get(key, []) if p[0] not in inside] for key in keys}
            found = {key: max(them, key=lambda p: -len(p[1])) for key, them in outside.items() if them}
            others, starts = ({partner[part] for partner in found.values()} for part in (0, 1))
            if len(others) == len(found) and len(starts) >= max(MIN_PAIRS, MIN_SHARE * len(keys)):
                yield from ((key, other) for key, (other, _) in found.items())
                yield from self._by_position(keys, {key: other for key, (other, _) in found.items()})

    def by_ending(self) -> Iterator[Pair]:
        """An ending that several names may take, and that tells none apart: 长城汽车, but not 叶问2."""
        endings = defaultdict(list)
        for short, long, ending in self._tails:
            if short in self._plausible and ending.isalpha():
                endings[ending].append((short, long))
        for ending, pairs in endings.items():
            usual = sum(long in self._plausible for _, long in pairs) >= MIN_PAIRS
            if ending in _DESIGNATORS or (
                usual and 2 * sum(self.apart(*pair) for pair in pairs) < len(pairs)
            ):
                yield from pairs

    def by_cut(self) -> Iterator[Pair]:
        """A title that is cut off, and the only plausible one that starts so."""
        spelt = zip(self._key, self._found.spellings, strict=True)
        whole = {key for key, spelling in spelt if not is_cut_off(spelling)}
        ordered = sorted((self._keys[key], key) for key in self._plausible & whole)
        for key in set(self._key) - whole:
            at = bisect_left(ordered, (start := self._keys[key], 0))
            found = [other for text, other in ordered[at : at + 2] if text.startswith(start)]
            if len(found) == 1 and len(start.encode()) > 5:
                yield key, found[0]

    def by_translation(self) -> Iterator[Pair]:
        pairs = {(self._key[one], self._key[other]) for one, other in self._found.translations}
        pairs = {pair for pair in pairs if pair[0] in self._plausible}
        uses = Counter(chain.from_iterable(pairs))
        return (pair for pair in pairs if uses[pair[0]] <= 2 and uses[pair[1]] == 1)

    def by_both_scripts(self) -> Iterator[Pair]:
        """Jeep吉普 and Jeep, unless several names are made from that part, as a brand's models are."""
        accepted = {self._keys[key]: key for key in self._accepted}
        pairs = [
            (accepted[part], key)
            for text, key in accepted.items()
            if (match := _TWO_SCRIPTS.fullmatch(text))
            for part in match.groups()
            if part in accepted
        ]
        uses = Counter(part for part, _ in pairs)
        return (pair for pair in pairs if uses[pair[0]] == 1)

    def by_place(self) -> Iterator[Pair]:
        """Akin names of which full lists have the one or the other: 沙特 and 沙特阿拉伯, Oakland Raiders and
        Las Vegas Raiders.
        """
        graph, judgement = self._graph, self._judgement
        sites = graph.over_claims(judgement.vote > ACCEPTED)
        is_usual = sites >= max(2, USUAL * sites.max())
        is_full = graph.over_lists(is_usual) >= FULL * max(MIN_USUAL, is_usual.sum())
        is_full &= graph.over_lists(sites > 1) >= FULL * graph.sizes
        listed = graph.over_members(is_full & (graph.over_lists(judgement.chance) > ACCEPTED * graph.sizes))
        names = {self._keys[key]: key for key in np.flatnonzero(listed).tolist()}
        by_last_word, pairs = defaultdict(list), []
        for text, key in names.items():
            for cut in cuts(self._found.names[key], text):
                for part, added in ((text[:cut], text[cut:]), (text[cut:], text[:cut])):
                    if (
                        part in names
                        and len(part.encode()) > 3
                        and added.isalpha()
                        and has_han(added) == has_han(part)
                    ):
                        pairs.append((names[part], key))
            if len(words := self._found.names[key].split()) > 1 and words[-1].isalpha():
                by_last_word[words[-1]].append(key)
        pairs += [(keys[0], keys[1]) for keys in by_last_word.values() if len(keys) == 2]
        pairs = [
            pair
            for pair in pairs
            if sites[list(pair)].max() > 1 and self._accepted & set(pair) and not self.apart(*pair)
        ]
        uses = Counter(long for _, long in pairs)
        return (pair for pair in pairs if uses[pair[1]] == 1)

    def by_sign(self) -> Iterator[Pair]:
        """A table's mark on several names, as in Buffalo Bills+. C++ is too short for that."""
        numbers = {self._keys[key]: key for key in self._plausible}
        for text, key in numbers.items():
            if len(bare := text.rstrip("+#")) > 5 and bare != text and bare in numbers:
                yield numbers[bare], key

    def _by_position(self, keys: list[int], known: dict[int, int]) -> Iterator[Pair]:
        """If the list follows another's order, the names that share nothing pair up too."""
        for number in self._lists_of(next(iter(known.values()))):
            if self._graph.sizes[number] == len(keys):
                pairs = list(zip(keys, self._keys_in(number), strict=True))
                if all(known.get(key, other) == other for key, other in pairs):
                    yield from pairs

    def _akin(self, shorter: int, longer: int, strictly: bool) -> bool:
        short, long = self._keys[shorter], self._keys[longer]
        if len(long) > 2 * len(short) + 16 or any(char.isdigit() for char in long.replace(short, "")):
            return False
        if has_han(short) != has_han(long):
            return not strictly and short.isalpha()
        letters = iter(long)
        if has_han(long):
            return len(long) <= len(short) + 6 and all(char in letters for char in short)
        words = [len(self._found.names[key].split()) for key in (shorter, longer)]
        if long.startswith(short) or long.endswith(short):
            return 0 < words[1] - words[0] <= MAX_ADDED_WORDS or self._found.names[shorter].isupper()
        return short[:1] == long[:1] and all(char in letters for char in short)

    def _containments(self) -> tuple[list[tuple[int, int, str]], list[tuple[int, int, str]]]:
        """Each name that ends another, and each that starts one, with that other and what it adds."""
        numbers = {key: number for number, key in enumerate(self._keys)}
        believed = {self._keys[key] for key in self._plausible}
        starts, ends = {key[:2] for key in believed}, {key[-2:] for key in believed}
        heads, tails = [], []
        for long, key in enumerate(self._keys):
            if len(key) > 2 and (key[:2] in starts or key[-2:] in ends):
                for cut in cuts(self._found.names[long], key):
                    start, end = key[:cut], key[cut:]
                    if len(end) > 1 and end in numbers and start not in believed:
                        heads.append((numbers[end], long, start))
                    if len(start) > 1 and start in believed and end not in believed:
                        tails.append((numbers[start], long, end))
        return heads, tails

    def _lists_of(self, key: int) -> set[int]:
        return set(self._lists[self._starts[key] : self._starts[key + 1]].tolist())

    def _keys_in(self, number: int) -> list[int]:
        return list(dict.fromkeys(self._found.key[self._found.entries(number)].tolist()))

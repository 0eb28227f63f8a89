"""Seeds for a kind, chosen from the lists that pages describe as it."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap
from operator import attrgetter, lt

from extractor.lists.described import MIN_FIT, OUTER, described_parts
from extractor.lists.findings import PageFindings
from extractor.lists.kinds import NAMES_IT, heads, kind_terms
from extractor.lists.mined import MinedList
from extractor.names import HAN, keys_of
from ranker.lists.list_features import sortedness
from ranker.lists.sites import independent_sites, owner
from ranker.spelling import is_cut_off, is_filler

# A long list gives more seeds, so that no part of it holds them all.
MIN_SEEDS, MAX_SEEDS, NAMES_PER_SEED = 3, 5, 3
# A name counts up to this much more for standing far from the other seeds. So many entries are one place.
SPREAD, NEAR = 0.5, 8
# A like list is a part of the leader's kind if it is shorter than this share of it.
PART = 1 / 3
# A list's weight is this power of its fit, so that one plain heading outweighs several vague titles.
SHARPNESS = 3
# A list may lead if more than the kind's last word describes it. If no other site has its like, it must be
# plainly described.
LEADING_FIT, LONE_FIT = 1 / 3, 0.65
# Lists are alike if they share a few names, and these are this share of the shorter one.
MIN_SHARED, ALIKE = 3, 0.3
# A like list that is not described as the kind still counts this much.
ECHO = 0.25
# A list's weight grows with the root of its size against the first of these. Below the second it also falls
# in proportion, since most short lists are links to other pages or the facts of one thing.
USUAL_SIZE, SHORT = 40, 20
# It is multiplied by this if the list is in alphabetical order.
SORTED = 2.5
# Shorter names, such as C, Go and NY, mean many things.
MIN_BYTES = 3
MAX_LEADERS = 100
# A list loses this share of its weight if its names are codes, which mostly stand for names that another list
# spells out.
OF_CODES = 0.7
# This is left of its fit beside a column or list that is plainly headed by the kind, and has other names.
BESIDE_NAMED = 0.45
# Such a list must weigh this much, as six plain names do.
NAMED_WEIGHT = 0.1
# On one site, a list gains this power of the weight of the other pages' lists that it takes in.
SAME_SITE = 0.8
# Longer entries are mostly headlines or blurbs.
MAX_WORDS, MAX_HAN = 4, 7

_HAN = re.compile(f"[{HAN}]")
_CODE = re.compile("[A-Z]{2,3}")
_NO_NAME = re.compile(r"[，。！？《》“”|]| - |^\W*\d[\d.,]*[%万亿kKmM]?$|[(=<>{}]|\b[a-z]{2,}\.$")


@dataclass(frozen=True)
class _List:
    page: int
    fit: float
    names: dict[str, str]

    @cached_property
    def weight(self) -> float:
        if self.fit < MIN_FIT:
            return 0.0
        plain = sum(map(_is_plain, self.names.values())) / len(self.names)
        plain *= 1 - OF_CODES * sum(map(bool, map(_CODE.fullmatch, self.names.values()))) / len(self.names)
        size = len(self.names)
        bulk = math.sqrt(size / USUAL_SIZE) * min(1, size / SHORT)
        order: float = SORTED ** float(sortedness(sum(starmap(lt, pairwise(self.names))), size))
        return self.fit**SHARPNESS * bulk * plain**2 * order


def choose_seeds(pages: Iterable[PageFindings], kind: str, excluded: Iterable[str] = ()) -> list[str]:
    """Of the described list that other sites bear out best, the names that most of them share."""
    lists, marks = list[_List](), list[list[str | int]]()
    banned = set(keys_of(list(excluded)))
    for number, page in enumerate(pages):
        marks.append([owner(page.site, page.source) if page.site else "", *page.prints])
        columns = [mined for mined in page.lists if _is_column_of(mined, kind)]
        own = list[_List]()
        for mined in page.lists:
            beside = _beside(mined, columns)
            for spelt, fit in described_parts(mined, kind, page.title):
                pairs = zip(keys_of(spelt), spelt, strict=True)
                names = {key: name for key, name in pairs if key not in banned and _may_seed(name, key, kind)}
                if len(names) > 1:
                    share = BESIDE_NAMED if beside and beside.isdisjoint(names) else 1
                    own.append(_List(number, fit * share, names))
        lists += _outdone(own)
    if not lists:
        return []
    if is_one_site := len({own[0] for own in marks}) == 1:
        marks = [[str(number), *prints] for number, (_, *prints) in enumerate(marks)]
        lists = list({(*one.names, round(one.fit, 1)): one for one in lists}.values())
    web = _Web(lists, independent_sites(marks).tolist(), is_one_site=is_one_site)
    leaders = heapq.nlargest(
        MAX_LEADERS, (one for one in lists if one.fit >= LEADING_FIT), key=attrgetter("weight")
    )
    leader = max(leaders, key=web.backing, default=None)
    return web.seeds_from(leader) if leader and web.backing(leader) else []


def _outdone(lists: list[_List]) -> list[_List]:
    """Beside a list under the kind's name, one named only from further out must share its names."""
    plain = (one for one in lists if one.fit >= NAMES_IT and one.weight >= NAMED_WEIGHT)
    if not (named := max(plain, key=attrgetter("weight"), default=None)):
        return lists
    return [
        replace(one, fit=one.fit * BESIDE_NAMED)
        if one.fit <= OUTER and len(one.names.keys() & named.names.keys()) < MIN_SHARED
        else one
        for one in lists
    ]


def _is_column_of(mined: MinedList, kind: str) -> bool:
    return mined.structure == "table" and any(_is_label(heading.text, kind) for heading in mined.headings[:1])


def _beside(mined: MinedList, columns: list[MinedList]) -> set[str]:
    """The keys in those of the columns that stand in this list's section."""
    nearest = {heading.text for heading in mined.headings[:1]}
    near = (one for one in columns if any(heading.text in nearest for heading in one.headings[1:2]))
    return {key for one in near for key in keys_of(one.texts)}


def _is_plain(name: str) -> bool:
    return len(name.split()) <= MAX_WORDS and len(_HAN.findall(name)) <= MAX_HAN and not _NO_NAME.search(name)


def _may_seed(name: str, key: str, kind: str) -> bool:
    is_word = len(key.encode()) >= MIN_BYTES and len(key) > 1 and not key.isdigit() and name.isprintable()
    return is_word and not (is_filler(name) or is_cut_off(name) or _is_label(name, kind))


def _is_label(name: str, kind: str) -> bool:
    """The word "Team" is no team, though Boston College is a college."""
    return heads(kind, name) and not kind_terms(name)[0]


class _Web:
    """Which lists share names, and on which sites they are. If on one, its pages stand for sites."""

    def __init__(self, lists: list[_List], sites: list[int], *, is_one_site: bool) -> None:
        self._lists, self._sites, self._is_one_site = lists, sites, is_one_site
        self._holding = defaultdict(list)
        for number, found in enumerate(lists):
            for key in found.names:
                self._holding[key].append(number)

    def _like(self, leader: _List) -> list[tuple[_List, int]]:
        """The lists like this one, itself too, each with how many names they share."""
        shared = Counter(number for key in leader.names for number in self._holding[key])
        return [
            (other, count)
            for number, count in shared.items()
            if count >= min(MIN_SHARED, len(leader.names))
            and count >= ALIKE * min(len(leader.names), len((other := self._lists[number]).names))
        ]

    def backing(self, leader: _List) -> float:
        """Its own weight, and what each other site adds."""
        others: defaultdict[int, float] = defaultdict(float)
        for other, shared in self._like(leader):
            if (site := self._sites[other.page]) != self._sites[leader.page]:
                others[site] = max(others[site], self._vote(other, leader, shared))
        if self._is_one_site:
            return float(leader.weight * (1 + sum(others.values())) ** SAME_SITE)
        return leader.weight + sum(others.values()) if others or leader.fit >= LONE_FIT else 0

    def _vote(self, other: _List, leader: _List, shared: int) -> float:
        """One site's templates repeat anything, so there only described lists vote, for one that has them."""
        if self._is_one_site:
            return min(1, other.weight) * shared / len(other.names)
        share = shared / min(len(leader.names), len(other.names))
        return share * (min(other.weight, leader.weight) + ECHO * leader.weight)

    def seeds_from(self, leader: _List) -> list[str]:
        """Each seed stands beside the earlier ones on many sites, and in few lists of other things."""
        like = [other for other, _ in self._like(leader)]
        clear = {
            key: len({self._sites[other.page] for other in like if key in other.names})
            / len({self._sites[self._lists[number].page] for number in self._holding[key]})
            for key in leader.names
        }
        seeds, places = list[str](), {key: (n - n % NEAR) / len(clear) for n, key in enumerate(clear)}
        gaps, with_some = dict.fromkeys(clear, 1.0), list[_List]()
        while clear and len(seeds) < min(MAX_SEEDS, max(MIN_SEEDS, len(places) // NAMES_PER_SEED)):
            worth = {
                key: clear[key] ** 0.5 * self._support(key, like) * (1 + SPREAD * gaps[key]) for key in clear
            }
            # Seeds that all stand in a short list would ask for that part of the kind.
            near = with_some if self._is_one_site else like * (len(seeds) >= MIN_SEEDS)
            within = {key for one in near if len(one.names) < PART * len(leader.names) for key in one.names}
            best = max(clear, key=lambda key: (_is_plain(leader.names[key]), key not in within, worth[key]))
            gaps = {key: min(gaps[key], abs(places[key] - places[best])) for key in clear}
            like = [other for other in like if best in other.names]
            with_some += map(self._lists.__getitem__, self._holding[best])
            seeds.append(Counter(other.names[best] for other in like).most_common(1)[0][0])
            clear = {key: share for key, share in clear.items() if key not in best and best not in key}
        return seeds

    def _support(self, key: str, lists: list[_List]) -> float:
        sites: defaultdict[int, float] = defaultdict(float)
        for found in lists:
            if key in found.names:
                sites[self._sites[found.page]] = max(sites[self._sites[found.page]], ECHO + found.weight)
        # A site's word counts for more once another bears it out.
        return sum(sites.values()) - max(sites.values(), default=0) / 2

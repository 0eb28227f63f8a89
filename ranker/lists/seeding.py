"""Seeds for a kind, chosen from the lists that pages describe as it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from extractor.lists.described import MIN_FIT, fit
from extractor.lists.findings import PageFindings
from extractor.lists.kinds import heads, kind_match
from ranker.lists.sites import independent_sites, owner
from ranker.spelling import is_cut_off, is_filler, keys_of

SEEDS = 3
# A list's weight is this power of its fit, so that one plain heading outweighs several vague titles.
SHARPNESS = 4
# Shorter names, such as C, Go and NY, mean many things.
MIN_BYTES = 3
# A further seed needs this share of the support that the first has.
MIN_SHARE = 0.1
CANDIDATES = 30


class _List(NamedTuple):
    page: int
    weight: float
    keys: dict[str, str]


def choose_seeds(pages: Iterable[PageFindings], kind: str, excluded: Iterable[str] = ()) -> list[str]:
    """Names that many sites list together as the kind, and few as something else."""
    lists, marks = list[_List](), list[list[str | int]]()
    banned = set(keys_of(list(excluded)))
    for number, page in enumerate(pages):
        marks.append([owner(page.site, page.source), *page.prints])
        for found in page.lists:
            fits = fit(kind, found, page.title)
            keys = dict(zip(keys_of(found.names), found.names, strict=True))
            lists.append(_List(number, fits**SHARPNESS * (fits >= MIN_FIT), keys))
    if not lists:
        return []
    sites = independent_sites(marks).tolist()
    clear = _clearness(lists, sites)
    lists = [found for found in lists if found.weight]
    names = {key: name for found in lists for key, name in found.keys.items()}
    usable = {key for key, name in names.items() if key not in banned and _may_seed(name, key, kind)}

    def scored(among: list[_List]) -> Counter[str]:
        """Each name's support in these lists. Ties go to the one that was listed first."""
        support = _support(among, sites)
        return Counter({key: weight * clear[key] for key, weight in support.items() if key in usable})

    def group_of(first: str, least: float) -> tuple[float, list[str]]:
        chosen, among, total = [first], lists, 0.0
        while len(chosen) < SEEDS:
            among = [found for found in among if chosen[-1] in found.keys]
            apart = (
                (key, score)
                for key, score in scored(among).most_common()
                if score >= least and not any(key in other or other in key for other in chosen)
            )
            if not (best := next(apart, None)):
                break
            chosen, total = [*chosen, best[0]], total + best[1]
        return total, chosen

    groups = [group_of(key, MIN_SHARE * score) for key, score in scored(lists).most_common(CANDIDATES)]
    _, chosen = max(groups, key=lambda group: group[0], default=(0, []))
    return [
        Counter(found.keys[key] for found in lists if key in found.keys).most_common(1)[0][0]
        for key in chosen
    ]


def _may_seed(name: str, key: str, kind: str) -> bool:
    """The kind's own words, as in "Female singers", head a group of its members."""
    is_group = heads(kind, name) and kind_match(kind, name) == 1
    is_word = len(key.encode()) >= MIN_BYTES and len(key) > 1 and not key.isdigit() and name.isprintable()
    return is_word and not (is_group or is_filler(name) or is_cut_off(name))


def _support(lists: list[_List], sites: list[int]) -> dict[str, float]:
    """For each name, the weight of each site's best list with it. The best site's counts only by half."""
    best: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for found in lists:
        site = sites[found.page]
        for key in found.keys:
            best[key][site] = max(found.weight, best[key].get(site, 0))
    return {key: sum(own.values()) - max(own.values()) / 2 for key, own in best.items()}


def _clearness(lists: list[_List], sites: list[int]) -> dict[str, float]:
    """Of the sites that list a name, the share that do so as the kind."""
    listing, describing = defaultdict(set), defaultdict(set)
    for found in lists:
        for key in found.keys:
            listing[key].add(sites[found.page])
            if found.weight:
                describing[key].add(sites[found.page])
    return {key: len(own) / len(listing[key]) for key, own in describing.items()}

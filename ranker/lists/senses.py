"""Groups among the lists that hold the seeds: Giants and Cardinals stand among football and baseball
teams.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from extractor.page import Indices
from ranker.arrays import Floats, greatest
from ranker.lists.groups import Groups
from ranker.lists.list_graph import ListGraph
from ranker.lists.sections import prior_of

# Only the likeliest lists are compared, each by its first names.
MAX_COMPARED, MAX_NAMES = 150, 600
# Groups are joined while their lists share this much of the shorter one, on average.
JOIN = 0.45
# A sense needs independent sites that agree: one site's odd list is only that.
MIN_SITES = 2
# A name is typical of a sense if this share of its sites list it.
TYPICAL = 0.3
# Two groups are one kind if a list holds this share of what sets each apart.
BRIDGE = 0.4
# So they are if the lists of one hold this share of what is typical of the other.
WITHIN = 0.5
# A heading that names the kind outweighs this many factors of e in the seeds' likelihood.
KIND_WEIGHT = 25.0
# So does a name that was marked right, or ruled out.
MARK_WEIGHT = 10.0
HEADINGS_SHOWN, MEMBERS_SHOWN = 3, 5


@dataclass(frozen=True)
class Group:
    """`share[e]` is the share of the group's sites that list entity `e`. The higher its `fit`, the likelier
    it is that the seeds were drawn from it.
    """

    lists: Indices
    sites: int
    seeds_held: float
    share: Floats
    fit: float


def groups_of(graph: ListGraph, kind_fits: Floats) -> list[Group]:
    """The best fit first. `kind_fits` says how well each list's headings name the kind that was asked for."""
    eligible = (graph.looseness == 0) & (graph.lacking == 0) & (graph.sizes > graph.seeds_held + 2)
    lists = np.flatnonzero(eligible)
    lists = lists[np.argsort(-prior_of(graph)[lists], kind="stable")][:MAX_COMPARED]
    starts = np.concatenate(([0], np.cumsum(graph.sizes))).astype(np.int64)
    members = [graph.members[starts[n] : starts[n + 1]] for n in lists]
    if len(lists) < MIN_SITES:
        return []
    others = [own[~graph.is_seed[own]][:MAX_NAMES] for own in members]
    groups = []
    for cluster in _bridged(_clusters(_overlaps(others)), others):
        sites = graph.found.site_of[lists[cluster]]
        if (count := len(set(sites.tolist()))) >= MIN_SITES:
            claims = {
                (site, e)
                for site, n in zip(sites.tolist(), cluster, strict=True)
                for e in members[n].tolist()
            }
            share = np.bincount([entity for _, entity in claims], minlength=graph.size) / count
            # The size principle: seeds are likelier to come from a small group in which they are usual.
            smoothed = (share[graph.is_seed] * count + 0.05) / (count + 0.5)
            fit = np.log(smoothed / share.sum()).mean() * graph.most + np.log(count)
            fit += KIND_WEIGHT * greatest(sites, kind_fits[lists[cluster]], sites.max() + 1).sum() / count
            fit += MARK_WEIGHT * (share @ (1.0 * graph.is_right - (graph.is_ruled_out | graph.is_wrong)))
            groups.append(
                Group(lists[cluster], count, float(graph.seeds_held[lists[cluster]].max()), share, float(fit))
            )
    return sorted(groups, key=lambda group: -group.fit)


def rivalry(groups: list[Group], chosen: int, size: int) -> Floats:
    """For each entity, how much more usual it is in another sense than in the chosen one, if that lacks
    it.
    """
    others = [group.share for number, group in enumerate(groups) if number != chosen]
    if not others:
        return np.zeros(size)
    rival: Floats = np.max(others, axis=0) * (groups[chosen].share == 0)
    return rival


def described(graph: ListGraph, groups: list[Group], number: int) -> tuple[list[str], list[str]]:
    """A group's commonest headings, and the names that set it apart most."""
    found, group = graph.found, groups[number]
    others = np.max([other.share for other in groups if other is not group], axis=0)
    telling = np.argsort(-(group.share - others) * ~graph.is_seed, kind="stable")[:MEMBERS_SHOWN]
    said = (found.headings[n] or found.titles[found.page_of[n]] for n in group.lists.tolist())
    headings = Counter(text.partition(" | ")[0] for text in said if text).most_common(HEADINGS_SHOWN)
    members = [found.names[entity] for entity in telling.tolist() if group.share[entity] > others[entity]]
    return [heading for heading, _ in headings], members


def _bridged(clusters: list[list[int]], members: list[Indices]) -> list[list[int]]:
    """Join the groups that are parts of one kind, as German and Japanese makers are: a list holds both."""
    lists = [set(own.tolist()) for own in members]
    typical, everything = [], []
    for cluster in clusters:
        counts = Counter(entity for n in cluster for entity in lists[n])
        typical.append({entity for entity, count in counts.items() if count > TYPICAL * len(cluster)})
        everything.append(set(counts))
    kinds = Groups(len(clusters))
    for one, other in combinations([n for n, cluster in enumerate(clusters) if len(cluster) > 1], 2):
        own = [typical[one] - typical[other], typical[other] - typical[one]]
        is_within = any(
            len(typical[part] & everything[whole]) >= WITHIN * len(typical[part])
            for part, whole in ((one, other), (other, one))
        )
        if is_within or any(all(len(names & held) >= BRIDGE * len(names) for names in own) for held in lists):
            kinds.join(one, other)
    joined = defaultdict[int, list[int]](list)
    for label, cluster in zip(kinds.labels().tolist(), clusters, strict=True):
        joined[label] += cluster
    return list(joined.values())


def _overlaps(members: list[Indices]) -> Floats:
    columns = np.unique(np.concatenate(members), return_inverse=True)[1]
    rows = np.repeat(np.arange(len(members)), list(map(len, members)))
    is_shared = np.bincount(columns)[columns] > 1
    columns = np.unique(columns[is_shared], return_inverse=True)[1]
    holds = np.zeros((len(members), len(columns) and columns.max() + 1), np.float32)
    holds[rows[is_shared], columns] = 1
    sizes = np.bincount(rows)
    overlaps: Floats = (holds @ holds.T) / np.minimum.outer(sizes, sizes)
    return overlaps


def _clusters(overlaps: Floats) -> list[list[int]]:
    """Average linkage."""
    clusters = {n: [n] for n in range(len(overlaps))}
    np.fill_diagonal(overlaps, -np.inf)
    while overlaps.max() >= JOIN:
        one, other = sorted(divmod(int(overlaps.argmax()), len(overlaps)))
        sizes = len(clusters[one]), len(clusters[other])
        overlaps[one] = overlaps[:, one] = (sizes[0] * overlaps[one] + sizes[1] * overlaps[other]) / sum(
            sizes
        )
        overlaps[other] = overlaps[:, other] = -np.inf
        clusters[one] += clusters.pop(other)
    return list(clusters.values())

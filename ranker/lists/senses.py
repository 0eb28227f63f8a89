"""The kinds that hold the seeds.

Giants and Cardinals stand among football teams and among baseball teams, which are rivals. Gabon and Uganda
stand among African countries and among all countries, of which the one is narrower.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from extractor.lists.kinds import NAMES_IT
from extractor.lists.parts import SEPARATOR
from extractor.page import Indices, Mask
from ranker.arrays import TINY, Floats
from ranker.lists.list_graph import FULL_SEEDS
from ranker.lists.question import LEAST_SIZE, SAMPLES, Question

# A list joins a better one's group if they share this much of their names.
JOIN = 0.5
MAX_COMPARED = 60
# A list is offered only if it is at least this pure by itself.
MIN_PURITY = 0.45
# One kind is within another that holds this share of it, and they are rivals if they share less than that.
WITHIN, APART = 0.75, 0.4
# Rivals have next to nothing in common below this share, in a closed kind and in an open one.
DISJOINT = (0.2, 0.1)
# Two groups are parts of one kind if a pure list holds this share of what sets each apart.
BRIDGE = 0.4
# A name is typical of a sense if this share of its witnesses list it.
TYPICAL = 0.3
# A name that was marked right, or ruled out, outweighs this many factors of e in the seeds' likelihood.
MARK_WEIGHT = 10.0
# What is left of the purity of a list that is wholly of another sense. A third of it is enough for that.
OTHER_SENSE, ENOUGH = 0.02, 1 / 3
# A heading names the kind only if no other fits it better by more than this.
NEARLY = 0.1
# A list holds more than its seeds' kind if more than this share of it is marked up otherwise than they are.
OTHER_MARKUP = 0.5
HEADINGS_SHOWN, MEMBERS_SHOWN, MAX_OFFERED = 3, 5, 3

Relation = Literal["sense", "narrower", "wider"]


@dataclass(frozen=True)
class Group:
    """Like lists with the seeds. `share[e]` is the share of them that hold entity `e`, if it is no seed."""

    lists: Indices
    share: Floats
    sites: int
    fit: float

    @property
    def typical(self) -> Mask:
        return self.share > TYPICAL


def _by_size(group: Group, other: Group) -> Relation:
    return "narrower" if group.typical.sum() < other.typical.sum() else "wider"


class Senses:
    """`offered` are the likeliest group and those beside it. It is empty if there is nothing to choose."""

    def __init__(self, question: Question, purity: Floats, openness: float) -> None:
        self._question, self._graph, self._purity = question, question.graph, purity
        # Where the lists are samples, two that differ need not be of two kinds, unless others bear out each.
        self._is_open = openness > SAMPLES
        is_telling = question.graph.most >= FULL_SEEDS and question.sampling(openness) < 0.5
        self._least = 1 if is_telling or not self._is_open else 2
        fit = question.fit * (question.graph.lacking == 0)
        # The kind's name over a list does not speak for its entries' other fields, nor for other kinds below.
        is_padded = (question.looseness > 0) & (question.unlike[0] > OTHER_MARKUP) | question.is_of_other_kind
        self._is_named = (fit >= max(NAMES_IT, fit.max() - NEARLY)) & ~is_padded
        groups = sorted(self._groups(), key=lambda group: -group.fit)
        named = self._named(groups)
        groups[:0] = [named] if named else []
        self.offered: list[tuple[Group, Relation]] = []
        for group in groups[1:]:
            relation = self._relation(group, groups[0])
            alike = [other for other, own in self.offered if own == relation]
            if (
                relation
                and len(alike) < MAX_OFFERED
                and not any(self._repeats(group, other, relation) for other in alike)
            ):
                self.offered.append((group, relation))
        self.offered[:0] = [(groups[0], "sense")] if self.offered else []
        self.chosen, self._is_marked = self._chosen()
        self._only = self.offered[self.chosen][0] if self._is_marked else named

    @property
    def members(self) -> Mask | None:
        """Those that are typical of the sense, if the user chose one."""
        return self.offered[self.chosen][0].typical if self._is_marked else None

    @cached_property
    def named(self) -> Mask | None:
        """Those that most of one site's plain lists under the kind's name hold, unless a sense was chosen."""
        if not self._only or self._is_marked or self._question.is_varied:
            return None
        lists = self._only.lists
        is_plain = self._is_named & (self._question.looseness == 0) & (self._purity >= MIN_PURITY)
        return self._share(lists[is_plain[lists]]) > 0.5 if is_plain[lists].any() else None

    def delivered(self, accepted: Mask) -> int | None:
        """The sense that the user chose, or else the one most like the answer, unless that is far wider."""
        if self._is_marked or not self.offered:
            return self.chosen
        alike = [(one.typical & accepted).sum() / (one.typical | accepted).sum() for one, _ in self.offered]
        best, others = int(np.argmax(alike)), accepted & ~self._graph.is_seed
        return best if (self.offered[best][0].share[others] > 0).sum() >= WITHIN * others.sum() else None

    def relations(self, accepted: Mask) -> list[Relation]:
        """Of each that is offered to the answer."""
        if not self.offered:
            return []
        if (delivered := self.delivered(accepted)) is None:
            return [
                "narrower" if accepted[one.typical].sum() >= WITHIN * one.typical.sum() else "sense"
                for one, _ in self.offered
            ]
        best = self.offered[delivered][0]
        return [
            "sense" if group is best or self._shared(group, best) < WITHIN else _by_size(group, best)
            for group, _ in self.offered
        ]

    def allowed(self) -> Floats:
        """What the chosen sense leaves of each list's purity."""
        if only := self._only:
            # A part of the chosen kind is no longer taken for the whole.
            held = self._graph.over_lists(only.typical) / max(1, only.typical.sum())
            is_other, whole = only.share == 0, (held / WITHIN).clip(0.6, 1)
            whole[only.lists[self._is_named[only.lists]]] = 1
        elif rivals := [
            group.share
            for group, relation in self.offered[1:]
            if relation == "sense" and self._excludes(group)
        ]:
            is_other = (np.max(rivals, axis=0) > 0) & (self.offered[0][0].share == 0)
            whole = np.ones(len(self._purity))
        else:
            return np.ones(len(self._purity))
        allowed: Floats = whole * OTHER_SENSE ** (self._question.mean(is_other) / ENOUGH).clip(max=1)
        return allowed

    def _excludes(self, rival: Group) -> bool:
        """Several sites must bear out each, or they share three seeds and nothing else, which a short
        sample of an open kind may do by chance.
        """
        best = self.offered[0][0]
        is_disjoint = self._graph.most >= FULL_SEEDS and self._shared(rival, best) < DISJOINT[self._is_open]
        is_disjoint &= not self._is_open or best.typical.sum() >= LEAST_SIZE
        return (min(rival.sites, best.sites) > 1 or is_disjoint) and not self._is_bridged(
            rival.typical, best.typical
        )

    def _named(self, groups: list[Group]) -> Group | None:
        """The group that the user's kind means, if the lists that are plainly headed by it agree."""
        fit, graph = self._question.fit, self._graph
        is_named = self._is_named
        witnesses = set(graph.witness[is_named].tolist())
        counts = [
            len(witnesses.intersection(graph.witness[group.lists[is_named[group.lists]]].tolist()))
            for group in groups
        ]
        is_narrowed = self._question.is_narrowed or not self._question.is_varied
        if not is_narrowed or not any(counts):
            return None
        is_agreed = max(counts) > WITHIN * len(witnesses)
        best = max(
            (group for group, count in zip(groups, counts, strict=True) if count == max(counts)),
            key=lambda group: (fit[group.lists].max(), group.typical.sum()),
        )
        # Lists under one name that differ are parts of the kind, as a league's seasons are.
        lists = np.concatenate([one.lists[is_named[one.lists]] for one in ([best] if is_agreed else groups)])
        named = replace(best, share=self._share(lists), lists=np.union1d(best.lists, lists))
        # On the web, one site's list under an open kind's name is mostly a sample of it.
        is_sample = self._is_open and self._question.is_varied and graph.found.count_hosts(lists.tolist()) < 2
        if is_sample and not self._is_section(lists, named, groups):
            return None
        # Unless some lists are largely of other things, there is nothing to narrow from.
        is_other = ((group.typical & named.typical).sum() < JOIN * group.typical.sum() for group in groups)
        return named if any(is_other) or not self._question.is_varied else None

    def _is_section(self, lists: Indices, named: Group, groups: list[Group]) -> bool:
        """Whether it is headed as "Africa" is, and its page goes on with what other sites list beside it."""
        graph = self._graph
        rest = np.any([group.typical for group in groups], axis=0) & ~named.typical
        is_beside = np.isin(graph.witness, graph.witness[lists[self._question.is_section[lists]]])
        return bool((graph.over_lists(rest)[is_beside] >= named.typical.sum()).any())

    def _share(self, lists: Indices) -> Floats:
        graph = self._graph
        share: Floats = np.bincount(
            np.concatenate(list(map(graph.members_of, lists))), minlength=graph.size
        ) / len(lists)
        return share * ~graph.is_seed

    def _shared(self, one: Group, other: Group) -> float:
        """Of the smaller."""
        return float(
            (one.typical & other.typical).sum() / (min(one.typical.sum(), other.typical.sum()) + TINY)
        )

    def described(self, number: int) -> tuple[list[str], list[str], int]:
        """A group's commonest headings, the names that set it apart most, and on how many sites it is."""
        found, group = self._graph.found, self.offered[number][0]
        lists = group.lists.tolist()
        said = (found.lists[n].heading or found.titles[found.page_of(n)] for n in lists)
        headings = Counter(SEPARATOR.join(text.split(SEPARATOR)[:2]) for text in said if text)
        members = [found.names[entity] for entity in self._telling(group)]
        return [heading for heading, _ in headings.most_common(HEADINGS_SHOWN)], members, group.sites

    def _telling(self, group: Group) -> list[int]:
        others = np.mean([other.share for other, _ in self.offered if other is not group], axis=0)
        own = np.flatnonzero(group.share)
        telling: list[int] = own[
            np.argsort((others - group.share)[own], kind="stable")[:MEMBERS_SHOWN]
        ].tolist()
        return telling

    def _chosen(self) -> tuple[int, bool]:
        """The user's choice is stored as the names that were shown for it."""
        graph, sense = self._graph, self._graph.found.corrections.sense
        wanted = graph.entity[[n for n, key in enumerate(graph.found.keys if sense else ()) if key in sense]]
        if not len(wanted) or not self.offered:
            return 0, False
        fits = [
            (group.typical[wanted].sum(), len(set(self._telling(group)) & set(wanted)))
            for group, _ in self.offered
        ]
        return fits.index(max(fits)), max(fits)[0] > 0

    def _groups(self) -> list[Group]:
        graph, likelihood = self._graph, self._question.likelihood * self._purity
        is_telling = graph.sizes > graph.seeds_held + 2 * (self._question.fit < NAMES_IT)
        is_good = (
            (graph.lacking == 0)
            & ((self._purity >= MIN_PURITY) | self._is_named & (self._question.looseness == 0))
            & is_telling
        )
        lists = np.flatnonzero(is_good)[np.argsort(-likelihood[is_good], kind="stable")]
        # The likeliest are the smallest, and the wider kinds must not be crowded out.
        lists = np.concatenate(
            (lists[: MAX_COMPARED // 2], lists[MAX_COMPARED // 2 :][:: 1 + 2 * len(lists) // MAX_COMPARED])
        )
        shared = graph.shared_names(lists)
        sizes = np.diag(shared)
        is_alike, leaders = shared >= JOIN * (sizes[:, None] + sizes - shared), list[int]()
        joined: dict[int, dict[int, int]] = {}
        for number, own in enumerate(lists.tolist()):
            if (leader := next((other for other in leaders if is_alike[number, other]), number)) == number:
                leaders.append(number)
            joined.setdefault(leader, {}).setdefault(int(graph.witness[own]), own)
        marks, groups = 1.0 * graph.is_right - graph.is_ruled_out, []
        site = graph.found.site_of_page
        for group in (np.array(list(own.values())) for own in joined.values()):
            share, pages = (
                self._share(group),
                [page for n in graph.witness[group] for page in graph.found.witnesses[n].pages],
            )
            fit = np.log(likelihood[group].sum()) + MARK_WEIGHT * (share @ marks)
            sites = {site[page] if graph.found.host_of(page) else -1 for page in pages}
            groups.append(Group(group, share, len(sites), float(fit)))
        return groups

    def _relation(self, group: Group, best: Group) -> Relation | None:
        found, own, other = self._graph.found, group.typical, best.typical
        if (shared := self._shared(group, best)) >= WITHIN:
            has_heading = any(found.lists[number].heading for number in group.lists.tolist())
            is_union = self._question.looseness[group.lists].min() > 0 and len(group.lists) < 2
            if is_union or not has_heading or self._repeats(group, best, "wider"):
                return None
            return _by_size(group, best)
        least = 2 if self._is_bridged(own, other) else self._least
        is_own_part = set(self._graph.witness[group.lists]) <= set(self._graph.witness[best.lists])
        return (
            "sense"
            if shared < APART and min(len(group.lists), len(best.lists)) >= least and not is_own_part
            else None
        )

    def _is_bridged(self, one: Mask, other: Mask) -> bool:
        """German and Japanese makers are parts of one kind, since a list holds both."""
        graph = self._graph
        holds = [graph.over_lists(own) >= BRIDGE * own.sum() for own in (one & ~other, other & ~one)]
        return bool(
            (holds[0] & holds[1] & (self._purity >= MIN_PURITY) & (self._question.looseness < 0.3)).any()
        )

    def _repeats(self, group: Group, other: Group, relation: Relation) -> bool:
        shared, sizes = (group.typical & other.typical).sum(), (group.typical.sum(), other.typical.sum())
        return bool(shared >= (APART * min(sizes) if relation == "sense" else JOIN * max(sizes)))

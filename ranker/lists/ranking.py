"""The default method's answer: one row for each entity, with where the list ends and how complete it is."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from extractor.page import Indices
from ranker.arrays import Floats, greatest
from ranker.lists.aliases import known_entities, merged
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import MAX_SOURCES
from ranker.lists.judgement import ACCEPTED, Judgement
from ranker.lists.kind_fit import headings_fit, kind_fit
from ranker.lists.list_graph import ListGraph
from ranker.lists.model import Weights, shipped
from ranker.lists.senses import described, groups_of, rivalry
from ranker.spelling import distinct, is_cut_off, keys_of
from ranker.thesaurus import Thesaurus

MAX_ALIASES = 20
# A list speaks for a name if it is at least this share as pure as the name's best list.
GOOD_SHARE = 0.3
MIN_SITES_TO_ESTIMATE = 3
# Another round is not worth its time once the list is this complete or, without a search, rests on this
# many sites. It needs a few new names to go on, and takes no more than a few hundred.
COMPLETE, ENOUGH_SITES = 0.9, 6
MIN_NEW, MAX_NEW = 3, 300


@dataclass(frozen=True)
class RankedEntity:
    entity: int
    names: list[str]
    score: float
    accepted: bool
    pages: list[int]


class Ranking:
    """Names are judged, merged where they are one thing, and judged again. `found` must hold a list.

    `kind` is what the user calls the seeds' kind.
    """

    def __init__(
        self,
        found: FoundLists,
        *,
        kind: str = "",
        min_score: float = ACCEPTED,
        min_sites: int = 1,
        thesaurus: Thesaurus | None = None,
        weights: Weights | None = None,
    ) -> None:
        self.found, self._sense, self._weights = found, found.corrections.sense, weights or shipped()
        self.min_score = min_score
        self._named = headings_fit(found, kind)
        known = known_entities(found, thesaurus)
        self._judge(known)
        if ((entity := merged(self.judgement)) != known).any():
            del self.judgement, self.graph
            self._judge(entity)
        graph, judgement = self.graph, self.judgement
        listed = np.bincount(graph.members, minlength=graph.size) > 0
        purity = graph.over_lists(judgement.chance * ~graph.is_seed) / (graph.sizes - graph.seeds_held).clip(
            1
        )
        beside = greatest(
            graph.members, ((graph.seeds_held > 1) & (purity > GOOD_SHARE))[graph.lists], graph.size
        )
        self.strays = graph.is_seed & listed & (beside == 0) & beside.any() & self._sites_agree()
        given = graph.is_seed & ~self.strays | graph.is_right
        chance = np.minimum(judgement.chance, self._ceiling())
        self.is_held_down = (chance < judgement.chance) & ~given
        self.scores = np.where(given, 1, chance) * ~(graph.is_ruled_out | graph.is_wrong)
        self.scores[self.strays] = self.scores[self.strays].clip(max=0.4)
        self.scores = self.scores.round(4)
        self.sites_of = graph.over_claims(judgement.vote > GOOD_SHARE)
        self.accepted = (self.scores > min_score) & (self.sites_of >= min_sites * (min_sites > 1)) | (
            self.scores == 1
        ) & given
        order = np.lexsort((-np.where(given, np.inf, judgement.odds), -self.scores, ~self.accepted))
        self.order: Indices = order[listed[order]]

    def _judge(self, entity: Indices) -> None:
        self.graph = graph = ListGraph(self.found, entity)
        self.groups = groups_of(graph, self._named)
        wanted = [n for n, key in enumerate(self.found.keys) if key in self._sense] if self._sense else []
        self.chosen = max(
            range(len(self.groups)), key=lambda n: self.groups[n].share[entity[wanted]].sum(), default=0
        )
        self.judgement = Judgement(
            graph, self._weights, kind_fit(graph, self._named), rivalry(self.groups, self.chosen, graph.size)
        )

    def _ceiling(self) -> Floats:
        """Ruling out weakens good lists too. While sites still agree, one site's word gains nothing by it."""
        graph, judgement = self.graph, self.judgement
        is_shared = np.bincount(graph.claimed, minlength=graph.size) > 1
        if not (
            judgement.is_tainted.any() and (is_shared & ~graph.is_seed & (judgement.chance > ACCEPTED)).any()
        ):
            return np.ones(graph.size)
        plain = copy(graph)
        plain.is_ruled_out = np.zeros(graph.size, np.bool_)
        before = Judgement(plain, self._weights, kind_fit(graph, self._named), judgement.rival)
        return np.where(is_shared, 1, before.chance)

    def _sites_agree(self) -> bool:
        """Only then does it say something that a seed never stands beside the others."""
        return bool(self.judgement.list_features["open_kind"][0] < 0.5)

    def rows(self) -> Iterator[RankedEntity]:
        """Best first. A row's names and pages are best first too."""
        graph, found = self.graph, self.found
        # A list that adds nothing to its site's better ones is as pure as its names are likely.
        purity = graph.over_lists(self.scores) / graph.sizes
        weights = np.bincount(
            found.spelling, np.repeat(purity**2, np.diff(found.starts)), len(found.spellings)
        )
        is_typed = weights == 0
        weights -= np.fromiter(map(is_cut_off, found.spellings), np.bool_) * weights.max()
        # A seed goes by the spelling of the pages, if the user's differs only in case or width.
        weights[np.isin(found.key, found.key[found.seeds])] += 2 * weights.max()
        weights[found.seeds] += np.where(is_typed[found.seeds], 0, weights.max())
        spellings, spelling_starts = self._grouped(graph.entity[found.key], weights)
        # Of lists that are as pure, the first by address comes first, wherever the pages are kept.
        by_address = np.argsort(np.argsort(np.array(found.sources, object)))[found.page_of]
        places = np.argsort(np.lexsort((by_address, -purity.round(6)))).astype(np.int32)
        entries, entry_starts = self._grouped(graph.members, -places[graph.lists])
        names = list(map(found.spellings.__getitem__, spellings.tolist()))
        for entity in self.order.tolist():
            own = names[spelling_starts[entity] : spelling_starts[entity + 1]]
            own = distinct(own)[: 1 + MAX_ALIASES] if len(own) > 1 else own
            lists = graph.lists[entries[entry_starts[entity] : entry_starts[entity + 1]]]
            if len(lists) > 1:
                lists = lists[purity[lists] >= GOOD_SHARE * purity[lists[0]]]
            pages = list(dict.fromkeys(found.page_of[lists].tolist()))[:MAX_SOURCES]
            yield RankedEntity(entity, own, float(self.scores[entity]), bool(self.accepted[entity]), pages)

    def senses(self) -> list[tuple[list[str], list[str], int, bool]]:
        """If there are several: each one's headings, telling members and sites, and whether it is chosen."""
        return [
            (*described(self.graph, self.groups, number), group.sites, number == self.chosen)
            for number, group in enumerate(self.groups if len(self.groups) > 1 else ())
        ]

    def stray_seeds(self) -> list[str]:
        found = self.found
        return [
            found.spellings[seed] for seed in found.seeds if self.strays[self.graph.entity[found.key[seed]]]
        ]

    def newly_trusted(self, known: Sequence[str], searching: bool) -> list[str]:
        """The names, best first, that another round should add to the `known` ones, if it is needed."""
        if (self.completeness or 0) >= COMPLETE or (self.sites >= ENOUGH_SITES and not searching):
            return []
        old = set(keys_of(known))
        accepted = takewhile(lambda row: row.accepted, self.rows())
        new = list(islice((row.names[0] for row in accepted if old.isdisjoint(keys_of(row.names))), MAX_NEW))
        return new if len(new) >= MIN_NEW else []

    @cached_property
    def sites(self) -> int:
        """How many independent sites have a good list."""
        return len(np.unique(self.graph.site[(self.judgement.vote > GOOD_SHARE) & self.graph.is_open]))

    @cached_property
    def completeness(self) -> float | None:
        """The accepted share of the concept, by Chao's estimate from names on one site and on two."""
        seen = self.graph.over_claims(self.judgement.vote > GOOD_SHARE / 2) * self.accepted
        once, twice = (float(self.scores[seen == times].sum()) for times in (1, 2))
        if self.sites < MIN_SITES_TO_ESTIMATE or (seen > 1).sum() < 0.1 * (seen > 0).sum():
            return None
        unseen = max(0, once * (once - 1)) / (2 * (twice + 1)) * (self.sites - 1) / self.sites
        # Names that only just missed the cut count by their chance of belonging.
        unseen += self.scores[(self.scores > GOOD_SHARE) & ~self.accepted].sum()
        return round(float((accepted := self.accepted.sum()) / (accepted + unseen)), 2)

    def _grouped(self, entities: Indices, weights: np.ndarray) -> tuple[Indices, list[int]]:
        """An order by entity and then by falling weight, and where in it each entity starts."""
        order = np.lexsort((-weights, entities))
        return order.astype(np.int32), [
            0,
            *np.cumsum(np.bincount(entities, minlength=len(self.scores))).tolist(),
        ]

"""The default method's answer: one row for each entity, with where the list ends and how complete it is."""

from array import array
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from extractor.linear import log_odds
from extractor.lists.kinds import NAMES_IT
from extractor.lists.parts import SEPARATOR
from extractor.names import fold, keys_of
from extractor.page import Indices, Mask
from ranker.arrays import Floats, grouped, logistic
from ranker.lists.aliases import known_entities, merged
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import MAX_SOURCES
from ranker.lists.judgement import ACCEPTED, Judgement, Models
from ranker.lists.list_graph import ListGraph
from ranker.lists.question import SAMPLES, Question
from ranker.lists.senses import Senses
from ranker.spelling import distinct, is_cut_off
from ranker.thesaurus import Thesaurus

MAX_ALIASES, NEIGHBOURS = 20, 4
# A spelling counts by this power of its number of letters.
FULLER = 0.4
# A list speaks for a name if it is this pure, or this share as pure as the name's best list.
GOOD_SHARE = 0.3
# A list's purity is multiplied by this if it holds a name that was ruled out.
RULED_OUT = 0.05
# A name that this share of the good lists hold marks no neighbourhood. Ruling it out only removes its row.
COMMON = 0.9
# Another round is worth its time only for a kind that is this open, on one site or on several, and that has
# fewer witnesses than `PLENTY`. It takes the names that score above `TRUSTED`, if enough of them are new.
OPEN, PLENTY, ENOUGH_SITES = (0.7, 0.55), 100, 6
TRUSTED, MIN_NEW, MAX_NEW = 0.15, 3, 600
# Reading one site's pages again for more than so many is not worth its time if less than this share of their
# votes are a name's only one. That is Good and Turing's estimate of how much is unseen.
MANY, UNSEEN = 100, 0.01
# They must have this share of a seed's PageRank, or the rounds would drift into a neighbouring kind.
NEAR = 0.01
# That is this share of them if it would only read the same pages again, and that share if it searches.
# A few are enough while only one site of several has the seeds.
NEW_SHARE = (0.65, 0.4)
# Completeness is estimated only if this many sites have a list that is this much like the answer.
MIN_SITES_TO_ESTIMATE, LIKE_THE_ANSWER = 3, 0.7


@dataclass(frozen=True, slots=True)
class RankedEntity:
    """Its `names` and the `lists` that speak for it are best first."""

    entity: int
    names: list[str]
    score: float
    accepted: bool
    lists: Sequence[int]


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
        models: Models | None = None,
    ) -> None:
        self.found, self.min_score, self._kind, self._models = found, min_score, kind, models
        known = known_entities(found, thesaurus)
        self.judgement, self.senses = self._judged(ListGraph(found, known))
        if ((entity := merged(self.judgement)) != known).any():
            del self.judgement, self.senses
            self.judgement, self.senses = self._judged(ListGraph(found, entity))
        self.graph = graph = self.judgement.graph
        listed = graph.is_listed
        self.strays = self._strays() & listed
        given = graph.is_seed & ~self.strays | graph.is_right
        own = self.judgement.chance * listed
        chance = np.minimum(np.where(own > ACCEPTED, own, np.maximum(own, self._floor())), self._ceiling())
        self.is_held = (chance != self.judgement.chance) & listed & ~given
        self.scores: Floats = np.where(given, 1, chance) * ~(graph.is_ruled_out | graph.is_wrong)
        self.scores[self.strays & ~given] = self.scores[self.strays & ~given].clip(max=0.4)
        self.scores = self.scores.round(4)
        self.accepted: Mask = self.scores > min_score
        if min_sites > 1:
            self.accepted &= given | (self.sites_of >= min_sites)
        order = np.lexsort((-np.where(given, np.inf, self.judgement.odds), -self.scores, ~self.accepted))
        self.order: Indices = order[(listed | graph.is_right)[order]]

    def _judged(self, graph: ListGraph) -> tuple[Judgement, Senses]:
        question = Question(graph, self._kind)
        plain = Judgement(question, np.ones(len(graph.sizes)), self._models)
        if (outside := question.outside_kind).any() and (plain.openness <= SAMPLES or not question.is_varied):
            return self._judged(graph.without_seeds(outside))
        senses = Senses(
            question, logistic(log_odds(plain.prior_features, plain.models["prior"])), plain.openness
        )
        allowed = senses.allowed() * RULED_OUT ** (self._is_tainted(question) | self._is_astray(plain))
        if (allowed == 1).all() and senses.members is None and senses.named is None:
            return plain, senses
        judgement = Judgement(question.within(allowed), allowed, self._models, senses.members, senses.named)
        return judgement, senses

    def _is_tainted(self, question: Question) -> Mask:
        """Which lists hold a name that was ruled out, unless nearly all the good ones do."""
        graph = question.graph
        is_good = (graph.lacking == 0) & (question.looseness == 0)
        spread = graph.over_members(is_good) / max(1, is_good.sum())
        # A few stubs that lack a name are no other neighbourhood.
        bulk = is_good * (graph.sizes - graph.seeds_held)
        is_common = (spread >= COMMON) | (spread > 0.5) & (graph.over_members(bulk) >= COMMON * bulk.sum())
        return graph.over_lists(graph.is_ruled_out & ~is_common) > 0

    def _is_astray(self, judgement: Judgement) -> Mask:
        """Which lists hold only a seed that never stands beside the others, unless lists are mere samples."""
        graph = judgement.graph
        is_alone = graph.is_seed & (graph.over_members(graph.seeds_held > 1) == 0)
        is_closed = graph.most > 1 and judgement.openness <= SAMPLES
        return (graph.over_lists(is_alone & is_closed) > 0) & ~(graph.over_lists(graph.is_right) > 0)

    def _ceiling(self) -> Floats:
        """Taking lists away lifts the rest. While most of the answer stands, no name gains by that."""
        graph, found = self.graph, copy(self.found)
        if found.lists is found.unmarked_lists and not graph.is_ruled_out.any():
            return np.ones(graph.size)
        found.lists, found.witnesses, found.negatives = found.unmarked_lists, found.unmarked_witnesses, []
        found.corrections = replace(found.corrections, sites={})
        before = self._judged(ListGraph(found, graph.entity))[0].chance
        was_accepted = (before > ACCEPTED) & ~graph.is_seed
        if 2 * (was_accepted & (self.judgement.chance > ACCEPTED)).sum() <= was_accepted.sum() * (
            1 - graph.is_ruled_out.any() / 2
        ):
            return np.ones(graph.size)
        is_free = graph.over_members(self.judgement.is_vouched) > 0
        if graph.is_ruled_out.any():
            is_free |= np.bincount(graph.claimed, minlength=graph.size) > 1
        return np.where(is_free, 1, before)

    def _floor(self) -> Floats:
        """A right mark on a name that is accepted without it may add names, but takes none away."""
        graph = copy(self.graph)
        marked = graph.is_right & ~graph.is_seed
        if not marked.any():
            return np.zeros(graph.size)
        graph.is_right = np.zeros_like(marked)
        before = self._judged(graph)[0].chance
        if (needed := marked & (before <= ACCEPTED)).any():
            graph.is_right = needed
            before = self._judged(graph)[0].chance
        floor: Floats = before * (before > ACCEPTED) * graph.is_listed
        return floor

    def _strays(self) -> Mask:
        """Seeds that are outside the user's kind, and those that no good list sets beside another, though the
        lists are no mere samples.
        """
        graph = self.graph
        outside = ~graph.is_seed & graph.among(self.found.key[self.found.seeds])
        is_good = (graph.seeds_held > 1) & (self.judgement.question.mean(self.judgement.chance) > GOOD_SHARE)
        is_good[self.judgement.question.leaders[:1]] |= is_good.any()
        beside = graph.over_members(is_good) > 0
        strays: Mask = outside | graph.is_seed & ~beside & beside.any() & (self.judgement.openness <= SAMPLES)
        return strays

    def rows(self) -> Iterator[RankedEntity]:
        """Best first."""
        graph, found, votes = self.graph, self.found, self.judgement.votes
        purity = graph.over_lists(self.scores) / graph.sizes
        usage, places = self._usage(purity), found.places_by(purity)
        spellings_of, claims_of = (
            grouped(entities, graph.size) for entities in (graph.entity[found.key], graph.claimed)
        )
        for entity in map(int, self.order):
            spellings, lists = spellings_of(entity), votes.best[claims_of(entity)]
            if len(lists) > 1:
                lists = lists[purity[lists] >= GOOD_SHARE * purity[lists].max()]
                lists = lists[np.argsort(places[lists])[:MAX_SOURCES]]
            names = [found.spellings[n] for n in sorted(spellings.tolist(), key=lambda n: -usage[n])]
            names = distinct(names)[: 1 + MAX_ALIASES] if len(names) > 1 else names
            score, accepted = float(self.scores[entity]), bool(self.accepted[entity])
            yield RankedEntity(entity, names, score, accepted, array("i", lists.tolist()))

    def _usage(self, purity: Floats) -> Floats:
        """For each spelling, its claim to be its row's name. Of two that are as usual, the fuller wins."""
        found = self.found
        weights = found.usage(purity**2 * 0.5**self.graph.lacking)
        is_listed = weights > 0
        weights *= np.fromiter(map(len, found.keys), np.float64)[found.key] ** FULLER
        weights -= np.fromiter(map(is_cut_off, found.spellings), np.bool_) * weights.max()
        # A seed goes by the spelling of the pages, if the user's differs only in case or width.
        of_seeds = np.flatnonzero(np.isin(found.key, found.key[found.seeds])).tolist()
        weights[of_seeds] += 2 * weights.max()
        typed = {fold(found.spellings[seed]) for seed in found.seeds}
        weights[[n for n in of_seeds if fold(found.spellings[n]) in typed and is_listed[n]]] += (
            2 * weights.max()
        )
        return weights

    def stray_seeds(self) -> list[str]:
        found = self.found
        return [
            found.spellings[seed] for seed in found.seeds if self.strays[self.graph.entity[found.key[seed]]]
        ]

    def lone_seeds(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each seed that is listed, with the heading of its purest list and its neighbours there."""
        graph, found = self.graph, self.found
        for seed in found.seeds:
            entity = graph.entity[found.key[seed]]
            if len(lists := graph.lists[graph.members == entity]):
                number = int(lists[self.judgement.votes.purity[lists].argmax()])
                members = graph.members_of(number).tolist()
                others = [
                    found.names[other]
                    for other in members[max(0, members.index(entity) - 2) :]
                    if other != entity
                ]
                yield (
                    found.spellings[seed],
                    found.lists[number].heading.partition(SEPARATOR)[0],
                    others[:NEIGHBOURS],
                )

    def newly_trusted(self, known: Sequence[str], *, is_varied: bool, searching: bool = False) -> list[str]:
        """The names, best first, that another round should add to the `known` ones, if it is needed.

        Pages that are `varied` come from several sites, of which a few say little of a kind.
        """
        question = self.judgement.question
        is_open = self.judgement.openness >= OPEN[is_varied]
        witnesses = len(set(self.graph.witness[self.graph.is_seeded].tolist()))
        is_needed = (
            searching or (is_varied and question.sites < ENOUGH_SITES) or (is_open and witnesses < PLENTY)
        )
        if not is_needed or (self.completeness or 0) >= COMMON:
            return []
        old, found = set(keys_of(known)), self.found
        is_trusted = (self.scores > TRUSTED) & (self.judgement.reach > NEAR)
        likely = self.order[is_trusted[self.order]][:MAX_NEW].tolist()
        if not (searching or is_varied) and len(likely) > MANY:
            votes = self.graph.over_claims(self.judgement.votes.vote > GOOD_SHARE)[likely]
            if (votes <= 1).sum() < UNSEEN * votes.sum():
                return []
        new = list(
            islice((found.names[entity] for entity in likely if found.keys[entity] not in old), MAX_NEW)
        )
        share = 0 if is_varied and question.sites == 1 else NEW_SHARE[searching]
        return new if len(new) >= max(MIN_NEW, share * len(likely)) else []

    @cached_property
    def sites_of(self) -> Floats:
        """For each entity, how many independent sites have it in a good list."""
        graph, is_good = self.graph, self.judgement.votes.vote > GOOD_SHARE
        sites = self._sites_of_witnesses
        claims = zip(graph.claimed[is_good].tolist(), graph.claimant[is_good].tolist(), strict=True)
        pairs = {(entity, site) for entity, witness in claims for site in sites[witness]}
        return np.bincount([entity for entity, _ in pairs], minlength=graph.size).astype(np.float64)

    def sites_with(self, lists: Mask) -> int:
        return len(
            set[int]().union(*map(self._sites_of_witnesses.__getitem__, self.graph.witness[lists].tolist()))
        )

    @cached_property
    def _sites_of_witnesses(self) -> list[tuple[int, ...]]:
        site = self.found.site_of_page.tolist()
        return [tuple(set(map(site.__getitem__, witness.pages))) for witness in self.found.witnesses]

    @cached_property
    def completeness(self) -> float | None:
        """The accepted share of the kind, if several sites give much the same answer by themselves.

        Names that missed the cut count by their chance of belonging, and unseen ones by Chao's estimate.
        """
        graph, votes, accepted = self.graph, self.judgement.votes, self.accepted.sum()
        question, held = self.judgement.question, graph.over_lists(self.accepted)
        is_like = held >= LIKE_THE_ANSWER * (graph.sizes + accepted - held)
        if not self.judgement.has_evidence or self.sites_with(is_like) < MIN_SITES_TO_ESTIMATE:
            return None
        # Saved pages without a host may be one site's, which repeats a part of the kind beside the whole.
        is_plain = (question.looseness == 0) | (question.fit >= NAMES_IT)
        is_wider = (graph.lacking == 0) & is_plain & (graph.sizes > 2 * accepted)
        if not question.is_varied and (is_wider & (held >= LIKE_THE_ANSWER * accepted)).any():
            return None
        witnesses = np.array(list(map(len, self._sites_of_witnesses)))[graph.claimant]
        seen = graph.over_claims(witnesses * (votes.vote > GOOD_SHARE)) * self.accepted
        once, twice = (float(self.scores[seen == times].sum()) for times in (1, 2))
        unseen = max(0, once * (once - 1)) / (2 * (twice + 1))
        unseen += self.scores[(self.scores > TRUSTED) & ~self.accepted].sum()
        return round(float(accepted / (accepted + unseen)), 2)

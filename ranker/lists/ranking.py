"""The default method's answer: one row for each entity, with where the list ends and how complete it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from extractor.page import Indices
from ranker.arrays import logistic
from ranker.lists.aliases import merged
from ranker.lists.belief import ACCEPTED, Belief
from ranker.lists.found_lists import FoundLists
from ranker.lists.graph import MAX_SOURCES
from ranker.lists.tuning import Tuning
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
    """Names are ranked, merged where they are one thing, and ranked again. `evidence` must hold a list."""

    def __init__(
        self,
        evidence: FoundLists,
        tuning: Tuning | None = None,
        *,
        aliases: bool = True,
        thesaurus: Thesaurus | None = None,
    ) -> None:
        self.evidence = evidence
        known = thesaurus.entities(evidence.keys)[evidence.key] if thesaurus else evidence.key
        self.belief = belief = Belief(evidence, known, tuning or Tuning())
        if aliases and ((entity := merged(belief)) != known).any():
            self.belief = belief = Belief(evidence, entity, tuning or Tuning())
        listed = np.bincount(belief.members, minlength=len(evidence.keys)) > 0
        together = np.bincount(belief.members, belief.seeds_held[belief.lists] > 1, len(listed)) > 0
        # Where sites agree well, a seed that never stands beside the others is not of their kind.
        self.strays = (
            belief.is_seed & listed & ~together & (belief.seeds_held.max() > 1 and belief.overlap > 0.5)
        )
        given = belief.is_seed & ~self.strays
        self.scores = np.where(given, 1, logistic(belief.odds)) * ~belief.is_ruled_out
        self.scores[self.strays] = self.scores[self.strays].clip(max=0.4)
        order = np.argsort(
            -np.where(given, np.inf, np.where(self.scores < ACCEPTED, self.scores - 99, belief.odds)),
            kind="stable",
        )
        self.order: Indices = order[listed[order]]

    def rows(self) -> Iterator[RankedEntity]:
        """Best first. A row's names and pages are best first too."""
        belief, evidence = self.belief, self.evidence
        weights = np.bincount(evidence.spelling, belief.purity[evidence.list_of], len(evidence.spellings))
        weights -= np.fromiter(map(is_cut_off, evidence.spellings), np.bool_) * weights.max()
        weights[evidence.seeds] = np.inf
        spellings, spelling_starts = self._grouped(belief.entity, weights)
        entries, entry_starts = self._grouped(belief.members, belief.purity[belief.lists])
        lists = belief.lists[entries]
        purity, pages = belief.purity[lists], evidence.page_of[lists].tolist()
        good = purity >= GOOD_SHARE * purity[np.array(entry_starts)[belief.members[entries]]]
        counts = np.bincount(belief.members[entries], good, len(self.scores)).astype(np.int64).tolist()
        names = list(map(evidence.spellings.__getitem__, spellings.tolist()))
        for entity, score in zip(self.order.tolist(), self.scores[self.order].round(4).tolist(), strict=True):
            own, first = names[spelling_starts[entity] : spelling_starts[entity + 1]], entry_starts[entity]
            own = distinct(own)[: 1 + MAX_ALIASES] if len(own) > 1 else own
            sources = list(dict.fromkeys(pages[first : first + counts[entity]]))[:MAX_SOURCES]
            yield RankedEntity(entity, own, score, score > ACCEPTED, sources)

    def stray_seeds(self) -> list[str]:
        evidence = self.evidence
        return [evidence.spellings[seed] for seed in evidence.seeds if self.strays[self.belief.entity[seed]]]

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
        return len(np.unique(self.belief.site[self.belief.vote > GOOD_SHARE]))

    @cached_property
    def completeness(self) -> float | None:
        """The accepted share of the concept, by Chao's estimate from names on one site and on two."""
        belief = self.belief
        good = belief.vote > GOOD_SHARE / 2
        seen = np.bincount(belief.claimed[good], minlength=len(self.scores)) * (self.scores > ACCEPTED)
        once, twice = (float(self.scores[seen == times].sum()) for times in (1, 2))
        if self.sites < MIN_SITES_TO_ESTIMATE or (seen > 1).sum() < 0.1 * (seen > 0).sum():
            return None
        unseen = max(0, once * (once - 1)) / (2 * (twice + 1)) * (self.sites - 1) / self.sites
        # Names that only just missed the cut count by their chance of belonging.
        unseen += self.scores[(self.scores > GOOD_SHARE) & (self.scores <= ACCEPTED)].sum()
        return round(float((accepted := (self.scores > ACCEPTED).sum()) / (accepted + unseen)), 2)

    def _grouped(self, entities: Indices, weights: np.ndarray) -> tuple[Indices, list[int]]:
        """An order by entity and then by falling weight, and where in it each entity starts."""
        order = np.lexsort((-weights, entities))
        return order, entities[order].searchsorted(np.arange(len(self.scores) + 1)).tolist()

"""How pure each list is, the walk that this weighs, and how likely each name is to belong."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from extractor.linear import Weights, chance, log_odds, models_in
from extractor.page import Mask
from ranker.arrays import Floats, logistic, maxima
from ranker.lists.list_features import coverage, prior_features, purity_features
from ranker.lists.list_graph import FULL_SEEDS
from ranker.lists.meanings import terms
from ranker.lists.name_features import name_features
from ranker.lists.question import Features, Question
from ranker.lists.votes import Votes

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
Models = Mapping[str, Weights]

# A name is accepted above this score, unless the user sets another.
ACCEPTED = 0.5
# The purity of a list that the user marked right.
APPROVED = 0.99
# What is left of the purity of a list that its page calls another kind than the seeds' section.
OTHER_KIND = 0.4
# If all the evidence is one site's menus, headers or footers, no name scores more than this.
LONE_MENU = 0.7
# A list's weight in the walk is the square of its purity, times a power of its size. For each missing seed it
# loses a power of e. The first of each pair holds where the kind is closed, and the second where it is open.
SIZE_POWERS, MISSING_SEED = (-0.5, 3.0), (2.0, 0.6)
# Size counts up to this, or one huge list would draw the whole walk and so confirm itself.
FULL_SIZE = 250
# It gains this power of e if its heading names a closed kind. An open one's name heads mere samples.
NAMED = 3.0
# It loses these if the seeds span it and other parts of its witness, and for mixed markup throughout.
SPANNED, MIXED = 1.0, 10.0
# Some of the seeds may meet by chance in a list that is longer than the first. Where nothing speaks of the
# user's kind, they all may in a single list that is longer than the second.
CROWD, LONE_CROWD = 500, 100
# The log odds that a name loses for being a word of any menu, and for all its lists being against it.
FILLER, AGAINST = -8.0, -6.0
# Those that it gains for being of the sense that the user chose.
CHOSEN = 6.0
# The walk spreads thin over a large kind. A name in the likeliest lists of so many sites has these log odds.
ATTESTED, SURE = 4, 2.0
# One that a site lists under the kind's name has these, however many of its shorter lists lack it.
LIKELY = 1.0
# Any list has slips: this many times the root of its length. Past those, one wrong name among so many makes
# it wholly against the others.
SLIPS, WRONG_AMONG = 1 / 3, 6


class _FirstWalk(NamedTuple):
    features: Features
    coverage: Floats
    usual: float


class Judgement:
    """Four logistic models, fitted by `benchmarks/fit_lists.py`, each of which feeds the next.

    `allowed` is what the chosen sense and the names ruled out leave of each list's purity. `chosen` are the
    usual members of a sense that the user chose, and `named` those of one that the user's kind names.
    """

    def __init__(
        self,
        question: Question,
        allowed: Floats,
        models: Models | None = None,
        chosen: Mask | None = None,
        named: Mask | None = None,
    ) -> None:
        self.question, self.graph, self.allowed = question, question.graph, allowed
        nothing = np.zeros(self.graph.size, np.bool_)
        self._chosen, self._named = (nothing if names is None else names for names in (chosen, named))
        self.models = models or models_in(WEIGHTS_FILE)

    @cached_property
    def openness(self) -> float:
        """The share of the kind that the seeds' likeliest lists are thought to lack."""
        fitted = chance(log_odds(self.question.openness_features(), self.models["openness"]))
        return min(fitted, self.question.greatest_openness)

    @cached_property
    def prior_features(self) -> Features:
        return prior_features(self.question, self.openness)

    @cached_property
    def _first_walk(self) -> _FirstWalk:
        prior = log_odds(self.prior_features, self.models["prior"])
        votes = Votes(self.question, self._as_marked(logistic(prior)))
        reach = self.graph.reach(self._weights(votes.purity))
        features = purity_features(votes, prior, reach, self.openness)
        return _FirstWalk(features, coverage(self.question, reach), votes.usual)

    @property
    def purity_features(self) -> Features:
        return self._first_walk.features

    @cached_property
    def votes(self) -> Votes:
        return Votes(
            self.question, self._as_marked(logistic(log_odds(self.purity_features, self.models["purity"])))
        )

    @cached_property
    def weights(self) -> Floats:
        """Of the lists, in the second walk, from which the names are scored."""
        return self._weights(self.votes.purity) * (self._first_walk.coverage + 0.02)

    @cached_property
    def reach(self) -> Floats:
        return self.graph.reach(self.weights)

    @cached_property
    def name_features(self) -> Features:
        return name_features(self.votes, self.reach, self.openness)

    @cached_property
    def penalties(self) -> Features:
        """Log odds that a name loses, whatever the model says of it."""
        graph = self.graph
        marked = graph.over_lists(graph.is_wrong)
        # A few wrong names that all the likeliest lists hold set none of them apart.
        purity = self.votes.purity[leaders := self.question.leaders]
        good = leaders[purity >= purity.max(initial=0) / 2]
        marked -= np.minimum(marked[good].min(initial=graph.size), graph.others / 3)
        wrong = (WRONG_AMONG * (marked - SLIPS * np.sqrt(graph.others)) / graph.others).clip(0, 1)
        against = np.maximum(wrong, 1 - self.allowed) * ~self.is_vouched
        votes = self.votes

        def spares(claims: slice) -> Floats:
            speaks = votes.vote[claims] >= votes.top[graph.claimed[claims]] / 2
            return np.where(speaks, 1 - against[votes.best[claims]], 0)

        spared = maxima(graph.claimed, spares, graph.size)
        return {"filler": np.where(self.question.is_filler, FILLER, 0.0), "against": AGAINST * (1 - spared)}

    @cached_property
    def _rules(self) -> Features:
        """All the log odds that are not fitted."""
        return self.penalties | {
            "attested": (self.question.attesting >= ATTESTED) * (SURE - self._fitted_odds).clip(0),
            "named_kind": self._named * (LIKELY - self._fitted_odds).clip(0),
            "chosen": np.where(self._chosen, CHOSEN, 0.0),
        }

    @cached_property
    def _fitted_odds(self) -> Floats:
        return log_odds(self.name_features, self.models["name"])

    @cached_property
    def odds(self) -> Floats:
        odds: Floats = self._fitted_odds + sum(self._rules.values())
        return odds

    def gave_to_name(self, entity: int) -> dict[str, float]:
        """What each feature adds to its log odds."""
        return terms(self.name_features, self.models["name"], entity) | {
            name: own[entity] for name, own in self._rules.items()
        }

    def gave_to_list(self, number: int) -> dict[str, float]:
        """As `gave_to_name`, with the features of the prior in its place."""
        gave, share = (
            Counter(terms(self.purity_features, self.models["purity"], number)),
            self.models["purity"]["prior"],
        )
        share += self._first_walk.usual * self.models["purity"]["prior_confirmed"]
        del gave["prior"], gave["prior_confirmed"]
        gave.update(
            {
                name: share * own
                for name, own in terms(self.prior_features, self.models["prior"], number).items()
            }
        )
        return dict(gave)

    @cached_property
    def chance(self) -> Floats:
        graph = self.graph
        vouched = APPROVED * (graph.over_members(self.is_vouched) > 0) * ~self.question.is_filler
        own = logistic(self.odds).clip(max=LONE_MENU if self.is_lone_menu else 1)
        likely: Floats = np.maximum(own * self.has_evidence, vouched)
        return likely

    @property
    def has_evidence(self) -> bool:
        """The best of bad lists is not a good one: several seeds need a list with two of them.

        If no heading has a word of the user's kind, the seeds must show by themselves that they did not
        meet by chance, as Mercury and Saturn do among cars.
        """
        graph = self.graph
        held, seeds = graph.over_lists(graph.is_seed | graph.is_right), graph.is_seed.sum()
        if self.question.is_kind_absent:
            listed = (graph.is_seed & graph.is_listed).sum()
            is_full = (held >= np.clip(listed, 2, FULL_SEEDS)) & (graph.sizes <= CROWD)
            return bool(
                len(set(graph.witness[is_full].tolist())) > 1 or (graph.sizes[is_full] <= LONE_CROWD).any()
            )
        return bool((held >= np.where(graph.sizes > CROWD, min(FULL_SEEDS, seeds), min(2, seeds))).any())

    @property
    def met_by_chance(self) -> bool:
        """Whether there is no evidence, though a list holds the only seed, or some of several."""
        return bool(
            self.question.is_kind_absent
            and (self.graph.most > 1 or self.graph.is_seed.sum() == 1)
            and not self.has_evidence
        )

    @cached_property
    def is_lone_menu(self) -> bool:
        found = self.graph.found
        witnesses = [found.witnesses[number] for number in set(self.graph.witness.tolist())]
        is_menus = all(witness.is_furniture for witness in witnesses)
        return is_menus and len({found.owners[page] for witness in witnesses for page in witness.pages}) == 1

    @cached_property
    def is_vouched(self) -> np.ndarray:
        """Lists that the user marked right, and the closest ones with the seeds on sites that they did."""
        graph, found = self.graph, self.graph.found
        is_vouched = np.array([one.is_approved for one in found.lists])
        if trusted := {site for site, right in found.corrections.sites.items() if right}:
            on_trusted = np.array(
                [any(found.owners[page] in trusted for page in one.pages) for one in found.witnesses]
            )
            is_vouched |= on_trusted[graph.witness] & (graph.lacking == 0) & (self.question.looseness == 0)
        return is_vouched

    def _as_marked(self, purity: Floats) -> Floats:
        kept = self.allowed * np.exp(-self.question.commoner) * OTHER_KIND**self.question.is_of_other_kind
        marked = np.where(self.is_vouched, APPROVED, purity * kept)
        return self.graph.bounded_by_paths(marked, self.is_vouched | (self.graph.seeds_held > 0))

    def _weights(self, purity: Floats) -> Floats:
        graph, question, share = self.graph, self.question, (1 - self.openness, self.openness)
        is_spanned = graph.is_seeded & (graph.seeds_held < graph.most_in_witness)
        evidence = (
            NAMED * share[0] * question.fit**4
            - np.dot(MISSING_SEED, share) * graph.lacking
            - SPANNED * share[0] * is_spanned
            - MIXED * question.unlike[1]
        )
        bulk = graph.sizes.clip(max=FULL_SIZE) ** np.dot(SIZE_POWERS, share)
        weights: Floats = purity**2 * bulk * np.exp(evidence)
        return weights

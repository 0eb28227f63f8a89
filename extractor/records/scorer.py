"""One scorer for all fields: each feature for or against a value adds log-odds, fitted on whole sites."""

import math
from collections.abc import Callable, Iterable
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from extractor.linear import Features, Weights, chance, log_odds
from extractor.records.candidates import MAX_CONFIDENCE, Candidate, Value

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")

MEANINGS = {
    "bias": "any proposal starts in doubt",
    "declared": "the page's metadata gives it",
    "ruled": "a label or a pattern gives it",
    "guessed": "its looks or its element's name suggest it",
    "title": "it is prominent and the page's head echoes it",
    "leads": "no other value is likelier",
    "agreed": "a label and a guess both give it",
    "repeated": "it stands in several places",
    "echoed": "the page's title or description has it",
    "first": "it is the first of its kind after the title",
    "far": "it is far from the title",
    "astray": "it is far from the title and the buy button",
    "before": "it comes before the title",
    "by_button": "it is close to the buy button",
    "margin": "it is in a menu, sidebar or footer",
    "hidden": "it is hidden",
    "amount": "it is an amount with a currency",
    "price_label": "it is labelled as the price to pay",
    "plain_label": "it is labelled as a price",
    "called_price": "its element is called a price",
    "stressed": "it is stressed",
    "linked": "it is in a link",
    "wordy": "it stands among other words",
    "prose": "it is part of a sentence",
    "other_label": "it has the label of something else",
    "charge": "its words make it a charge, a saving or a rate",
    "side_price": "it is per unit, by instalment, without tax, for members or for an extra",
    "former": "it is struck out or labelled as the earlier price",
    "seems_former": "its element or its neighbour suggests an earlier price",
    "reduced": "it stands beside a higher, earlier price",
    "other_variant": "it is that of a variant other than the one selected or named in the address",
    "unseen": "the page does not show it",
    "list_marked": "it is struck out or labelled as the list price",
    "list_hinted": "its element or its neighbour suggests a list price",
    "list_apart": "it is far from the price",
    "list_of_other": "it goes with another reduced price",
    "list_impossible": "it is below the price, or is the price itself",
    "stated": "the page says it",
    "control": "the buy button shows it",
    "of_option": "it is said of one size, colour or branch",
    "against_button": "the buy button says otherwise",
    "against_notice": "the page says that it cannot be bought",
}


class Proposal(NamedTuple):
    candidate: Candidate
    features: Features


class Scorer:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights

    def odds(self, proposal: Proposal) -> float:
        return log_odds(proposal.features, self._weights)

    def pooled(self, proposals: Iterable[Proposal], key: Callable[[Value], str]) -> list[Proposal]:
        """One proposal for each value, the best first, with the confidence that its features give."""
        alike: dict[str, list[tuple[float, Proposal]]] = {}
        for weighed in self._by_odds(proposals):
            alike.setdefault(key(weighed[1].candidate.value), []).append(weighed)
        joined = self._by_odds(_joined(self._credible(own)) for own in alike.values())
        for odds, one in joined[:1]:
            one.features["leads"] = 1
            joined[0] = odds + self._weights["leads"], one
        return [Proposal(_with_odds(one.candidate, odds), one.features) for odds, one in joined]

    def unrivalled(self, proposal: Proposal) -> Candidate:
        """With the confidence that it has if no other value is likelier."""
        return _with_odds(proposal.candidate, self.odds(proposal) + self._weights["leads"])

    def explained(self, proposal: Proposal) -> Candidate:
        features = {"bias": 1.0} | proposal.features
        given = ((MEANINGS[k], round(self._weights[k] * v, 2)) for k, v in features.items() if v)
        return proposal.candidate._replace(features=tuple(given))

    def _by_odds(self, proposals: Iterable[Proposal]) -> list[tuple[float, Proposal]]:
        return sorted(((self.odds(one), one) for one in proposals), key=itemgetter(0), reverse=True)

    def _credible(self, weighed: list[tuple[float, Proposal]]) -> list[Proposal]:
        """A poor place is nothing against a declared value, unless that is a price: it may be struck out."""
        alike = [one for _, one in weighed]
        if all("declared" not in one.features for one in alike):
            return alike
        return [
            one for odds, one in weighed if "amount" in one.features or odds > self._weights["bias"]
        ] or alike


def _with_odds(one: Candidate, odds: float) -> Candidate:
    return Candidate(one.value, one.raw, one.stage, min(MAX_CONFIDENCE, chance(odds)), *one[4:])


def _joined(alike: list[Proposal]) -> Proposal:
    """What the metadata says adds to the best place that shows the value."""
    if len(alike) == 1:
        return Proposal(alike[0].candidate, dict(alike[0].features))
    declared = next((one for one in alike if "declared" in one.features), None)
    shown = [one for one in alike if "declared" not in one.features]
    features = (shown[0].features if shown else {}) | (declared.features if declared else {})
    places = [one.candidate.at for one in shown if one.candidate.at is not None]
    if len(shown) > 1:
        features["repeated"] = math.log(min(3, len(set(places)) or 1))
        features["agreed"] = all(any(name in one.features for one in shown) for name in ("ruled", "guessed"))
    best = (declared or alike[0]).candidate
    currency = next((one.candidate.currency for one in alike if one.candidate.currency), None)
    return Proposal(best._replace(at=places[0] if places else best.at, currency=currency), features)

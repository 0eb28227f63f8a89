"""Gradient-boosted trees. They are kept and applied as plain numbers."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from ranker.arrays import logistic
from ranker.synonyms.boosting import MIN_LEAF, Node, boost
from ranker.synonyms.features.batch import Features
from ranker.synonyms.sparse import Values

# The rest of a score is the hint. Trees that had fewer examples than this get less.
MAX_WEIGHT, ENOUGH_EXAMPLES = 0.7, 400
MAX_TREES, MAX_NODES = 1000, 255

# With few labels, trees go astray unless they know which way the evidence points.
_FOR = frozenset(
    """hint fit weighed least_main_partner same spelling jaro in_order worst_word characters sound consonants
    initials same_end length_ratio share_of_commoner context items items_alone simrank titles
    least_leads_to_other frame_share least_head_closing least_closing""".split()  # noqa: SIM905
)
_AGAINST = frozenset(
    ["edits", "numbers_differ", "contrast", "most_code", "opposite", "extends", "most_other_partner"]
)


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal[1] = 1
    features: list[str]
    weight: float = Field(ge=0, le=1)
    base: float
    doubt: float = Field(default=1, ge=1)
    trees: list[Annotated[list[Node], Field(min_length=1, max_length=MAX_NODES)]] = Field(
        max_length=MAX_TREES
    )

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        for tree in self.trees:
            for at, (feature, _, _, left, right, _) in enumerate(tree):
                leads_on = left == right == 0 or at < min(left, right) <= max(left, right) < len(tree)
                if not (leads_on and 0 <= feature < len(self.features)):
                    raise ValueError("a tree is damaged")
        return self

    def scores(self, features: Features) -> Values:
        odds = np.full(len(features["hint"]), self.base)
        for tree in self.trees:
            reach = {0: np.arange(len(odds))}
            for at, (feature, threshold, missing_left, left, right, value) in enumerate(tree):
                rows = reach.pop(at, np.arange(0))
                if left:
                    values = features[self.features[feature]][rows].astype(np.float64)
                    goes_left = np.where(np.isnan(values), missing_left, values <= threshold)
                    reach[left], reach[right] = rows[goes_left], rows[~goes_left]
                else:
                    odds[rows] += value
        chance = self.weight * logistic(odds) + (1 - self.weight) * features["hint"]
        chance *= 1 - features.get("literal.opposite", 0)
        # Halved, these are never accepted by default, but may come up for review.
        chance *= 1 - features.get("look_alike", 0) / 2
        return np.asarray(chance / (chance + self.doubt * (1 - chance)))


def fit(features: Features, for_: Values, against: Values) -> Model:
    """Each example counts as a synonym with the weight `for_`, and as none with the weight `against`."""
    weights = np.concatenate((for_, against))
    kept = np.flatnonzero(weights > 1e-3)
    examples, is_synonym = kept % max(1, len(for_)), kept < len(for_)
    if len(for_) < MIN_LEAF or is_synonym.all() or not is_synonym.any():
        return Model(features=[], weight=0, base=0, trees=[])
    names = [name for name, values in features.items() if not np.isnan(values[examples]).all()]
    own = [name.rpartition(".")[2] for name in names]
    directions = [(name in _FOR) - (name in _AGAINST) for name in own]
    base, trees = boost([features[name][examples] for name in names], is_synonym, weights[kept], directions)
    weight = MAX_WEIGHT * min(1, len(for_) / ENOUGH_EXAMPLES)
    return Model(features=names, weight=weight, base=base, trees=trees)

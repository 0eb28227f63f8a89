"""What each feature of the two models means, and what it gave to one list or name."""

from collections.abc import Mapping
from dataclasses import dataclass

from ranker.lists.model import Features

MEANINGS = {
    "bias": "starting point",
}


@dataclass(frozen=True)
class Contribution:
    """What a feature adds to the log odds."""

    feature: str
    meaning: str
    gave: float


def contributions(features: Features, weights: Mapping[str, float], number: int) -> list[Contribution]:
    """The greatest first, without those that round to nothing."""
    gave = {"bias": weights["bias"]} | {name: weights[name] * own[number] for name, own in features.items()}
    found = (
        Contribution(name, MEANINGS.get(name, name), round(float(odds), 2)) for name, odds in gave.items()
    )
    return sorted((one for one in found if one.gave), key=lambda one: -abs(one.gave))

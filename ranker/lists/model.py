"""The two fitted models: logistic regressions over named features. `benchmarks/fit_lists.py` fits them."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ranker.arrays import Floats, logistic

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
Features = dict[str, Floats]


@dataclass(frozen=True)
class Weights:
    """For judging a list and a name, the weight of each feature and the `bias`."""

    list: Mapping[str, float]
    name: Mapping[str, float]


@cache
def shipped() -> Weights:
    return Weights(**tomllib.loads(WEIGHTS_FILE.read_text("utf-8")))


def odds_of(features: Features, weights: Mapping[str, float]) -> Floats:
    odds: Floats = weights["bias"] + np.asarray(
        sum(weights[name] * values for name, values in features.items())
    )
    return odds


def chance_of(features: Features, weights: Mapping[str, float]) -> Floats:
    return logistic(odds_of(features, weights))

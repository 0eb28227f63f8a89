"""Logistic regression over named features. `benchmarks/regression.py` fits the weights."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache
from operator import mul
from pathlib import Path
from typing import TypeVar, cast

Features = dict[str, float]
Weights = Mapping[str, float]
# One number, or an array with a number for each example.
Values = TypeVar("Values")


@cache
def models_in(path: Path) -> Mapping[str, Weights]:
    """The models of a file of weights, by their names."""
    return tomllib.loads(path.read_text("utf-8"))


def log_odds(features: Mapping[str, Values], weights: Weights) -> Values:
    """A model that only ranks has no bias."""
    weighed = sum(map(mul, map(weights.__getitem__, features), features.values()))
    return cast(Values, weights.get("bias", 0) + weighed)


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(min(50, -odds)))

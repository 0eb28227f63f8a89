"""Logistic regression for the fitting scripts, with each group of examples left out in turn."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ranker.arrays import Floats, logistic

# A weight with a prior is held to it this many times more firmly than any other is to 0.
FIRMNESS = 30
# Newton's method overshoots where the examples nearly separate, so no weight moves further than this at once.
MAX_STEP, SETTLED, STEPS = 1.5, 0.02, 40


@dataclass(frozen=True)
class Examples:
    """`labels` may be shares. `counts` say how much each example weighs."""

    group: str
    features: Mapping[str, Floats]
    labels: Floats
    counts: Floats


def fitted(
    examples: list[Examples], priors: Mapping[str, float], ridge: float, bias_ridge: float = 0.1
) -> dict[str | None, dict[str, float]]:
    """The weights fitted on everything, under None, and those fitted without each group.

    `bias_ridge` is the share of the `ridge` that holds the bias.
    """
    names, parts = ["bias", *examples[0].features], defaultdict(list)
    for one in examples:
        parts[one.group].append(
            np.column_stack([one.counts, one.labels, np.ones(len(one.labels)), *one.features.values()])
        )
    tables = {group: np.concatenate(own) for group, own in parts.items()}
    centre = np.array([priors.get(name, 0) for name in names])
    penalty = 2 * ridge * np.diag([bias_ridge, *(FIRMNESS if name in priors else 1 for name in names[1:])])

    def newton(weights: Floats, steps: int, left_out: str | None) -> Floats:
        for _ in range(steps):
            slope, curvature = penalty @ (weights - centre), penalty.copy()
            for table in (table for group, table in tables.items() if group != left_out):
                counts, labels, values = table[:, 0], table[:, 1], table[:, 2:]
                chance = logistic(values @ weights)
                slope += counts * (chance - labels) @ values
                curvature += (values.T * (counts * chance * (1 - chance))) @ values
            step = np.linalg.solve(curvature, slope)
            weights = weights - step / max(1, abs(step).max() / MAX_STEP)
            if abs(step).max() < SETTLED:
                break
        return weights

    whole = newton(np.zeros(len(names)), STEPS, None)
    found = {None: whole} | {group: newton(whole, 3, group) for group in tables if len(tables) > 1}
    return {group: dict(zip(names, own.round(2).tolist(), strict=True)) for group, own in found.items()}


def write_weights(path: Path, script: str, models: Mapping[str, Mapping[str, float]]) -> None:
    parts = (
        f"[{name}]\n" + "".join(f"{k} = {v + 0}\n" for k, v in own.items()) for name, own in models.items()
    )
    path.write_text(f"# Written by benchmarks/{script}.\n\n" + "\n".join(parts), "utf-8")

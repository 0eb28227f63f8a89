"""Fit the weights of the default method, and measure it with each concept left out of the fit.

PYTHONPATH=DATA/tools python -m benchmarks.fit_lists CACHE [--write]

CACHE is a folder for the mined trials. Empty it after changing the miner.
"""

import sys
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import score

from benchmarks.list_trials import Trial, groups, trials_of
from benchmarks.regression import Examples, fitted, write_weights
from extractor.page import Indices
from ranker.arrays import Floats
from ranker.lists.judgement import Judgement
from ranker.lists.model import WEIGHTS_FILE, Weights, chance_of

RIDGE = 0.006
# Few concepts bear on these features, so reasoning sets their weights, and the data only move them.
LIST_PRIORS = {
    "few_seeds": -1.5,
    "confirmed": 0.6,
    "unconfirmed": -1,
    "commoner_kind": -4,
    "fillers": -2,
    "against": -2,
    "heading": 2,
}
NAME_PRIORS = {
    "best_list": 1,
    "sites": 0.3,
    "letters": 0.8,
    "walk": 0.25,
    "lonely": -4,
    "outside_set": -5,
    "punctuation": -2,
    "filler": -3,
    "against": -2,
}
# A wrong name costs a user this many missed ones.
WRONG_COSTS = 1.4
WRONG, IGNORED = -1, -2
fold = score.fold = cache(score.fold)


def labelled(trial: Trial) -> tuple[Judgement, Indices]:
    """The trial's judgement, and for each entity the member that its commonest spelling names."""
    ranking = trial.ranked()
    found, graph = ranking.found, ranking.graph
    members = dict.fromkeys(map(fold, trial.key["ignore"]), IGNORED)
    members |= {fold(one): number for number, names in enumerate(trial.key["entities"]) for one in names}
    order = np.argsort(np.bincount(found.spelling, minlength=len(found.spellings)), kind="stable")
    member = np.full(graph.size, WRONG)
    member[graph.entity[found.key[order]]] = [members.get(fold(found.spellings[n]), WRONG) for n in order]
    member[graph.is_seed] = IGNORED
    return ranking.judgement, member


def is_answerable(judgement: Judgement, member: Indices) -> bool:
    """Drawn seeds may stand mostly among things of another kind. Then the key is no guide to the answer."""
    graph = judgement.graph
    closest = (graph.lacking == 0) & (graph.looseness == 0)
    right = graph.over_lists(member >= 0) / graph.over_lists(member != IGNORED).clip(1)
    return bool(right[closest].mean() >= 0.5)


def examples(
    group: str, features: dict[str, Floats], labels: Floats, counts: Floats, share: float
) -> Examples:
    """A trial weighs by its share of its group, however many names it has."""
    return Examples(group, features, labels, counts * share / (counts @ (0.1 + labels) + 20))


def of_lists(judgement: Judgement, member: Indices) -> tuple[dict[str, Floats], Floats, Floats]:
    sections, of_claims = judgement.sections, member[judgement.graph.claimed]
    counts, right = sections.total(1.0 * (of_claims != IGNORED)), sections.total(1.0 * (of_claims >= 0))
    kept = counts > 0
    features = {name: values[kept] for name, values in judgement.list_features.items()}
    return features, right[kept] / counts[kept], counts[kept].clip(max=300) ** 0.75


def of_names(
    judgement: Judgement, member: Indices, weights: dict[str, float]
) -> tuple[dict[str, Floats], Floats, Floats]:
    """A second row for a member counts as wrong."""
    features = judgement.names_given(chance_of(judgement.list_features, weights))
    kept = np.flatnonzero(
        (member != IGNORED) & (np.bincount(judgement.graph.claimed, minlength=len(member)) > 0)
    )
    kept = kept[np.argsort(-(features["best_list"] + features["sites"])[kept], kind="stable")]
    is_first = np.zeros(len(kept))
    is_first[np.unique(member[kept], return_index=True)[1]] = 1
    # Of the many names that no good list holds, a sample stands for all.
    step = np.where(features["best_list"][kept] < -2.5, 8, 1)
    used = np.arange(len(kept)) % step == 0
    labels = is_first * (member[kept] >= 0)
    return (
        {name: values[kept][used] for name, values in features.items()},
        labels[used],
        (step * np.where(labels, 1, WRONG_COSTS))[used],
    )


def fit(trials: list[Trial]) -> dict[str | None, Weights]:
    judged = [(trial.group, one) for trial in trials if is_answerable(*(one := labelled(trial)))]
    sizes = Counter(group for group, _ in judged)
    share = {group: 1 / size for group, size in sizes.items()}
    lists = fitted([examples(g, *of_lists(*one), share[g]) for g, one in judged], LIST_PRIORS, RIDGE)
    names = fitted(
        [examples(g, *of_names(*one, lists[g]), share[g]) for g, one in judged], NAME_PRIORS, RIDGE
    )
    return {group: Weights(lists[group], names[group]) for group in lists}


def report(task: str, trials: list[Trial], weights: dict[str | None, Weights]) -> None:
    by_group, scored = defaultdict(list), []
    for trial in (trial for trial in trials if trial.task == task):
        ranked = trial.ranked(weights[trial.group]).rows()
        rows = [vars(row) | {"name": row.names[0], "aliases": row.names[1:]} for row in ranked]
        by_group[trial.group].append(score.judge_list(rows, trial.key)[0])
        known = {fold(one) for names in trial.key["entities"] for one in names}
        skipped = set(map(fold, [*trial.key["ignore"], *trial.seeds]))
        scored += [(row["score"], key in known) for row in rows if (key := fold(row["name"])) not in skipped]
    for group, own in by_group.items():
        score.show(group, score.averaged(own))
    worst = min(one["delivered_precision"] for own in by_group.values() for one in own)
    score.show(
        task, score.averaged(list(map(score.averaged, by_group.values()))) | {"worst_precision": worst}
    )
    scores, right = np.array(scored).T
    for low, high in pairwise((0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.1) if task == "lists" else ()):
        within = (scores >= low) & (scores < high)
        print(
            f"{low}: {within.sum()} names, mean {scores[within].mean():.2f}, right {right[within].mean():.2f}"
        )


def main() -> None:
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    trials = [trial for group in groups() for trial in trials_of(group, folder)]
    weights = fit(trials)
    if "--write" in sys.argv:
        write_weights(WEIGHTS_FILE, "fit_lists.py", vars(weights[None]))
    for task in ("lists", "hinted", "tables"):
        report(task, trials, weights)


if __name__ == "__main__":
    main()

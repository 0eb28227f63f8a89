"""Fit the four models of `ranker/lists/`, and measure them on kinds and corpora that were left out.

PYTHONPATH=SHARED/tools python -m benchmarks.fit_lists CACHE [--write] [--parts]

CACHE is a folder for the indexed corpora. The trials' later rounds are made with the shipped weights.
"""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
from score import averaged, judge_list, name_key, show

from benchmarks.list_trials import Trial, all_trials
from benchmarks.regression import Examples, fitted, write_weights
from ranker.lists.judgement import WEIGHTS_FILE, Judgement, Models

# How much each task's trials count. The web has few kinds, and a table is an easy one. Those of a kind's
# name alone are only measured.
COUNTS = {
    "lists": 15,
    "hinted": 5,
    "encyclopedia": 1,
    "manuals": 1,
    "tables": 1,
    "absent": 2,
    "scenes": 6,
    "open": 1,
}
DRAWN, FOLDS, RIDGE = 0.3, 5, 0.1
# Names that the walk hardly reaches are all alike, so one in so many stands for them.
FAR, SAMPLED = 1e-3, 10
PARTS = {
    "the walk": "walk walk_throughout among_known",
    "openness": "agreement disagreement one_site size_on_one_site named_on_one_site one_page"
    " openness.repeats openness.numbered",
    "structure": "long long_sample loose divided mixed column beside_column tight_list sorted prior.repeats",
    "confirmation": "confirmed prior_confirmed overlap overlap_on_one_site commoner_kind confirmed_list",
    "absence": "absent absent_from_samples rarer lonely well_covered outside_set",
    "spelling": "shape letters words cut_off",
}


class Labelled:
    """A trial's graph as the shipped weights merge it, with what the key says of its names and lists."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.count = trial, COUNTS[trial.task] * (DRAWN if trial.is_drawn else 1)
        judgement = trial.ranked().judgement
        self.question, self.allowed, graph = judgement.question, judgement.allowed, judgement.graph
        members = {name_key(name) for names in trial.key["entities"] for name in names}
        keys, ignored = (
            list(map(name_key, graph.found.names)),
            set(map(name_key, trial.key["ignore"])) - members,
        )
        self.right = 1.0 * (np.bincount(graph.entity, [key in members for key in keys], graph.size) > 0)
        self.judged = np.array([key not in ignored for key in keys]) & ~graph.is_seed & graph.is_listed
        self.purity = graph.over_lists(self.right * self.judged) / graph.over_lists(self.judged).clip(1)
        # Of a member's names that were not merged, all but the best supported are repeats.
        number = {name_key(name): n for n, names in enumerate(trial.key["entities"]) for name in names}
        order = np.argsort((judgement.votes.support + judgement.votes.top + 99 * graph.is_seed)[graph.entity])
        best = {number[keys[key]]: graph.entity[key] for key in order.tolist() if keys[key] in number}
        self.is_repeat = (self.right > 0) & ~np.isin(np.arange(graph.size), list(best.values()))
        counts = (1 + 2 * graph.is_seeded) / np.bincount(graph.witness)[graph.witness]
        self.list_counts = self.count * counts / counts.sum() ** 0.75

    def examples(self, model: str, models: Models, group: str) -> Examples:
        judgement, graph = Judgement(self.question, self.allowed, models), self.question.graph
        if model == "openness":
            leaders = self.question.leaders
            held = graph.over_lists(self.right)[leaders] / max(
                1, min(len(self.trial.key["entities"]), self.right.sum())
            )
            lacked = (
                1 - np.average(held.clip(max=1), weights=self.question.likelihood[leaders])
                if len(leaders)
                else 0
            )
            features = {name: np.array([value]) for name, value in self.question.openness_features().items()}
            return Examples(group, features, np.array([lacked]), np.array([self.count]))
        # Where a closed kind explains the seeds as well as an open one, the narrower answer is wanted.
        share = self.question.sampling(judgement.openness) if self.trial.task == "open" else 1
        if model != "name":
            features = judgement.prior_features if model == "prior" else judgement.purity_features
            return Examples(group, features, self.purity**2, share * self.list_counts * (self.allowed > 0.5))
        is_near = (judgement.reach > FAR) | (self.right > 0)
        kept = (
            self.judged
            & ~self.is_repeat
            & (is_near | (np.arange(graph.size) % SAMPLED == 0))
            & (sum(judgement.penalties.values()) > -1)
        )
        counts = (
            np.where(is_near, 1, SAMPLED)
            * share
            * self.count
            / (20 + max(self.right.sum(), (judgement.reach > 0.3).sum()))
        )
        features = {name: values[kept] for name, values in judgement.name_features.items()}
        return Examples(group, features, self.right[kept], counts[kept])


def fit(labelled: list[Labelled], without: frozenset[str] = frozenset()) -> Models:
    """Each model in turn, on the features that those before it give, except those it must do `without`."""
    models: dict[str, dict[str, float]] = {}
    for model in ("openness", "prior", "purity", "name"):
        examples = [one.examples(model, models or {"": {}}, "") for one in labelled]
        unused = {name: 0.0 for name in examples[0].features if {name, f"{model}.{name}"} & without}
        kept = [
            Examples("", {k: v for k, v in one.features.items() if k not in unused}, one.labels, one.counts)
            for one in examples
        ]
        models[model] = fitted(kept, {}, RIDGE)[None] | unused
    return models


def measured(trial: Trial, models: Models) -> dict[str, float]:
    if not trial.found.lists:
        return judge_list([], trial.key)[0] | {"walk": 0}
    ranking = trial.ranked(models)
    rows = {
        row.entity: {
            "name": row.names[0],
            "aliases": row.names[1:],
            "score": row.score,
            "accepted": row.accepted,
        }
        for row in ranking.rows()
    }
    measures = judge_list(list(rows.values()), trial.key)[0]
    walked = sorted(rows, key=lambda entity: -ranking.judgement.reach[entity])
    measures["walk"] = judge_list([rows[entity] for entity in walked], trial.key)[0]["map"]
    if trial.task == "open":  # its key has each spelling as a member of its own
        measures.pop("alias_precision", None)
    if ranking.completeness is not None:
        found = (
            measures["delivered_f1"]
            * measures["delivered_precision"]
            / (2 * measures["delivered_precision"] - measures["delivered_f1"] or 1)
        )
        measures["completeness_error"] = abs(ranking.completeness - found)
    return measures | ({"narrow_f1": measures["delivered_f1"]} if trial.key.get("narrow") else {})


def report(title: str, trials: list[Trial], models_for: Callable[[Trial], Models]) -> None:
    print(title)
    results = defaultdict(list)
    for trial in trials:
        if not trial.is_drawn:
            results[trial.task].append(measured(trial, models_for(trial)))
    for task, rows in results.items():
        shown = {
            name: value
            for name, value in averaged(rows).items()
            if name not in ("precision", "recall", "usable")
        }
        show(f"  {task}", {"sound": shown["sound"]} if task == "absent" else shown)


def left_out(
    labelled: list[Labelled], part_of: Callable[[Trial], object], without: frozenset[str] = frozenset()
) -> Callable[[Trial], Models]:
    parts = {part_of(one.trial) for one in labelled}
    models = {part: fit([one for one in labelled if part_of(one.trial) != part], without) for part in parts}
    return lambda trial: models.get(part_of(trial)) or next(iter(models.values()))


def fold_of(trial: Trial) -> object:
    """The web's few kinds are left out one at a time."""
    return (
        trial.kind_name
        if trial.corpus.startswith("web") and trial.task != "absent"
        else zlib.crc32(trial.kind_name.encode()) % FOLDS
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cache", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    parser.add_argument(
        "--parts", action="store_true", help="also fit and measure without each group of features"
    )
    options = parser.parse_args()
    trials = all_trials(options.cache)
    labelled = [Labelled(trial) for trial in trials if trial.found.lists and trial.task in COUNTS]
    models = fit(labelled)
    if options.write:
        write_weights(WEIGHTS_FILE, "fit_lists.py", models)
    report("Fitted on all", trials, lambda _: models)
    report("Each kind left out", trials, left_out(labelled, fold_of))
    report("Each corpus left out", trials, left_out(labelled, lambda trial: trial.corpus.partition("/")[0]))
    for part, features in PARTS.items() if options.parts else ():
        lesser = fit(labelled, frozenset(features.split()))
        report(f"Without {part}", trials, lambda _, lesser=lesser: lesser)


if __name__ == "__main__":
    main()

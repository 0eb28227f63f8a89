"""Fits ranker/synonyms/weights.toml, and measures `synonyms` with each shop left out of the fit.

python -m benchmarks.fit_synonyms SHARED [--write]
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.regression import Examples, fitted, write_weights
from ranker.synonyms.mining import Mining
from ranker.synonyms.prior import SCRIPTS, WEIGHTS_FILE, evidence_of
from ranker.synonyms.shop import Shop
from ranker.synonyms.terms import normal, pair_of
from suchlike.jobs.synonyms.logs import Logs

sys.path.append(str(Path(sys.argv[1], "tools")))
import score

SHOPS = sorted((score.unpacked() / "synonyms").glob("*/"))
KINDS = ("titles", "queries", "clicks")
RIDGE = 0.1
# Evidence that the labels hold too few cases of to weigh.
PRIORS = {
    "spaced": {
        "fit": 6,
        "both_real_words": -1,
        "own_products": -2,
        "both_models": -3,
        "too_short": -1.5,
        "contrast": -2,
        "accessory": -2,
    },
    "mixed": {"fit": 3, "main_partners": 2, "other_partners": -3, "glossed": 1, "model": -3, "one_title": -1},
    "unspaced": {"fit": 5, "same_sound": 2, "contrast": -1.5, "accessory": -1},
}


@dataclass
class Trial:
    """`labelled` are the pairs of the scorer's `synonyms`, and `mined` those of its `mined`."""

    name: str
    mining: Mining
    labelled: list
    mined: list

    def rows(self, labelled):
        places = [self.mining.pairs.index(pair) for pair, _ in labelled]
        return np.array(places, np.int64), np.array([label for _, label in labelled], np.bool_)


def files_of(folder):
    return {path.stem: path for name in KINDS for path in folder.glob(f"{name}.*")}


def trial_of(folder):
    labelled, mined = (
        [(pair_of(normal(a), normal(b)), label == "1") for a, b, label in score.read_pairs(path)]
        if path.exists()
        else []
        for path in (folder / "labels.tsv", score.ARCHIVES / "mined" / f"{folder.name}.tsv")
    )
    random.Random(0).shuffle(labelled)
    read = {name: getattr(Logs({}), name)(path) for name, path in files_of(folder).items()}
    shop = Shop(*(read.get(name, ()) for name in KINDS))
    return Trial(folder.name, Mining(shop, asked=[pair for pair, _ in labelled + mined]), labelled, mined)


def weights_of(trials):
    """Those fitted on all shops, under None, and those fitted without each."""
    found = {name: {} for name in (None, *(trial.name for trial in trials))}
    for number, script in enumerate(SCRIPTS):
        examples = []
        for trial in trials:
            rows, truth = trial.rows(dict(trial.labelled + trial.mined).items())
            own = trial.mining.features["literal.scripts"][rows] == number
            evidence = {n: v[rows[own]] for n, v in evidence_of(trial.mining.features)[script].items()}
            examples.append(Examples(trial.name, evidence, truth[own], np.ones(own.sum())))
        for name, own in found.items():
            # Each is fitted afresh: without its main shop, a script's weights are far from the whole's.
            own[script] = fitted([e for e in examples if e.group != name], PRIORS[script], RIDGE)[None]
    return found


def trees(mining, labels):
    return mining.train(labels).scores(mining.features) > 0.5


def folded(trial, judge):
    """F1 and precision over the scorer's two folds."""
    rows, truth = trial.rows(trial.labelled)
    given = np.zeros_like(truth)
    for fold in (0, 1):
        given[1 - fold :: 2] = judge(trial.mining, dict(trial.labelled[fold::2]))[rows[1 - fold :: 2]]
    right = (given & truth).sum()
    return score.f1(right, given.sum(), truth.sum()), right / max(1, given.sum())


def unaided(trial):
    """Precision on the sample of mined pairs, and the share of its right ones that is kept."""
    rows, truth = trial.rows(trial.mined)
    given = trees(trial.mining, {})[rows]
    return (given & truth).sum() / max(1, given.sum()), (given & truth).sum() / truth.sum()


def show(name, shops):
    print(
        f"{name:24}", " | ".join("{:.2f} ({:.2f})".format(*two) for two in [*shops, np.mean(shops, axis=0)])
    )


def report(trials, weights):
    print(*(trial.name for trial in trials), "mean")
    for title, left_out in (("left out", True), ("all fitted", False)):
        for trial in trials:
            trial.mining.take(trial.mining.features, weights[trial.name if left_out else None])
        show(f"{title}: F1 (precision)", [folded(trial, trees) for trial in trials])
        show(f"{title}: mined (kept)", [unaided(trial) for trial in trials if trial.mined])


if __name__ == "__main__":
    all_trials = list(map(trial_of, SHOPS))
    all_weights = weights_of(all_trials)
    if "--write" in sys.argv:
        write_weights(WEIGHTS_FILE, "fit_synonyms.py", all_weights[None])
    report(all_trials, all_weights)

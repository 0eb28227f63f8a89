"""What each part of the default method adds, and whether its constants hold for concepts left out.

python -m benchmarks.lists SHARED parts|holdout
"""

import json
import random
import sys
from dataclasses import fields, replace
from functools import cache
from multiprocessing import Pool
from pathlib import Path
from statistics import mean

from extractor.decoding import decode
from extractor.lists.anchors import Anchors
from extractor.lists.mining import SOURCES, mine
from ranker.lists.found_lists import FoundLists
from ranker.lists.ranking import Ranking
from ranker.lists.tuning import Tuning
from suchlike.engine.sources import DEFAULT_ROUNDS

SHARED = Path(sys.argv[1])
sys.path.append(str(SHARED / "tools"))
from data import unpacked  # noqa: E402
from score import averaged, judge_list  # noqa: E402

CONCEPTS = {path.stem: json.loads(path.read_bytes()) for path in sorted(SHARED.glob("data/concepts/*.json"))}
TRIALS = [(name, tuple(seeds)) for name, concept in CONCEPTS.items() for seeds in concept["seeds"]]
MEASURES = ("map", "delivered_precision", "delivered_f1")
# The value at which a constant has no effect.
NEUTRAL = {"missing_seed": 1, "remainder": 1} | dict.fromkeys(
    ("looseness", "agreement", "neighbours", "absence", "shape"), 0
)
FOLDS, DRAWS, SPREAD = 4, 60, 0.35


@cache
def pages(language):
    paths = sorted((unpacked() / "web" / language).glob("*/*.html"))
    return [(decode(path.read_bytes()), str(path), path.parent.name) for path in paths]


def evidence_of(trial, without=None, rounds=DEFAULT_ROUNDS):
    name, seeds = trial
    sources = {kind: source for kind, source in SOURCES.items() if kind != without}
    found, trusted = {}, []
    for _ in range(rounds):
        anchors = Anchors(list(seeds), trusted)
        for markup, path, site in pages(CONCEPTS[name]["language"]):
            if findings := mine(markup, anchors, path, site, sources):
                found[path] = findings
        evidence = FoundLists(found.values(), seeds, [])
        if not (new := Ranking(evidence).newly_trusted([*seeds, *trusted], searching=False)):
            break
        trusted += new
    return evidence


def judged(trial, evidence, **options):
    rows = Ranking(evidence, **options).rows()
    instances = [{"name": row.names[0], "aliases": row.names[1:], "accepted": row.accepted} for row in rows]
    return judge_list(instances, CONCEPTS[trial[0]])[0]


def parts_of(trial):
    evidence = evidence_of(trial)
    return {
        "nothing": judged(trial, evidence),
        "aliases": judged(trial, evidence, aliases=False),
        "rounds": judged(trial, evidence_of(trial, rounds=1)),
        **{name: judged(trial, evidence, tuning=Tuning(**{name: value})) for name, value in NEUTRAL.items()},
        **{kind: judged(trial, evidence_of(trial, kind)) for kind in SOURCES},
    }


def draws_of(trial):
    """The same random settings for every trial: the shipped constants, each scaled by up to about two."""
    evidence, draw, shipped = evidence_of(trial), random.Random(0), Tuning()
    settings = [
        replace(shipped, **{f.name: f.default * draw.lognormvariate(0, SPREAD) for f in fields(Tuning)})
        for _ in range(DRAWS)
    ]
    return [judged(trial, evidence, tuning=tuning) for tuning in settings]


def show(label, results):
    means = averaged(results)
    print(f"| {label} | " + " | ".join(f"{means[measure]:.3f}" for measure in MEASURES) + " |")


def holdout(results):
    left_out = []
    for fold in range(FOLDS):
        unseen = [list(CONCEPTS).index(name) % FOLDS == fold for name, _ in TRIALS]
        seen = [own for own, out in zip(results, unseen, strict=True) if not out]
        best = max(range(DRAWS), key=lambda n: mean(own[n][measure] for own in seen for measure in MEASURES))
        left_out += [own[best] for own, out in zip(results, unseen, strict=True) if out]
    show("chosen on the other concepts", left_out)
    show("mean of the random settings", [result for own in results for result in own])


if __name__ == "__main__":
    with Pool() as pool:
        if sys.argv[2] == "parts":
            results = pool.map(parts_of, TRIALS, 1)
            for part in results[0]:
                show(f"without {part}", [own[part] for own in results])
        else:
            holdout(pool.map(draws_of, TRIALS, 1))

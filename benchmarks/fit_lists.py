"""Fit the weights of the default method, and measure it with each concept left out of the fit.

python -m benchmarks.fit_lists SHARED CACHE [--write]

CACHE is a folder for the mined trials; empty it after changing the miner. A trial is a concept's seeds, given
or drawn from its key, or a table. Each is also ranked on a part of its sites, as a rarer concept would be, with
the name of its kind, and with a wrong name ruled out.
"""

import json
import pickle
import random
import sys
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing import Pool
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from extractor.decoding import decode
from extractor.lists.anchors import Anchors
from extractor.lists.mining import mine
from ranker.lists import sites
from ranker.lists.features import SIGNS
from ranker.lists.found_lists import FoundLists
from ranker.lists.model import WEIGHTS_FILE, Weights, chance_of
from ranker.lists.ranking import Ranking

SHARED, CACHE = Path(sys.argv[1]), Path(sys.argv[2])
sys.path.append(str(SHARED / "tools"))
from data import unpacked  # noqa: E402
from score import averaged, fold, json_lines, judge_list  # noqa: E402

CONCEPTS = {path.stem: json.loads(path.read_bytes()) for path in sorted(SHARED.glob("data/concepts/*.json"))}
DRAWN, PARTS, ROUNDS = 2, 2, 3
# All the tables together weigh as much as this many concepts.
TABLES_WEIGHT = 2
RIDGE = 0.003


@dataclass(frozen=True)
class Trial:
    group: str
    key: dict
    seeds: list[str]
    pages: list
    kind: str = ""
    negatives: tuple[str, ...] = ()

    def ranked(self, weights=None):
        return Ranking(FoundLists(self.pages, self.seeds, self.negatives), kind=self.kind, weights=weights)

    def judged(self, weights=None):
        rows = [
            vars(row) | {"name": row.names[0], "aliases": row.names[1:]}
            for row in self.ranked(weights).rows()
        ]
        return judge_list(rows, self.key)[0], rows


@cache
def pages_of(language):
    paths = sorted((unpacked() / "web" / language).glob("*/*.html"))
    return [(decode(path.read_bytes()), str(path), path.parent.name) for path in paths]


def mined(name, key, seeds):
    """The findings that a run would have at its end."""
    path = CACHE / f"{name} {' '.join(seeds).replace('/', ' ')}"[:100]
    if not path.exists():
        found, trusted = {}, []
        pages = (
            pages_of(key["language"]) if "language" in key else [(decode(key["page"].read_bytes()), name, "")]
        )
        for _ in range(ROUNDS):
            anchors = Anchors(seeds, trusted)
            found |= {
                page[1]: one
                for page in pages
                if page[1] not in found and (one := mine(page[0], anchors, *page[1:]))
            }
            ranking = Ranking(FoundLists(found.values(), seeds)) if found and len(pages) > 1 else None
            if not (new := ranking and ranking.newly_trusted([*seeds, *trusted], searching=False)):
                break
            trusted += new
        path.write_bytes(pickle.dumps(list(found.values())))
    return pickle.loads(path.read_bytes())


def concept_trials(name):
    key, chance = CONCEPTS[name], random.Random(name)
    trials = [Trial(name, key, seeds, mined(name, key, seeds)) for seeds in key["seeds"]]
    known = {fold(one): number for number, names in enumerate(key["entities"]) for one in names}
    listed = sorted(
        {
            one
            for trial in trials
            for page in trial.pages
            for found in page.lists
            for one in found.names
            if fold(one) in known
        }
    )
    usual = [row["name"] for row in trials[0].judged()[1][:60] if row["name"] in listed]
    for size in range(2, 2 + DRAWN):
        seeds = (
            chance.sample(sorted(usual), size)
            if not (saved := list(CACHE.glob(f"{name}.{size}")))
            else json.loads(saved[0].read_text())
        )
        (CACHE / f"{name}.{size}").write_text(json.dumps(seeds))
        trials.append(Trial(name, key, seeds, mined(name, key, seeds)))
    return [trial for trial in trials if trial.pages]


def variants(trial):
    chance, known = (
        random.Random(str(trial.seeds)),
        {fold(one) for names in trial.key["entities"] for one in names},
    )
    owners = sorted({sites.owner(page.site, page.source) for page in trial.pages})
    yield trial
    yield replace(trial, kind=trial.key["query"])
    allowed = known | set(map(fold, trial.key["ignore"]))
    if wrong := [row["name"] for row in trial.judged()[1][:150] if fold(row["name"]) not in allowed]:
        yield replace(trial, negatives=(wrong[0],))
    for part in range(PARTS):
        kept = set(chance.sample(owners, 1 + len(owners) // (3 + 3 * part)))
        pages = [page for page in trial.pages if sites.owner(page.site, page.source) in kept]
        # Where the seeds stand together only by chance, no method could do better.
        if any(len(page.seeds) > 1 for page in pages):
            yield replace(trial, pages=pages)


def table_trials():
    for case in json_lines((unpacked() / "tables/gold.jsonl").read_text("utf-8")):
        key = {"entities": [[name] for name in case["members"]], "ignore": [], "closed": True}
        if pages := mined(
            Path(case["page"]).stem, key | {"page": unpacked() / "tables/pages" / case["page"]}, case["seeds"]
        ):
            yield Trial("tables", key, case["seeds"], pages)


def labelled(trial):
    """The trial's judgement, and for each entity the member that it names, -1 if none, or -2 to ignore it."""
    ranking = trial.ranked()
    found, graph = ranking.found, ranking.graph
    members = dict.fromkeys(map(fold, trial.key["ignore"]), -2)
    members |= {fold(one): number for number, names in enumerate(trial.key["entities"]) for one in names}
    member = np.full(graph.size, -1)
    for spelling, key in zip(found.spellings, found.key.tolist(), strict=True):
        if (number := members.get(fold(spelling), -1)) != -1 and member[graph.entity[key]] < 0:
            member[graph.entity[key]] = number
    member[graph.is_seed | graph.is_ruled_out] = -2
    return ranking.judgement, member


def list_examples(judgement, member):
    sections, of_claims = judgement.sections, member[judgement.graph.claimed]
    counts = np.bincount(sections.best, of_claims != -2, len(sections.counts))
    right = np.bincount(sections.best, of_claims >= 0, len(counts))
    kept = counts > 0
    features = {name: values[kept] for name, values in judgement.list_features.items()}
    return features, right[kept] / counts[kept], counts[kept].clip(max=300) ** 0.75


def name_examples(judgement, member, list_weights):
    """A second row for a member counts as wrong."""
    features = judgement.names_given(chance_of(judgement.list_features, list_weights))
    kept = np.flatnonzero((member != -2) & (judgement.graph.over_claims(None) > 0))
    kept = kept[
        np.argsort(-(features["best_list"] + features["sites"] + features["walk"])[kept], kind="stable")
    ]
    is_right = np.zeros(len(kept))
    is_right[np.unique(member[kept], return_index=True)[1]] = 1
    # Of the many names that no good list holds, a sample stands for all.
    step = np.where(features["best_list"][kept] < -2.5, 8, 1)
    used = np.arange(len(kept)) % step == 0
    return (
        {name: values[kept][used] for name, values in features.items()},
        (is_right * (member[kept] >= 0))[used],
        step[used],
    )


def fitted(examples, signs, start=None):
    """Logistic regression in which each weight keeps its feature's sign. Each concept counts alike."""
    names, counts = list(signs), defaultdict(int)
    for group, _ in examples:
        counts[group] += 1
    table = np.concatenate(
        [np.column_stack([np.ones(len(y)), *map(x.get, names)]) for _, (x, y, _) in examples]
    )
    labels = np.concatenate([y for _, (_, y, _) in examples])
    shares = np.concatenate(
        [
            w / (w @ (0.1 + y) + 20) / counts[group] * (TABLES_WEIGHT if group == "tables" else 1)
            for group, (_, y, w) in examples
        ]
    )

    def loss(weights):
        odds = table @ weights
        error = shares * (1 / (1 + np.exp(-odds)) - labels)
        return shares @ (
            np.logaddexp(0, odds) - labels * odds
        ) + RIDGE * weights @ weights, error @ table + 2 * RIDGE * weights

    bounds = [(None, None), *({1: (0, None), -1: (None, 0), 0: (None, None)}[signs[name]] for name in names)]
    start = list(start.values()) if start else np.zeros(len(bounds))
    weights = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-6).x
    return dict(zip(["bias", *names], weights.round(2).tolist(), strict=True))


def folds(examples, signs):
    """The weights fitted on everything, under None, and without each group."""
    weights = {None: fitted(examples, signs)}
    for left_out in dict(examples):
        weights[left_out] = fitted([one for one in examples if one[0] != left_out], signs, weights[None])
    return weights


def fit(trials):
    judged = [(trial.group, labelled(trial)) for trial in trials]
    lists = folds([(group, list_examples(*one)) for group, one in judged], SIGNS["list"])
    names = folds([(group, name_examples(*one, lists[group])) for group, one in judged], SIGNS["name"])
    return {group: Weights(lists[group], names[group]) for group in lists}


def report(label, trials, weights):
    by_group, scored = defaultdict(list), []
    for trial in trials:
        measures, rows = trial.judged(weights.get(trial.group, weights[None]))
        by_group[trial.group].append(measures)
        known = {fold(one) for names in trial.key["entities"] for one in names}
        skipped = set(map(fold, [*trial.key["ignore"], *trial.seeds]))
        scored += [
            (row["score"], fold(row["name"]) in known) for row in rows if fold(row["name"]) not in skipped
        ]
    means = {group: averaged(own) for group, own in by_group.items()}
    means["mean"] = averaged(list(means.values()))
    for group, measures in means.items():
        worst = min(
            one["delivered_precision"]
            for name, own in by_group.items()
            if group in (name, "mean")
            for one in own
        )
        print(
            f"{label} {group:26}",
            *(
                f"{name}={value:.3f}"
                for name, value in measures.items()
                if name not in ("precision", "recall")
            ),
            f"worst={worst:.2f}",
        )
    return np.array(scored)


def main():
    CACHE.mkdir(exist_ok=True)
    with Pool(2) as pool:
        concepts = [trial for own in pool.map(concept_trials, CONCEPTS, 1) for trial in own]
    tables = list(table_trials())
    weights = fit([*(one for trial in concepts for one in variants(trial)), *tables])
    given = [trial for trial in concepts if trial.seeds in trial.key["seeds"]]
    scores, right = report("lists", given, weights).T
    report(
        "hinted",
        [replace(one, kind=one.key["query"]) for one in given if one.seeds == one.key["seeds"][2]],
        weights,
    )
    report("tables", tables, weights)
    for low, high in zip(edges := (0, 0.1, 0.3, 0.5, 0.7, 0.9), (*edges[1:], 1.1), strict=True):
        within = (scores >= low) & (scores < high)
        print(
            f"score from {low}: {within.sum()} names, mean {scores[within].mean():.2f}, right {right[within].mean():.2f}"
        )
    if "--write" in sys.argv:
        parts = (
            f"[{part}]\n" + "".join(f"{name} = {value + 0}\n" for name, value in own.items())
            for part, own in vars(weights[None]).items()
        )
        WEIGHTS_FILE.write_text("# Written by benchmarks/fit_lists.py.\n\n" + "\n".join(parts))
    return weights


if __name__ == "__main__":
    main()

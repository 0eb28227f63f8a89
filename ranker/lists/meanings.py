"""What each feature of the models means, and what it gave to one list or name."""

from collections.abc import Mapping
from dataclasses import dataclass

from ranker.lists.question import Features

MEANINGS = {
    "bias": "starting point",
    "lacks_seeds": "lacks seeds",
    "long": "is longer than the shortest list with the seeds",
    "long_sample": "is long, where shorter lists are only samples",
    "loose": "takes in more than the part with the seeds",
    "open_kind": "the seeds' lists are only samples of the kind",
    "named": "its heading names the kind",
    "unnamed": "other lists' headings name the kind better",
    "divided": "headings divide it",
    "mixed": "much of it is marked up unlike the seeds",
    "numbered": "links that differ only in an id",
    "commoner_kind": "its names are better known than the seeds, and listed without them",
    "column": "the seeds' column of a table",
    "shape": "script and length, against the other names'",
    "walk": "PageRank from the seeds",
    "walk_throughout": "PageRank of its least visited names",
    "overlap": "holds what other sites know",
    "overlap_open": "holds what other samples of the kind have",
    "coverage": "holds what the walk reaches",
    "unconfirmed": "is confirmed less than the best lists",
    "rarer": "is in fewer lists than its neighbours are",
    "best_list": "the purity of its best list",
    "best_list_across_sites": "one list counts for less, where several sites have the seeds",
    "tight_list": "stands in the closest part around the seeds",
    "remainder": "is only in what a longer list adds to a purer part",
    "outside_part": "stands before or after the part with the seeds",
    "absent": "full lists lack it",
    "lonely": "is in one list, and the other names in many",
    "outside_set": "is not in the set on which sites agree",
    "among_known": "its list's rare names stand among well-known ones",
    "letters": "letters in common with the other names",
    "punctuation": "has the punctuation of a sentence",
    "filler": "is a word that any menu has",
    "against": "its lists hold wrong names, or are of another sense",
}


@dataclass(frozen=True)
class Contribution:
    """What a feature adds to the log odds."""

    feature: str
    meaning: str
    gave: float


def terms(features: Features, weights: Mapping[str, float], number: int) -> dict[str, float]:
    return {"bias": weights["bias"]} | {name: weights[name] * own[number] for name, own in features.items()}


def contributions(gave: Mapping[str, float]) -> list[Contribution]:
    """The greatest first, without those that round to nothing."""
    found = (Contribution(name, MEANINGS[name], round(float(odds), 2)) for name, odds in gave.items())
    return sorted((one for one in found if one.gave), key=lambda one: -abs(one.gave))

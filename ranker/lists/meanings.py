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
    "named_sample": "its heading names the kind, on one of several sites",
    "sorted": "is in alphabetical order",
    "repeats": "gives the same names again and again",
    "divided": "headings divide it",
    "mixed": "much of it is marked up unlike the seeds",
    "numbered": "links that differ only in an id",
    "column": "the seeds' column of a table",
    "shape": "script and length, against the other names'",
    "walk": "PageRank from the seeds",
    "walk_throughout": "PageRank of its least visited names",
    "confirmed": "other lists with the seeds hold its names",
    "overlap": "holds what other sites' samples of the kind have",
    "overlap_on_one_site": "shares names with differing lists of its own site",
    "commoner_kind": "its names are better known without the seeds",
    "beside_column": "stands outside the seeds' column of a table",
    "best_list": "the purity of its best list",
    "tight_list": "stands in the closest part around the seeds",
    "confirmed_list": "its only list has the seeds, and other sites confirm most of it",
    "well_covered": "its only list could be checked against many others",
    "lonely": "is in one list, and other lists have no names to themselves",
    "rarer": "is in fewer lists than its neighbours are",
    "absent": "full lists lack it",
    "absent_from_samples": "the lists that lack it are only samples",
    "outside_set": "is not in the set on which sites agree",
    "among_known": "its list's rare names stand among well-known ones",
    "cut_off": "is cut off",
    "words": "number of words, against the confirmed names'",
    "named_list": "stands under a heading that names the kind",
    "letters": "letters in common with the other names",
    "chosen": "is of the sense that you chose",
    "named_kind": "its site lists it under the kind's name",
    "attested": "many sites list it with the seeds",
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

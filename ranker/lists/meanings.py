"""What each feature of the two models means, and what it gave to one list or name."""

from collections.abc import Mapping
from dataclasses import dataclass

from ranker.lists.model import Features

MEANINGS = {
    "bias": "starting point",
    "confirmed": "its seeds, and its names that other sites confirm",
    "overlap": "holds what other sites know",
    "unconfirmed": "is confirmed less than the best lists",
    "interleaved": "its names stand among confirmed ones",
    "open_kind": "sites overlap little, so little confirmation is due",
    "walk": "PageRank from the seeds",
    "against": "PageRank from the wrong names",
    "few_seeds": "lacks seeds, and is not confirmed",
    "commoner_kind": "its names are better known than the seeds, and listed without them",
    "breadth": "holds many names besides the seeds",
    "loose": "is much longer than its site's list of the seeds",
    "continues": "continues a better list of its site",
    "column": "the seeds' column of a table",
    "beside_column": "stands beside the seeds' table",
    "shape": "script and length, against the other names'",
    "fillers": "holds words that any menu has",
    "furniture": "is in a menu, header or footer",
    "heading": "is unlike the lists that are headed by the kind",
    "best_list": "the purity of its best list",
    "sites": "further sites that vouch for it",
    "outside_set": "is not in the set on which sites agree",
    "lonely": "is on one site, and the other names on many",
    "outside_list": "stands before or after its list's known names",
    "neighbours": "stands among doubtful names",
    "letters": "letters in common with the other names",
    "punctuation": "has the punctuation of a sentence",
    "extends": "only adds to another name",
    "filler": "is a word that any menu has",
}


@dataclass(frozen=True)
class Contribution:
    """What a feature adds to the log odds."""

    feature: str
    meaning: str
    gave: float


def contributions(features: Features, weights: Mapping[str, float], number: int) -> list[Contribution]:
    """The greatest first, without those that round to nothing."""
    gave = {"bias": weights["bias"]} | {name: weights[name] * own[number] for name, own in features.items()}
    found = (Contribution(name, MEANINGS[name], round(float(odds), 2)) for name, odds in gave.items())
    return sorted((one for one in found if one.gave), key=lambda one: -abs(one.gave))

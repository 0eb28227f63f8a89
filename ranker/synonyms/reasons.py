"""A pair's evidence in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from ranker.synonyms.features.batch import Features
from ranker.synonyms.mining import Mining
from ranker.synonyms.sparse import Values

# Below this, a pair fits no kind well enough to be called by it.
FITS = 0.25
# Above this chance, a pair is not taken for anything but equals.
EQUALS = 0.6

# The pairs that a clause is true of, and its words, which may depend on a value.
_Clause = tuple[Values, str] | tuple[Values, Callable[[float], str], Values]


def reasons(mining: Mining) -> Iterator[str]:
    """For each pair, the kind that it fits best, and the facts for it and against it."""
    features, count = mining.features, len(mining.pairs)
    kinds, best = list(mining.hints), np.argmax(list(mining.hints.values()), axis=0).tolist()
    fits = (np.minimum(features["fit"], features["hint"]) >= FITS).tolist()
    facts, doubts = _said(_facts(features)), _said(_doubts(features))
    for n in range(count):
        sides = [", ".join(side[n]) for side in (facts, doubts) if n in side]
        yield f"{kinds[best[n]]}: " * fits[n] + ("; but ".join(sides) or "little in common")


def _said(clauses: Iterator[_Clause]) -> dict[int, list[str]]:
    said = defaultdict(list)
    for clause in clauses:
        rows = np.flatnonzero(clause[0])
        words = map(clause[1], clause[2][rows].tolist()) if len(clause) == 3 else [clause[1]] * len(rows)
        for n, text in zip(rows.tolist(), words, strict=True):
            said[n].append(text)
    return said


def _facts(of: Features) -> Iterator[_Clause]:
    same, initials = of["literal.same"] == 1, of["literal.initials"] == 1
    listed, together, frames = of["title.listed"], of["title.together"], of["query.frames"]
    yield same, "the same but for spacing, number or script"
    yield initials & ~same, "one is the other's initials"
    yield (
        (of["literal.spelling"] >= 0.5) & ~same & ~initials,
        _counted("{} apart", "edit"),
        of["literal.edits"],
    )
    # Two Chinese terms that share characters always sound much alike.
    alike = np.array([2, 0.7, 1])[of["literal.scripts"].astype(np.int64)]
    yield ~same & (of["literal.sound"] >= alike), "they sound alike"
    yield listed >= 1, _counted("side by side in {}", "title"), listed
    yield ~(listed >= 1) & (together >= 1), _counted("together in {}", "title"), together
    yield of["title.context"] >= 0.3, "used in like titles"
    yield frames >= 1, _counted("swapped in {}", "search phrase"), frames
    yield of["click.items"] >= 0.2, "their clicks are {:.0%} alike".format, of["click.items"]


def _doubts(of: Features) -> Iterator[_Clause]:
    unnamed = ((of["hint"] <= EQUALS) | of["look_alike"]) & (of["literal.same"] != 1)
    for words, holds in _others(of).items():
        yield unnamed & holds, words
        unnamed = unnamed & ~holds
    yield of["literal.numbers_differ"] == 1, "their numbers differ"
    yield of["literal.contrast"] == 2, "a colour, size or the like sets them apart"
    yield (of["literal.contained"] == 1) & (of["literal.same"] == 0), "one is part of the other"
    yield of["title.context"] < 0.1, "their titles are unlike"
    yield of["click.items"] == 0, "they lead to different items"
    known = (of["title.least_count"] > 0) | (of["query.least_count"] > 0)
    yield ~known, "neither the titles nor the queries know both"


def _others(of: Features) -> Features:
    """What a pair may be instead of equals. The first that holds is said."""
    spaced, whole = of["literal.scripts"] == 0, of["literal.contained"] == 0
    one_slot = spaced & (of["title.context"] >= 0.3) & (of["title.listed"] >= 2)
    one_head = ~spaced & (of["literal.same_end"] >= 1)
    other_sort = (of["literal.contrast"] == 2) | (of["literal.least_code"] == 1)
    other_sort |= (of["literal.numbers_differ"] == 1) & (of["literal.spelling"] >= 0.5)
    both_words = spaced & (of["literal.spelling"] >= 0.7) & (of["literal.edits"] <= 2)
    both_words &= of["difference.least_real_word"] > 0
    # Brands open titles, and each has its own name in the other script.
    brands = (of["title.least_other_partner"] >= 0.1) & (of["title.least_position"] < 0.3)
    return {
        "they are opposites": of["literal.opposite"] == 1,
        "they seem to be competitors": brands,
        "one may be an accessory or a sort of the other": (of["literal.extends"] == 1)
        & (of["title.least_head_closing"] >= 0.3),
        "they seem to be look-alikes": (of["look_alike"] | both_words) & ~other_sort,
        "they seem to be siblings": other_sort | (whole & (one_slot | one_head)),
    }


def _counted(words: str, noun: str) -> Callable[[float], str]:
    return lambda count: words.format(f"{count:.0f} {noun}" + "s" * (round(count) != 1))

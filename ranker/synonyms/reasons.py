"""A pair's evidence in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import numpy as np

from extractor.messages import _, joined, listing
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
        yield _reason(kinds[best[n]] if fits[n] else "", tuple(facts.get(n, ())), tuple(doubts.get(n, ())))


@lru_cache(4096)
def _reason(kind: str, facts: tuple[str, ...], doubts: tuple[str, ...]) -> str:
    evidence = joined([listing(facts), listing(doubts)], "{first}; but {second}") or _("little in common")
    return _("{name}: {text}", name=_(kind), text=evidence) if kind else evidence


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
    yield same, _("the same but for spacing, number or script")
    yield initials & ~same, _("one is the other's initials")
    yield (
        (of["literal.spelling"] >= 0.5) & ~same & ~initials,
        _counted("{count} edit apart", "{count} edits apart"),
        of["literal.edits"],
    )
    # Two Chinese terms that share characters always sound much alike.
    alike = np.array([2, 0.7, 1])[of["literal.scripts"].astype(np.int64)]
    yield ~same & (of["literal.sound"] >= alike), _("they sound alike")
    yield listed >= 1, _counted("side by side in {count} title", "side by side in {count} titles"), listed
    yield (
        ~(listed >= 1) & (together >= 1),
        _counted("together in {count} title", "together in {count} titles"),
        together,
    )
    yield of["title.context"] >= 0.3, _("used in like titles")
    yield (
        frames >= 1,
        _counted("swapped in {count} search phrase", "swapped in {count} search phrases"),
        frames,
    )
    yield (
        of["click.items"] >= 0.2,
        lambda share: _("their clicks are {share} alike", share=f"{share:.0%}"),
        of["click.items"],
    )


def _doubts(of: Features) -> Iterator[_Clause]:
    unnamed = ((of["hint"] <= EQUALS) | of["look_alike"]) & (of["literal.same"] != 1)
    for words, holds in _others(of).items():
        yield unnamed & holds, words
        unnamed = unnamed & ~holds
    yield of["literal.numbers_differ"] == 1, _("their numbers differ")
    yield of["literal.contrast"] == 2, _("a colour, size or the like sets them apart")
    yield (of["literal.contained"] == 1) & (of["literal.same"] == 0), _("one is part of the other")
    yield of["title.context"] < 0.1, _("their titles are unlike")
    yield of["click.items"] == 0, _("they lead to different items")
    known = (of["title.least_count"] > 0) | (of["query.least_count"] > 0)
    yield ~known, _("neither the titles nor the queries know both")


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
        _("they are opposites"): of["literal.opposite"] == 1,
        _("they seem to be competitors"): brands,
        _("one may be an accessory or a sort of the other"): (of["literal.extends"] == 1)
        & (of["title.least_head_closing"] >= 0.3),
        _("they seem to be look-alikes"): (of["look_alike"] | both_words) & ~other_sort,
        _("they seem to be siblings"): other_sort | (whole & (one_slot | one_head)),
    }


def _counted(one: str, several: str) -> Callable[[float], str]:
    return cache(lambda count: _(one if round(count) == 1 else several, count=f"{count:.0f}"))

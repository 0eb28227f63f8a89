"""A pair's evidence in words."""

from collections.abc import Callable, Iterator

import numpy as np

from ranker.synonyms.mining import Mining

# Below this, a pair fits no kind well enough to be called by it.
FITS = 0.25


def reasons(mining: Mining) -> Iterator[str]:
    """For each pair, the kind that it fits best, and the facts for it and against it."""
    kinds, best = list(mining.hints), np.argmax(list(mining.hints.values()), axis=0).tolist()
    columns = {name: values.data for name, values in mining.features.items()}
    for n in range(len(mining.pairs)):

        def value(name: str, n: int = n) -> float:
            return columns[name][n]

        kind = f"{kinds[best[n]]}: " if value("hint") >= FITS else ""
        facts, doubts = ", ".join(_facts(value)), ", ".join(_doubts(value))
        yield kind + ("; but ".join(filter(None, (facts, doubts))) or "little in common")


def _facts(value: Callable[[str], float]) -> Iterator[str]:
    if value("literal.same") == 1:
        yield "the same but for spacing, number or script"
    elif value("literal.initials") == 1:
        yield "one is the other's initials"
    elif value("literal.spelling") >= 0.5:
        yield f"{_counted(value('literal.edits'), 'edit')} apart"
    # Two Chinese terms that share characters always sound much alike.
    if value("literal.same") != 1 and value("literal.sound") >= (2, 0.7, 1)[int(value("literal.scripts"))]:
        yield "they sound alike"
    if value("title.listed") >= 1:
        yield f"side by side in {_counted(value('title.listed'), 'title')}"
    elif value("title.together") >= 1:
        yield f"together in {_counted(value('title.together'), 'title')}"
    if value("title.context") >= 0.3:
        yield "used in like titles"
    if value("query.frames") >= 1:
        yield f"swapped in {_counted(value('query.frames'), 'search phrase')}"
    if value("click.items") >= 0.2:
        yield f"their clicks are {value('click.items'):.0%} alike"


def _doubts(value: Callable[[str], float]) -> Iterator[str]:
    if value("literal.numbers_differ") == 1:
        yield "their numbers differ"
    if value("literal.contrast") == 2:
        yield "a colour, size or the like sets them apart"
    if value("literal.contained") == 1 and value("literal.same") == 0:
        yield "one is part of the other"
    if value("title.context") < 0.1:
        yield "their titles are unlike"
    if value("click.items") == 0:
        yield "they lead to different items"
    if not (value("title.least_count") > 0 or value("query.least_count") > 0):
        yield "neither the titles nor the queries know both"


def _counted(count: float, noun: str) -> str:
    return f"{count:.0f} {noun}" + "s" * (round(count) != 1)

"""Reading a run's pairs back from the store, through its filters and marks."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from extractor.messages import _, from_stored
from ranker.synonyms.terms import normal
from suchlike.jobs.synonyms.marks import key_of
from suchlike.jobs.synonyms.request import Filters
from suchlike.results import SynonymPair, Synonyms
from suchlike.store import Store
from suchlike.store.marks import Mark
from suchlike.store.runs import Run

LABELLED, INFLECTION = _("labelled"), _("inflection: a stemmer already joins them")
# Of the pairs to label, at most this many share a term.
PER_TERM = 2


@dataclass(frozen=True)
class SynonymsOutcome:
    """`read` counts what the files held, and `notes` say how each was understood."""

    read: dict[str, int]
    notes: list[str]


def judged(pair: SynonymPair, filters: Filters) -> SynonymPair:
    accepted = (
        pair.score > filters.min_score
        and pair.relation in (filters.relations or [pair.relation])
        and (filters.inflections or pair.reason != INFLECTION)
    )
    return pair if accepted == pair.accepted else replace(pair, accepted=accepted)


def standing(pair: SynonymPair) -> tuple[bool, float]:
    """The order of a run's rows: the accepted and then the rest, each best first."""
    return not pair.accepted, -pair.score


def pairs_of(store: Store, run: Run, *, everything: bool = False) -> Iterator[SynonymPair]:
    """Pairs that were marked right come first, and those marked wrong last."""
    filters, marks = Filters.of(run), store.marks.of(run)

    def unmarked(pairs: Iterator[SynonymPair]) -> Iterator[SynonymPair]:
        return (pair for pair in pairs if not marks or key_of([pair.a, pair.b]) not in marks)

    above, below = _split(store, run, filters.min_score)
    marked = list(_marked(store, run, marks))
    right = (pair for pair in marked if pair.accepted)
    best = sorted((judged(pair, filters) for pair in chain(right, unmarked(iter(above)))), key=standing)
    if not everything:
        return (pair for pair in best if pair.accepted)
    rest = (judged(pair, filters) for pair in unmarked(below))
    return chain(best, rest, (pair for pair in marked if not pair.accepted))


def synonyms_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Synonyms:
    pairs = list(islice(pairs_of(store, run, everything=everything), top))
    return Synonyms(run.id, pairs, SynonymsOutcome(**run.outcome).read)


def doubtful(store: Store, run: Run, count: int) -> list[SynonymPair]:
    """The pairs with no label or mark that score nearest the cut, from which a label teaches most."""
    cut, marks = Filters.of(run).min_score, store.marks.of(run)
    above, below = _split(store, run, cut)
    uses: Counter[str] = Counter()
    chosen: list[SynonymPair] = []
    for pair in heapq.merge(reversed(above), below, key=lambda pair: abs(pair.score - cut)):
        if len(chosen) == count:
            break
        is_open = pair.reason not in (LABELLED, INFLECTION) and key_of([pair.a, pair.b]) not in marks
        if is_open and max(uses[pair.a], uses[pair.b]) < PER_TERM:
            uses.update((pair.a, pair.b))
            chosen.append(pair)
    return chosen


def _pair(row: Mapping[str, Any]) -> SynonymPair:
    return SynonymPair(**{**row, "reason": from_stored(row["reason"])})


def _split(store: Store, run: Run, cut: float) -> tuple[list[SynonymPair], Iterator[SynonymPair]]:
    """The pairs that score above the cut, and the many others, which are read as needed. Best first."""
    stored = (_pair(row) for row in store.rows.scan(run, only_accepted=False))
    head = []
    for pair in stored:
        head.append(pair)
        if not pair.accepted and pair.score <= cut:
            break
    head.sort(key=lambda pair: -pair.score)
    above = [pair for pair in head if pair.score > cut]
    return above, heapq.merge(head[len(above) :], stored, key=lambda pair: -pair.score)


def _marked(store: Store, run: Run, marks: Mapping[str, Mark]) -> Iterator[SynonymPair]:
    """A mark says whether a pair is wanted. Its relation stays, and a pair that the run lacks is of
    equals.
    """
    found: dict[str, SynonymPair] = {}
    terms = {normal(name) for mark in marks.values() for name in mark.names}
    for row in store.rows.scan(run, only_accepted=False) if marks else ():
        if normal(row["a"]) in terms and (key := key_of([row["a"], row["b"]])) in marks:
            found[key] = _pair(row)
            if len(found) == len(marks):
                break
    for key, mark in marks.items():
        pair = SynonymPair(mark.names[0], mark.names[1], float(mark.right), mark.right, LABELLED)
        if (own := found.get(key)) and own.relation != "equivalent":
            pair = replace(own, score=pair.score, accepted=pair.accepted, reason=LABELLED)
        yield pair

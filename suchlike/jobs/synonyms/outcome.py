"""Reading a run's pairs back from the store."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, islice

from suchlike.jobs.synonyms.marks import key_of
from suchlike.results import SynonymPair, Synonyms
from suchlike.store import Store
from suchlike.store.runs import Run

ACCEPTED = 0.5
LABELLED = "labelled"
# Of the pairs to label, at most this many share a term.
PER_TERM = 2
# They are chosen from this many times as many on each side of the cut.
BREADTH = 10


@dataclass(frozen=True)
class SynonymsOutcome:
    """`read` counts what the files held, and `notes` say how each was understood."""

    read: dict[str, int]
    notes: list[str]


def synonyms_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Synonyms:
    """Pairs that were marked right come first, and those marked wrong last."""
    marks = store.marks.of(run)
    rows = store.rows.scan(run, only_accepted=not everything)
    unmarked = (SynonymPair(**row) for row in rows if not marks or key_of([row["a"], row["b"]]) not in marks)
    marked = [
        SynonymPair(mark.names[0], mark.names[1], float(mark.right), mark.right, LABELLED)
        for mark in marks.values()
    ]
    right, wrong = ([pair for pair in marked if pair.accepted == verdict] for verdict in (True, False))
    return Synonyms(
        run.id,
        list(islice(chain(right, unmarked, wrong * everything), top)),
        SynonymsOutcome(**run.outcome).read,
    )


def doubtful(store: Store, run: Run, count: int, skipped: Collection[str] = ()) -> list[SynonymPair]:
    """The unlabelled pairs that score nearest the cut, from which a label teaches most.

    `skipped` has the keys of marks.
    """
    cut = store.rows.count(run, only_accepted=True)
    reach = BREADTH * count + len(skipped)
    near = [
        row
        for row in store.rows.part(run, cut - reach, cut + reach)
        if key_of([row["a"], row["b"]]) not in skipped
    ]
    uses: Counter[str] = Counter()
    chosen = []
    for row in sorted(near, key=lambda row: abs(row["score"] - ACCEPTED)):
        if row["reason"] != LABELLED and max(uses[row["a"]], uses[row["b"]]) < PER_TERM:
            uses.update((row["a"], row["b"]))
            chosen.append(SynonymPair(**row))
    return chosen[:count]

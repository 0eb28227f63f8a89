"""Reading a run's pairs back from the store."""

from collections import Counter
from itertools import islice

from suchlike.results import SynonymPair, Synonyms
from suchlike.store import Store
from suchlike.store.runs import Run

ACCEPTED = 0.5
LABELLED = "labelled"
# Of the pairs to label, at most this many share a term.
PER_TERM = 2
# They are chosen from this many times as many on each side of the cut.
BREADTH = 10


def synonyms_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Synonyms:
    rows = islice(store.rows.scan(run.id, only_accepted=not everything), top)
    return Synonyms(run.id, [SynonymPair(**row) for row in rows], run.outcome["read"])


def doubtful(store: Store, run: Run, count: int) -> list[SynonymPair]:
    """The unlabelled pairs that score nearest the cut, from which a label teaches most."""
    cut = store.rows.count(run.id, only_accepted=True)
    near = store.rows.part(run.id, cut - BREADTH * count, cut + BREADTH * count)
    uses: Counter[str] = Counter()
    chosen = []
    for row in sorted(near, key=lambda row: abs(row["score"] - ACCEPTED)):
        if row["reason"] != LABELLED and max(uses[row["a"]], uses[row["b"]]) < PER_TERM:
            uses.update((row["a"], row["b"]))
            chosen.append(SynonymPair(**row))
    return chosen[:count]

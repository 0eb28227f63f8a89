"""Marking a pair right or wrong."""

from collections.abc import Sequence

from ranker.synonyms.terms import normal
from suchlike.errors import require
from suchlike.jobs.marks import checked_names, keep
from suchlike.store import Store
from suchlike.store.marks import Mark, MarkKind
from suchlike.store.runs import Run


def key_of(terms: list[str]) -> str:
    """Spacing counts, since it may be all that differs."""
    return "\n".join(sorted(map(normal, terms)))


def set_mark(
    store: Store,
    run: Run,
    terms: list[str],
    right: bool | None,
    aliases: Sequence[str] = (),
    kind: MarkKind = "pair",
) -> None:
    """None takes the mark away."""
    require(kind in ("name", "pair"), "In a run of `synonyms`, only pairs can be marked.")
    terms = checked_names(terms, 2)
    require(len(set(map(normal, terms))) == 2, "A pair needs two different terms.")
    require(right is None or all(map(normal, terms)), "A term needs a letter or a digit.")
    store.marks.remove(run, [key_of(terms)])
    if right is not None:
        keep(store, run, key_of(terms), Mark(terms, right, "pair"))

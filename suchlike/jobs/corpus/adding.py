"""The steps by which any run adds pages to a corpus: plan the parts, give them out, and tidy up."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from pydantic import BaseModel

from extractor.messages import _
from suchlike.engine.reports import MAX_FAILURES_NAMED
from suchlike.errors import SuchlikeError
from suchlike.jobs.corpus.sources import FILES_PER_PART, NOT_FETCHED, Sized, Source
from suchlike.store import Store
from suchlike.store.runs import Run

# With a budget, a part of unknown length is thought to have this many pages.
PAGES_OF_AN_ARCHIVE = 10_000


class Adding(BaseModel, frozen=True):
    """`key` is the corpus's, once the parts are planned. `counts` are there once they are done.

    It `is_cut` if the budget ended before the sources did. `unread` are archives that could not be fetched.
    """

    key: str = ""
    counts: dict[str, int] | None = None
    is_cut: bool = False
    unread: list[str] = []


def next_parts(
    store: Store,
    run: Run,
    name: str,
    state: Adding,
    plan: Callable[[], Iterable[Sized]],
    budget: int | None = None,
) -> tuple[Adding, list[int]] | None:
    """The state to remember and the parts to index next, or None when all is done."""
    if not state.key:
        key = store.corpora.make(name).key
        # A run that is sweeping the corpus must finish that before this one's pages come.
        with store.leases.wait_for(f"corpus/{key}"):
            try:
                store.corpus_parts.add(run.id, key, plan())
            except SuchlikeError:
                store.corpus_parts.clear(run.id)
                remove_if_empty(store, name)
                raise
        state = Adding(key=key)
    if not (corpus := store.corpora.find(name)) or corpus.key != state.key:
        store.corpora.drop_tables(state.key)
        raise SuchlikeError(_("The corpus {name} was removed meanwhile.", name=name))
    # A run that is resumed waits here too.
    with store.leases.wait_for(f"corpus/{state.key}"):
        if state.counts is not None:
            store.corpus_parts.clear(run.id)
            if not any(map(store.runs.is_running, store.corpus_parts.runs_of(state.key))):
                store.corpora.index(state.key).sweep()
            return None
    if numbers := _within(store, run, budget):
        return state, numbers
    return _concluded(store, run, state.key), []


def _concluded(store: Store, run: Run, key: str) -> Adding:
    counts, is_cut, unread = Counter[str](), False, []
    for part in store.corpus_parts.scan(run.id):
        counts.update(part.counts)
        is_cut |= not part.is_whole
        unread += [part.number] * any(cause.startswith(NOT_FETCHED) for cause in part.counts)
    found = (store.corpus_parts.get(run.id, number) for number in unread[:MAX_FAILURES_NAMED])
    places = [Source(*source).place for _part, _key, source in filter(None, found)]
    return Adding(key=key, counts=counts, is_cut=is_cut, unread=places)


def remove_if_empty(store: Store, name: str) -> None:
    corpus = store.corpora.find(name)
    if corpus and not (store.corpora.index(corpus.key).sites(1) or store.corpus_parts.runs_of(corpus.key)):
        store.corpora.remove(corpus, shrink=False)


def _within(store: Store, run: Run, budget: int | None) -> list[int]:
    """What is left of a budget is shared among the first few parts, so the same pages fit on any machine."""
    parts, read = [], 0
    for part in store.corpus_parts.scan(run.id):
        read += part.read
        parts += [part] * (not part.is_whole)
    if budget is None or not parts:
        return [part.number for part in parts]
    if begun := [part.number for part in parts if part.most is not None and part.read < part.most]:
        return begun
    left = budget - read
    each = FILES_PER_PART if parts[0].size and parts[0].size < 2**26 else PAGES_OF_AN_ARCHIVE
    chosen = list(islice(parts, math.ceil(left / each)))
    for place, part in enumerate(chosen):
        part.most = part.read + left // len(chosen) + (place < left % len(chosen))
        store.corpus_parts.save(run.id, part)
    return [part.number for part in chosen]

"""The corpora of a store, and how far additions to them have come."""

from collections.abc import Iterator

from extractor.messages import _, listing
from extractor.names import fold
from suchlike.engine.reports import state_of
from suchlike.errors import UsageError, require
from suchlike.results import AdditionProgress, CorpusInfo, iso_time
from suchlike.store import Store
from suchlike.store.corpora import Corpus
from suchlike.store.runs import Run


def corpus_named(store: Store, name: str) -> Corpus:
    if corpus := store.corpora.find(name):
        return corpus
    if names := [corpus.name for corpus in store.corpora.all()]:
        raise UsageError(
            _("There is no corpus {name}. There are: {names}.", name=repr(name[:80]), names=listing(names))
        )
    raise UsageError(_("There is no corpus {name}. `suchlike corpus add` makes one.", name=repr(name[:80])))


def describe(store: Store, corpus: Corpus) -> CorpusInfo:
    runs = filter(None, map(store.runs.find, store.corpus_parts.runs_of(corpus.key)))
    adding = [progress_of(store, run) for run in sorted(runs, key=lambda run: run.created)]
    return CorpusInfo(
        corpus.name, *store.corpora.index(corpus.key).counts(), iso_time(corpus.created), adding
    )


def progress_of(store: Store, run: Run) -> AdditionProgress:
    """A part of unknown size counts as an average one. The pace is that of the workers in hand."""
    parts = list(store.corpus_parts.scan(run.id))
    sizes = [part.size for part in parts if part.size]
    usual = sum(sizes) / len(sizes) if sizes else 1
    done = sum((part.size or usual) * part.done for part in parts) / (usual * len(parts) or 1)
    read, seconds, workers = (
        sum(part.read for part in parts),
        sum(part.seconds for part in parts),
        store.tasks.held(run.id),
    )
    done = max(done, read / budget if (budget := run.spec.get("budget")) else 0)
    rate = workers * read / seconds if seconds else 0.0
    left = round(seconds * (1 - done) / done / workers) if done and workers else None
    return AdditionProgress(run.id, state_of(store, run), read, round(min(1, done), 3), round(rate, 1), left)


def remove(store: Store, name: str, *, for_good: bool = True) -> None:
    """Runs that add to it are cancelled. Those that asked it keep their lists."""
    require(isinstance(name, str), _("A corpus's name is text."))
    aside = [one for one in store.corpora.aside() if for_good and fold(one.name) == fold(name)]
    for corpus in aside if aside and not store.corpora.find(name) else [corpus_named(store, name)]:
        for run in filter(None, map(store.runs.find, store.corpus_parts.runs_of(corpus.key))):
            if run.job == "corpus":
                store.runs.cancel(run.id)
        (store.corpora.remove if for_good else store.corpora.set_aside)(corpus)


def offer_of_corpora(store: Store, run: Run) -> Iterator[str]:
    """For a run that searched in vain, and asked none."""
    if run.spec["queries"] and not run.spec.get("corpora") and (corpora := store.corpora.all()):
        names = listing(corpus.name for corpus in corpora)
        yield _("Or ask a corpus that you have, with --corpus: {names}.", names=names)

"""The job that adds to a corpus, put together."""

import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from extractor.messages import _
from suchlike import settings
from suchlike.engine.collect.targets import OVER_BUDGET
from suchlike.engine.document import Document
from suchlike.engine.jobs import Answer, Found, JobState, Parts, Stages
from suchlike.engine.reports import collected, none_read, why_no_pages
from suchlike.engine.requests import Request
from suchlike.errors import SuchlikeError
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.corpus.adding import Adding, next_parts, remove_if_empty
from suchlike.jobs.corpus.indexing import ADDED, REPLACED, UNCHANGED, index_part
from suchlike.jobs.corpus.request import CorpusRequest
from suchlike.jobs.corpus.sources import Sized, has_changed, parts_of, parts_of_run
from suchlike.jobs.entities import Entity
from suchlike.jobs.job import Job, RunExport
from suchlike.results import Addition
from suchlike.store import Store
from suchlike.store.database import OneOf
from suchlike.store.runs import GOING, Run

ARCHIVES_SHOWN = 5


class CorpusState(JobState):
    adding: Adding = Adding()


def reader(run: Run) -> Callable[[Document], Found | None]:
    """A site is crawled first. Its pages are then indexed as those of any run are."""
    return lambda _: None


def step(store: Store, run: Run) -> Parts | Answer:
    request, state = CorpusRequest.of(run), CorpusState.of(run).adding
    downloads = settings.downloads_of(run.id)
    if run.answer and state.counts is not None:  # it was resumed, for pages that had failed
        run = store.runs.save_state(run, {}, run.round)
        state = Adding()

    def plan() -> Iterator[Sized]:
        for number, source in enumerate(request.sources):
            yield from parts_of(store, source, downloads / str(number), private=request.allow_private)
        yield from chain.from_iterable(parts_of_run(store, other) for other in [*request.runs, run.id])

    if more := next_parts(store, run, request.name, state, plan, request.budget):
        return Parts(CorpusState(adding=more[0]), more[1], is_isolated=True)
    shutil.rmtree(downloads, ignore_errors=True)
    counts = dict(state.counts or {})
    kept = counts.pop(ADDED, 0), counts.pop(REPLACED, 0), counts.pop(UNCHANGED, 0)
    pages, lists = store.corpora.index(state.key).counts()
    if not any(kept):
        remove_if_empty(store, request.name)
        raise SuchlikeError(_why_none(store, run, counts))
    causes = Counter(counts) + Counter(collected(store, run.id).failed)
    is_cut = bool(causes.pop(OVER_BUDGET, 0)) or state.is_cut
    failed = dict(sorted(causes.items(), key=lambda pair: (-pair[1], pair[0])))
    addition = Addition(run.id, request.name, *kept, failed, is_cut, pages, lists, state.unread)
    return Answer([(True, addition)], needs_pages=False)


def _why_none(store: Store, run: Run, failed: dict[str, int]) -> str:
    if not failed and run.spec["urls"] and (problem := why_no_pages(store, run)):
        return problem
    if not failed and run.spec["runs"] and not run.spec["sources"]:
        return _("That run read no pages of its own. What it took from a corpus cannot be added to another.")
    return none_read(failed) if failed else _("The sources hold no pages.")


class CorpusExport(RunExport):
    uses_findings = False

    def document(self) -> Addition:
        return Addition(**self.store.rows.part(self.run, 0, 1)[0])

    def lines(self) -> list[Addition]:
        return [self.document()]

    def sheet(self) -> Sheet:
        one = self.document()
        row: list[str | int] = [
            one.corpus,
            one.added,
            one.replaced,
            one.unchanged,
            sum(one.failed.values()),
            one.pages,
            one.lists,
        ]
        return Sheet(["corpus", "added", "replaced", "unchanged", "failed", "pages", "lists"], [row])

    def entities(self) -> Iterator[Entity]:
        return iter(())

    def summary(self) -> Iterator[str]:
        one = self.document()
        if one.failed:
            yield "Failed or skipped: " + ", ".join(f"{count} {cause}" for cause, count in one.failed.items())
        if one.unread:
            yield f"The same command tries these again: {', '.join(one.unread[:ARCHIVES_SHOWN])}"
        if one.is_cut:
            yield "The budget ended before the sources did. A larger --budget takes more."
        yield f"Run {one.run}. Ask with: suchlike expand SEED... --corpus {shlex.quote(one.corpus)}"


def _has_begun(store: Store, run: Run) -> bool:
    return bool(next(store.corpus_parts.scan(run.id), None)) or settings.downloads_of(run.id).exists()


class _CorpusJob(Job):
    def start(self, store: Store, request: Request, concept: str | None = None) -> Run:
        """The same request goes on with a run of it that was stopped, unless its files have changed since."""
        spec = request.resolved().checked_against(store).model_dump()
        for run in store.runs.newest(job=self.name, state=OneOf([*GOING, "failed", "cancelled"])):
            if run.spec != spec or not (run.state in GOING or _has_begun(store, run)):
                continue
            if not any(has_changed(source, run.created) for source in spec["sources"]):
                self.reopen(store, run)
                return store.runs.get(run.id)
            store.runs.delete(run.id, force=True)
        return super().start(store, request, concept)


CORPUS = _CorpusJob("corpus", CorpusRequest, Stages(reader, step, index_part), CorpusExport)

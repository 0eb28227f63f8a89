"""The job that adds to a corpus, put together."""

import shlex
import shutil
from collections.abc import Callable, Iterator
from itertools import chain

from extractor.messages import _, listing
from suchlike import settings
from suchlike.engine.document import Document
from suchlike.engine.jobs import Answer, Found, JobState, Parts, Stages
from suchlike.engine.reports import why_no_pages
from suchlike.engine.requests import Request
from suchlike.errors import SuchlikeError
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.corpus.adding import Adding, next_parts, remove_if_empty
from suchlike.jobs.corpus.indexing import ADDED, REPLACED, UNCHANGED, index_part
from suchlike.jobs.corpus.request import CorpusRequest
from suchlike.jobs.corpus.sources import Sized, parts_of, parts_of_run
from suchlike.jobs.entities import Entity
from suchlike.jobs.job import Job, RunExport
from suchlike.results import Addition
from suchlike.store import Store
from suchlike.store.database import OneOf
from suchlike.store.runs import GOING, Run


class CorpusState(JobState):
    adding: Adding = Adding()


def reader(run: Run) -> Callable[[Document], Found | None]:
    """A site is crawled first. Its pages are then indexed as those of any run are."""
    return lambda _: None


def step(store: Store, run: Run) -> Parts | Answer:
    request, state = CorpusRequest.of(run), CorpusState.of(run).adding
    downloads = settings.data_folder() / "downloads" / run.id
    if run.answer and state.counts is not None:  # it was resumed, for pages that had failed
        run = store.runs.save_state(run, {}, run.round)
        state = Adding()

    def plan() -> Iterator[Sized]:
        for number, source in enumerate(request.sources):
            yield from parts_of(store, source, downloads / f"{number}.zim", private=request.allow_private)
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
    failed = dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
    return Answer(
        [(True, Addition(run.id, request.name, *kept, failed, state.is_cut, pages, lists))], needs_pages=False
    )


def _why_none(store: Store, run: Run, failed: dict[str, int]) -> str:
    if not failed and run.spec["urls"] and (problem := why_no_pages(store, run)):
        return problem
    if not failed and run.spec["runs"] and not run.spec["sources"]:
        return _("That run read no pages of its own. What it took from a corpus cannot be added to another.")
    causes = listing(_("{count} {cause}", count=count, cause=_(cause)) for cause, count in failed.items())
    return _("No page could be read: {causes}.", causes=causes) if failed else _("The sources hold no pages.")


class CorpusExport(RunExport):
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
        if one.is_cut:
            yield "The budget ended before the sources did. A larger --budget takes more."
        yield f"Run {one.run}. Ask with: suchlike expand SEED... --corpus {shlex.quote(one.corpus)}"


class _CorpusJob(Job):
    def start(self, store: Store, request: Request, concept: str | None = None) -> Run:
        """The same request goes on with a run of it that was stopped."""
        spec = request.resolved().checked_against(store).model_dump()
        for run in store.runs.newest(job=self.name, state=OneOf([*GOING, "failed", "cancelled"])):
            if run.spec == spec and next(store.corpus_parts.scan(run.id), None):
                self.reopen(store, run)
                return store.runs.get(run.id)
        return super().start(store, request, concept)


CORPUS = _CorpusJob("corpus", CorpusRequest, Stages(reader, step, index_part), CorpusExport)

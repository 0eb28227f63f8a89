"""The extract job, put together."""

from collections.abc import Callable

from extractor.records.pack import ANY
from suchlike.engine.document import Document
from suchlike.engine.jobs import Found, Round, Stages, Step
from suchlike.jobs.extract import gathering, reading, wrapped
from suchlike.jobs.extract.export import ExtractExport
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.rounds import next_links
from suchlike.jobs.extract.watching.rechecking import fail_blank_pages, rechecks
from suchlike.jobs.extract.watching.watch import Watch
from suchlike.jobs.job import Job
from suchlike.store import Store
from suchlike.store.runs import Run


def reader(run: Run) -> Callable[[Document], Found | None]:
    return wrapped.reader(run) if wrapped.is_wrapped(run) else reading.reader(run)


def step(store: Store, run: Run) -> Step:
    """First a shop's further pages, then the known offers that the run has missed, and last the gathering."""
    if wrapped.is_wrapped(run):
        return wrapped.step(store, run)
    if under_way := gathering.under_way(store, run):
        return under_way.next_step()
    if links := next_links(store, run):
        return Round(links=links)
    if ExtractRequest.of(run).pack != ANY:
        if links := rechecks(watch := Watch(store, run)):
            return Round(links=links)
        fail_blank_pages(watch)
        del watch  # the gathering reads the pages as they are now
    return gathering.begin(store, run).next_step()


EXTRACT = Job("extract", ExtractRequest, Stages(reader, step, gathering.gather), ExtractExport)

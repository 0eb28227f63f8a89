"""The extract job, put together."""

from collections.abc import Callable

from suchlike.engine.document import Document
from suchlike.engine.jobs import Answer, Found, Stages
from suchlike.jobs.extract import gathering, reading, wrapped
from suchlike.jobs.extract.export import ExtractExport
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.shop.steering import steer
from suchlike.jobs.job import Job
from suchlike.store import Store
from suchlike.store.runs import Run


def reader(run: Run) -> Callable[[Document], Found | None]:
    return wrapped.reader(run) if wrapped.is_wrapped(run) else reading.reader(run)


def gather(store: Store, run: Run) -> Answer | None:
    return wrapped.gather(store, run) if wrapped.is_wrapped(run) else gathering.gather(store, run)


EXTRACT = Job("extract", ExtractRequest, Stages(reader, gather, gathering.gather_part, steer), ExtractExport)

"""Extractions whose pages are mined already, and workers that gather them."""

from dataclasses import replace

from extractor.records.candidates import Candidate, Draft
from suchlike.engine.requests import Caller
from suchlike.engine.steps import take_step
from suchlike.engine.tasks import perform
from suchlike.jobs.extract.job import EXTRACT
from suchlike.jobs.extract.reading import PageRecords
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.registry import stages_of
from suchlike.store.database import batched
from suchlike.store.frontier import FrontierEntry, entry_id
from suchlike.store.leases import new_holder
from suchlike.store.serialisation import to_blob


def found(source, fields, seen=1.0, url=None, asked=None, text=None):
    slots = {name: [Candidate(value, str(value), "rule", 0.8)] for name, value in fields.items() if value}
    return PageRecords(source, source.split("/")[2], [Draft(slots, text, url)], asked or source, seen)


def mined(store, pages, cluster=False):
    request = ExtractRequest.checked({"pages": [__file__], "pack": "book"}, Caller("python"))
    run = store.runs.add("extract", request.model_dump(), cluster=cluster)
    for some in batched(pages):
        store.findings.save(run, {entry_id(run.id, repr(page)): to_blob(page) for page in some})
        entries = (
            FrontierEntry(entry_id(run.id, page.asked), run.id, page.asked, page.site, "mined")
            for page in some
        )
        store.frontier.add(
            replace(entry, seen=page.seen, final=page.source)
            for entry, page in zip(entries, some, strict=True)
        )
    store.runs.move(run.id, ["preparing"], "running")
    return run.id


def go_on(store, run_id):
    """Take the run's next step, and say whether that ended it."""
    take_step(store, store.runs.get(run_id), EXTRACT.stages)
    return not store.runs.is_running(run_id)


def work(store, run_id):
    """Do parts until none is free."""
    while tasks := store.tasks.free(run_id, 1):
        perform(store, tasks[0].id, new_holder(), stages_of)

"""The closing summary of a run, for stderr."""

from collections.abc import Iterator

from crawler.browser.setup import NEEDS_BROWSER, REMEDY
from suchlike.engine.reports import collected, gaps, progress, state_of
from suchlike.engine.sources import Sources
from suchlike.jobs.concepts.history import drop_warning
from suchlike.jobs.job import RunExport
from suchlike.jobs.registry import job_named
from suchlike.results import Collected
from suchlike.store import Store
from suchlike.store.runs import Run

FAILURES_SHOWN = 5


def search_lines(pages: Collected) -> Iterator[str]:
    for search in pages.searches:
        outcome = "" if search.outcome == "results" else f", {search.outcome}"
        note = f" ({search.note})" if search.note else ""
        yield f"Search {search.engine} for {search.query!r}: {search.results} results{outcome}{note}"


def page_lines(pages: Collected, *, with_used: bool = True) -> Iterator[str]:
    yield from search_lines(pages)
    origins = {
        "fetched": pages.fetched,
        "reused from the store": pages.reused,
        "read from files": pages.files,
    }
    counts = [f"{count} {origin}" for origin, count in origins.items() if count] or ["0 fetched"]
    causes = ", ".join(f"{count} {cause}" for cause, count in pages.failed.items())
    failed = f"{sum(pages.failed.values())} failed or skipped" + (f" ({causes})" if causes else "")
    yield f"Pages: {', '.join(counts)}; {failed}" + f"; {pages.used} used" * with_used
    again = [page for page in pages.failures if page.retry]
    yield from (f"Not read: {page.source} ({page.cause})" for page in again[:FAILURES_SHOWN])
    if again[FAILURES_SHOWN:]:
        yield "More pages were not read. The JSON and the web app name them."
    if NEEDS_BROWSER in pages.failed:
        yield REMEDY


def summary(export: RunExport) -> Iterator[str]:
    store, run = export.store, export.run
    if job_named(run.job).reads_pages and Sources.of(run).names_pages:
        yield from page_lines(collected(store, run.id), with_used=export.uses_findings)
    yield from export.summary()
    if run.state != "done":
        yield f"This is its earlier answer. A new one is under way ({state_of(store, run)})."
    elif run.error:
        yield f"{run.error} `suchlike runs resume {run.id}` tries again."
    elif any(missed := gaps(store, run.id)):
        counts = ((missed[0], "pages were not read"), (len(missed[1]), "searches were empty or cut short"))
        what = " and ".join(f"{count} {words}" for count, words in counts if count)
        yield f"The answer may lack rows: {what}. `suchlike runs resume {run.id}` tries them again."
    if trouble := store.deliveries.trouble(run.id):
        yield trouble
    if warning := drop_warning(store, run):
        yield f"{warning} `suchlike runs diff {run.id}` shows what left."


def unfinished_lines(store: Store, run: Run) -> Iterator[str]:
    now = progress(store, run.id)
    if Sources.of(run).names_pages or not run.spec:
        yield from page_lines(collected(store, run.id))
        yield f"Waiting: {now.pages['queued']} pages to fetch, {now.pages['ready']} to mine"
    state = state_of(store, run)
    yield f"Run {run.id}: {state}" + (f". {run.error}" if run.error else "")
    if state not in ("running", "queued"):
        yield f"`suchlike runs resume {run.id}` takes it on from there."

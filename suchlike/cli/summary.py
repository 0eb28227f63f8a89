"""The closing summary of a run, for stderr."""

from collections.abc import Iterator

from suchlike.concepts.history import drop_warning
from suchlike.exports.runs import presenter_of
from suchlike.pipeline.jobs import reads_pages
from suchlike.pipeline.reports import collected, progress, state_of
from suchlike.results import Collected
from suchlike.store import Store
from suchlike.store.runs import Run


def search_lines(pages: Collected) -> Iterator[str]:
    for search in pages.searches:
        outcome = "" if search.outcome == "results" else f", {search.outcome}"
        note = f" ({search.note})" if search.note else ""
        yield f"Search {search.engine} for {search.query!r}: {search.results} results{outcome}{note}"


def page_lines(pages: Collected) -> Iterator[str]:
    yield from search_lines(pages)
    origins = {
        "fetched": pages.fetched,
        "reused from the store": pages.reused,
        "read from files": pages.files,
    }
    counts = [f"{count} {origin}" for origin, count in origins.items() if count] or ["0 fetched"]
    causes = ", ".join(f"{count} {cause}" for cause, count in pages.failed.items())
    failed = f"{sum(pages.failed.values())} failed or skipped" + (f" ({causes})" if causes else "")
    yield f"Pages: {', '.join(counts)}; {failed}; {pages.used} used"


def summary(store: Store, run: Run) -> Iterator[str]:
    if reads_pages(run):
        yield from page_lines(collected(store, run.id))
    yield from presenter_of(run).summary(store, run)
    if warning := drop_warning(store, run):
        yield f"{warning} `suchlike runs diff {run.id}` shows what left."


def unfinished_lines(store: Store, run: Run) -> Iterator[str]:
    now = progress(store, run.id)
    yield from page_lines(collected(store, run.id))
    yield f"Waiting: {now.pages['queued']} pages to fetch, {now.pages['ready']} to mine"
    state = state_of(store, run)
    yield f"Run {run.id}: {state}" + (f". {run.error}" if run.error else "")
    if state not in ("running", "queued"):
        yield f"`suchlike runs resume {run.id}` takes it on from there."

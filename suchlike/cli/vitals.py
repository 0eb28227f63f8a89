"""How a run is getting on, for `runs show`."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta

from suchlike.engine.reports import describe
from suchlike.engine.vitals import Vitals, page_counts, vitals_of
from suchlike.formats.writing.formats import PlainExport
from suchlike.store import Store
from suchlike.store.runs import GOING, Run


def vital_lines(store: Store, run: Run) -> Iterator[str]:
    pages = page_counts(store, run.id) if run.state in GOING else {}
    return (f"{what}: {value}" for what, value in _told(run, vitals_of(store, run, pages)))


def progress_export(store: Store, run: Run) -> PlainExport:
    """Its JSON has the keys that the HTTP API gives."""
    line, pages = describe(store, run), page_counts(store, run.id)
    vitals = vitals_of(store, run, pages)
    counts = ", ".join(f"{count} {state}" for state, count in pages.items())
    told = [("Run", run.id), ("State", line.state), ("Pages", counts), *_told(run, vitals)]
    rows = [{"what": what, "value": value} for what, value in told]
    return PlainExport(["what", "value"], rows, vars(line) | {"pages": pages, "vitals": asdict(vitals)})


def _told(run: Run, vitals: Vitals) -> Iterator[tuple[str, str]]:
    if run.state in GOING:
        left = vitals.seconds_left
        yield (
            "Pages a second",
            f"{vitals.collected_per_second:g} collected, {vitals.mined_per_second:g} mined",
        )
        yield "Time left", "not known" if left is None else f"about {timedelta(seconds=left)}"
    if vitals.waiting:
        yield "Why it waits", vitals.waiting.message
    for failed in vitals.failures:
        yield f"Failed at {failed.host}" if failed.host else "Failed", f"{failed.pages} {failed.cause}"

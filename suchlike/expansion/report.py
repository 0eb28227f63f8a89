"""An expansion as one HTML file."""

from typing import BinaryIO

from suchlike.expansion.answer import accepted_count
from suchlike.expansion.explanation import explained
from suchlike.expansion.job import ranking_of
from suchlike.html.drawing import drawing_of
from suchlike.html.plot import plot_of
from suchlike.html.rendering import write_page
from suchlike.pipeline.reports import collected, describe, progress
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.items import State
from suchlike.store.runs import Run

# Further rows name their pages, but not their lists.
MAX_EXPLAINED = 500
MAX_PAGES_LISTED = 2000


def write_report(store: Store, run: Run, instances: list[Instance], file: BinaryIO) -> None:
    ranking = ranking_of(store, run)
    explanations = [
        explained(ranking, run.spec["method"], rank, row, row.name)
        for rank, row in enumerate(instances[:MAX_EXPLAINED], 1)
        if ranking
    ]
    states: tuple[State, ...] = ("failed", "mined")
    write_page(
        "report.html",
        file,
        run=describe(store, run) | {"rows": accepted_count(store, run)},
        outcome=run.outcome,
        rows=instances,
        explanations=explanations,
        plot=plot_of(store, run),
        drawing=drawing_of(store, run),
        collected=collected(store, run.id),
        counts=progress(store, run.id).pages,
        pages={state: store.items.part(run.id, MAX_PAGES_LISTED, state=state) for state in states},
    )

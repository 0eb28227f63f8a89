"""An expansion as one HTML file."""

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from suchlike.engine.reports import collected, describe, progress
from suchlike.formats.writing.formats import as_text
from suchlike.formats.writing.html.rendering import environment
from suchlike.jobs.expand.current import Current
from suchlike.jobs.expand.drawing import drawing_of
from suchlike.jobs.expand.explanation import explained
from suchlike.jobs.expand.plot import plot_of
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.frontier import State
from suchlike.store.runs import Run

TEMPLATES = Path(__file__).with_name("templates")
# Further rows name their pages, but not their lists.
MAX_EXPLAINED = 500
MAX_PAGES_LISTED = 2000


def write_report(
    store: Store, run: Run, current: Current, instances: list[Instance], language: str, file: BinaryIO
) -> None:
    ranking, rows = current.ranking, list(current.instances(everything=True))
    explanations = [
        explained(ranking, run.spec["method"], rank, row, row.name)
        for rank, row in enumerate(instances[:MAX_EXPLAINED], 1)
        if ranking
    ]
    states: tuple[State, ...] = ("failed", "mined")
    page = (
        environment(language, TEMPLATES)
        .get_template("report.html")
        .generate(
            run=replace(describe(store, run), rows=(accepted := sum(row.accepted for row in rows))),
            outcome=current.outcome,
            found_seeds=not run.spec["seeds"],
            rows=instances,
            explanations=explanations,
            plot=plot_of(accepted, len(rows), lambda numbers: [rows[n].score for n in numbers]),
            drawing=drawing_of(ranking, rows),
            collected=collected(store, run.id),
            counts=progress(store, run.id).pages,
            pages={state: store.frontier.part(run.id, MAX_PAGES_LISTED, state=state) for state in states},
        )
    )
    with as_text(file) as text:
        text.writelines(page)

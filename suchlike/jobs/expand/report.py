"""An expansion as one HTML file."""

from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from suchlike.engine.reports import collected, describe, progress
from suchlike.formats.writing.formats import as_text
from suchlike.formats.writing.html.rendering import environment
from suchlike.jobs.expand.drawing import drawing_of
from suchlike.jobs.expand.explanation import explained
from suchlike.jobs.expand.marking import sites_of
from suchlike.jobs.expand.outcome import ExpandOutcome, accepted_count
from suchlike.jobs.expand.plot import plot_of
from suchlike.jobs.expand.steps import ranking_of
from suchlike.results import Instance
from suchlike.store import Store
from suchlike.store.frontier import State
from suchlike.store.runs import Run

TEMPLATES = Path(__file__).with_name("templates")
# Further rows name their pages, but not their lists.
MAX_EXPLAINED = 500
MAX_PAGES_LISTED = 2000


def write_report(store: Store, run: Run, instances: list[Instance], language: str, file: BinaryIO) -> None:
    ranking, sites = ranking_of(store, run), sites_of(store, run)
    explanations = [
        explained(ranking, sites, run.spec["method"], rank, row, row.name)
        for rank, row in enumerate(instances[:MAX_EXPLAINED], 1)
        if ranking
    ]
    states: tuple[State, ...] = ("failed", "mined")
    page = (
        environment(language, TEMPLATES)
        .get_template("report.html")
        .generate(
            run=replace(describe(store, run), rows=accepted_count(store, run)),
            outcome=ExpandOutcome.of(run),
            rows=instances,
            explanations=explanations,
            plot=plot_of(store, run),
            drawing=drawing_of(store, run),
            collected=collected(store, run.id),
            counts=progress(store, run.id).pages,
            pages={state: store.frontier.part(run.id, MAX_PAGES_LISTED, state=state) for state in states},
        )
    )
    with as_text(file) as text:
        text.writelines(page)

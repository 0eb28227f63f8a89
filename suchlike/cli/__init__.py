"""The command line. Commands translate and delegate, and import what they need only when they run."""

import os
import sys
from typing import Annotated

import typer

from suchlike.cli import (
    catalogue,
    cluster,
    concepts,
    demo,
    evaluate,
    expand,
    extract,
    runs,
    serve,
    synonyms,
    why,
)
from suchlike.cli.options import group
from suchlike.errors import SuchlikeError, UsageError

app = group("Name a few things; get the rest of their kind from the web, ranked, with evidence.")
app.command()(demo.demo)
app.command()(expand.expand)
app.command()(extract.extract)
app.command()(synonyms.synonyms)
app.command()(why.why)
app.command()(evaluate.evaluate)
app.command()(serve.serve)
app.add_typer(catalogue.app, name="catalogue")
app.add_typer(runs.app, name="runs")
app.add_typer(concepts.app, name="concept")
for command in (cluster.worker, cluster.beat, cluster.flower, cluster.doctor):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"suchlike {version('suchlike')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="suchlike")
    except SuchlikeError as error:
        from suchlike.cli.output import say

        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)

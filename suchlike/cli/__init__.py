"""The command line. Commands translate and delegate, and import what they need only when they run."""

import atexit
import gc
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from suchlike.cli import catalogue, cluster, concepts, corpus, demo, evaluate, mark, runs, serve, why
from suchlike.cli.options import group
from suchlike.errors import SuchlikeError, UsageError
from suchlike.jobs.registry import JOBS, job_named

# New objects between two garbage collections. At Python's 700, imports alone cause hundreds of them.
YOUNG_OBJECTS = 20_000
_JOB_COMMANDS = [name for name in JOBS if name != "corpus"]


class _Commands(TyperGroup):
    """A job's command is made only when it is called: that imports the job, which `--help` should not."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args and args[0] in _JOB_COMMANDS:
            from suchlike.cli.jobs import carry_out, command_of

            action: Any = carry_out
            if args[0] == "synonyms":
                from suchlike.cli.synonyms import synonyms

                action = synonyms
            self.commands[args[0]] = command_of(job_named(args[0]), action)
        return super().resolve_command(ctx, args)


app = group("Name a few things; get the rest of their kind from the web, ranked, with evidence.", _Commands)
app.command()(demo.demo)
for name in _JOB_COMMANDS:
    app.command(name, help=JOBS[name].purpose)(lambda: None)
app.command()(why.why)
app.command()(mark.mark)
app.command()(evaluate.evaluate)
app.command()(serve.serve)
app.add_typer(corpus.app, name="corpus")
app.add_typer(catalogue.app, name="catalogue")
app.add_typer(runs.app, name="runs")
app.add_typer(concepts.app, name="concept")
for command in (cluster.worker, cluster.beat, cluster.flower, cluster.doctor):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from suchlike import __version__

        print(f"suchlike {__version__}")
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
    gc.set_threshold(YOUNG_OBJECTS)
    # Collecting what the exit frees anyway would take a tenth of a second.
    atexit.register(gc.freeze)
    try:
        app(prog_name="suchlike")
    except SuchlikeError as error:
        from suchlike.cli.output import say

        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)

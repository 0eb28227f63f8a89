"""`suchlike concept`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.errors import SuchlikeError
from suchlike.formats.writing.formats import TABULAR, PlainExport
from suchlike.jobs.registry import job_named

app = options.group("Keep jobs under a name, and run them on a schedule.")


@app.command()
def add(files: Annotated[list[Path], Argument(metavar="FILE...", help="Concept files, in TOML.")]) -> None:
    """Add concepts, or replace those of the same names.

    \b
    suchlike concept add examples/concepts/nba-teams.toml
    """
    from suchlike.cli.output import say
    from suchlike.errors import require
    from suchlike.jobs.concepts import history, schedule
    from suchlike.jobs.concepts.definition import read_definition
    from suchlike.store import Store

    definitions = {path: read_definition(path) for path in files}
    first: dict[str, Path] = {}
    for path, definition in definitions.items():
        other = first.setdefault(definition.name.casefold(), path)
        require(other == path, f"{other} and {path} both define {definition.name!r}.")
    with Store() as store:
        for definition in definitions.values():
            verb = "Replaced" if store.concepts.find(definition.name) else "Added"
            due = history.describe(store, schedule.add(store, definition)).next
            say(
                f"{verb} {definition.name}. "
                + (f"It is next due at {due}." if due else "It has no schedule.")
            )


@app.command("list")
def list_concepts(form: options.TabularFormat = None, output: options.Output = None) -> None:
    """List the concepts, with their next and last runs."""
    from suchlike.cli.output import destination, say
    from suchlike.jobs.concepts.history import describe
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        rows = [vars(describe(store, concept)) for concept in store.concepts.all()]
    to.send(PlainExport(["name", "schedule", "next", "run", "state", "rows", "warning"], rows))
    if not rows:
        say("No concepts yet. Add one with `suchlike concept add FILE`.")


@app.command()
def run(
    name: Annotated[str | None, Argument(metavar="[NAME]")] = None,
    due: Annotated[bool, Option("--due", help="Run every concept that is due, as from system cron.")] = False,
    everything: options.All = False,
    top: options.Top = None,
    detach: options.Detach = False,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    """Run a concept now, or all that are due."""
    from suchlike.cli.delivery import check_detach, run_and_deliver
    from suchlike.cli.output import destination
    from suchlike.errors import require
    from suchlike.jobs.concepts.schedule import turn
    from suchlike.store import Store

    require(bool(name) != due, "Give either a concept's name or --due.")
    if not name:
        require(not (form or output), "With --due there is no one answer. Use `suchlike runs show RUN`.")
        _run_due(detach)
        return
    with Store() as store:
        concept = store.concepts.get(name)
        pages = concept.definition["options"].get("pages", ())
        to = destination(form, output, job_named(concept.definition["job"]).export.formats, *pages)
        check_detach(detach, to)
        with turn(store, name) as started:
            if not started:
                busy = store.runs.unfinished(concept.name)
                hint = f" `suchlike runs resume {busy.id}` waits for it." if busy else ""
                raise SuchlikeError(f"{concept.name} is already running.{hint}")
            run_and_deliver(store, started, to, detach=detach, everything=everything, top=top)


def _run_due(detach: bool) -> None:
    """One concept's failure does not stop the others. With nothing due it is silent, as cron wants."""
    from suchlike.cli.delivery import check_detach, hand_over
    from suchlike.cli.output import Destination, say
    from suchlike.cli.summary import summary
    from suchlike.cli.watching import wait_for
    from suchlike.engine.runners import has_cluster
    from suchlike.jobs.concepts.schedule import start_due
    from suchlike.jobs.concepts.sending import send_owed
    from suchlike.store import Store
    from suchlike.store.runs import Run

    def see_through(run: Run) -> None:
        if detach:
            hand_over(store, run, Destination())
        else:
            say(f"{run.concept}:", *summary(job_named(run.job).export(store, wait_for(store, run))))

    check_detach(detach, Destination())
    failed = []
    with Store() as store:
        say(*() if has_cluster(store) else send_owed(store))
        for name, error in start_due(store, see_through):
            say(f"{name}: {error}")
            failed.append(name)
    if failed:
        raise SuchlikeError(f"These concepts failed: {', '.join(failed)}.")


@app.command()
def remove(names: Annotated[list[str], Argument(metavar="NAME...")]) -> None:
    """Remove concepts. Their runs stay."""
    from suchlike.cli.output import say
    from suchlike.store import Store

    with Store() as store:
        for concept in [store.concepts.get(name) for name in names]:
            store.concepts.remove(concept)
            say(f"Removed {concept.name}.")

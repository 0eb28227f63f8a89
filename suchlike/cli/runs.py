"""`suchlike runs`."""

from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.errors import SuchlikeError

app = options.group("Work with past and present runs.")
Format = Annotated[
    str | None, Option("--format", metavar="NAME", help="Any format of the run's own command.")
]


@app.command("list")
def list_runs(
    top: Annotated[int, Option(metavar="N", min=1, help="How many to list.")] = 50,
    form: Annotated[str | None, options.format_option(options.TABULAR)] = None,
    output: options.Output = None,
) -> None:
    """List the runs, newest first."""
    from suchlike.cli.output import destination, say
    from suchlike.pipeline.reports import describe
    from suchlike.store import Store

    to = destination(form, output, options.TABULAR)
    with Store() as store:
        rows = [describe(store, run) for run in store.runs.newest(limit=top)]
    to.send_rows(["run", "started", "job", "state", "rows", "concept", "about"], rows)
    if not rows:
        say("No runs yet. Start one with `suchlike expand`.")


@app.command()
def show(
    name: options.RunName,
    everything: options.All = False,
    top: options.Top = None,
    form: Format = None,
    output: options.Output = None,
) -> None:
    """Give a run's answer in any format, or say how far it has come."""
    from suchlike.cli.delivery import deliver
    from suchlike.cli.output import destination, say
    from suchlike.cli.summary import unfinished_lines
    from suchlike.store import Store

    with Store() as store:
        run = store.runs.get(name)
        to = destination(form, output, options.FORMATS[run.job])
        if run.state == "done":
            deliver(store, run, to, everything=everything, top=top)
            return
        say(*unfinished_lines(store, run))
        if form or output:
            raise SuchlikeError(f"Run {run.id} has no answer to export.")


@app.command()
def resume(
    name: options.RunName,
    everything: options.All = False,
    top: options.Top = None,
    detach: options.Detach = False,
    form: Format = None,
    output: options.Output = None,
) -> None:
    """Finish a run that was interrupted, failed or cancelled, or wait for one on the cluster."""
    from suchlike.cli.delivery import check_detach, see_through
    from suchlike.cli.output import destination
    from suchlike.pipeline.recovery import reopen
    from suchlike.store import Store

    with Store() as store:
        run = store.runs.get(name)
        to = destination(form, output, options.FORMATS[run.job])
        check_detach(detach, to)
        reopen(store, run)
        see_through(store, store.runs.get(run.id), to, detach=detach, everything=everything, top=top)


@app.command()
def cancel(name: options.RunName) -> None:
    """Stop a run. What it has stored stays, and it can be resumed."""
    from suchlike.cli.output import say
    from suchlike.store import Store

    with Store() as store:
        run = store.runs.get(name)
        say(f"Cancelled run {run.id}." if store.runs.cancel(run.id) else f"Run {run.id} had already ended.")


@app.command()
def delete(names: Annotated[list[str], Argument(metavar="RUN...")]) -> None:
    """Delete runs and their results. Their pages stay for other runs to reuse."""
    from suchlike.cli.output import say
    from suchlike.store import Store

    with Store() as store:
        for run in [store.runs.get(name) for name in names]:
            store.runs.delete(run.id)
            say(f"Deleted run {run.id}.")

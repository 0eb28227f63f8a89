"""`suchlike runs`."""

from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.errors import SuchlikeError, UsageError
from suchlike.formats.writing.formats import TABULAR, PlainExport
from suchlike.jobs.registry import job_named

app = options.group("Work with past and present runs.")


@app.command("list")
def list_runs(
    top: Annotated[int, Option(metavar="N", min=1, help="How many to list.")] = 50,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """List the runs, newest first."""
    from suchlike.cli.output import destination, say
    from suchlike.engine.reports import describe
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        rows = [vars(describe(store, run)) for run in store.runs.newest(limit=top)]
    to.send(PlainExport(["run", "started", "job", "state", "rows", "concept", "about"], rows))
    if not rows:
        say("No runs yet. Start one with `suchlike expand`.")


@app.command()
def show(
    name: Annotated[
        str, Argument(metavar="RUN|CONCEPT", help='A run id, its first letters, "last", or a concept.')
    ],
    everything: options.All = False,
    top: options.Top = None,
    progress: Annotated[
        bool, Option("--progress", help="Give its pace, time left and failures instead of its answer.")
    ] = False,
    relation: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Of synonyms, only equivalent, correction or narrower. Repeatable."),
    ] = None,
    min_score: Annotated[
        float | None, Option(metavar="SCORE", help="Of synonyms, those that score above this.")
    ] = None,
    inflections: Annotated[
        bool | None, Option("--inflections/--no-inflections", help="Of synonyms, also what a stemmer joins.")
    ] = None,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    """Give a run's answer in any format, or say how far it has come."""
    from suchlike.cli.delivery import deliver
    from suchlike.cli.output import destination, say
    from suchlike.cli.summary import unfinished_lines
    from suchlike.cli.vitals import progress_export, vital_lines
    from suchlike.jobs.concepts import history
    from suchlike.store import Store

    with Store() as store:
        concept = None if name == "last" else store.concepts.find(name)
        runs = store.runs.newest(limit=1, concept=concept.name) if concept else [store.runs.get(name)]
        if not runs:
            raise SuchlikeError(f"The concept {name!r} has no run yet. `suchlike concept run` starts one.")
        newest = runs[0]
        if progress:
            destination(form, output, TABULAR).send(progress_export(store, newest))
            return
        run = (history.latest(store, concept) if concept else None) or newest
        if relation or min_score is not None or inflections is not None:
            from suchlike.jobs.synonyms.request import refiltered

            run = refiltered(run, relation, min_score, inflections)
        to = destination(form, output, job_named(run.job).export.formats)
        if run.answer:
            deliver(store, run, to, everything=everything, top=top)
        if run.id != newest.id:
            say(f"That is the answer of run {run.id}. The newer run {newest.id} has none.")
        say(*() if newest.answer else unfinished_lines(store, newest), *vital_lines(store, newest))
        if not run.answer and (form or output):
            if to.form.name == "json" and not to.path:
                to.send(progress_export(store, run))
            raise SuchlikeError(f"Run {run.id} has no answer to export.")


@app.command()
def resume(
    name: options.RunName,
    everything: options.All = False,
    top: options.Top = None,
    detach: options.Detach = False,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    """Finish a run that was stopped, retry what it could not fetch, or wait for one on the cluster."""
    from suchlike.cli.delivery import check_detach, run_and_deliver
    from suchlike.cli.output import destination
    from suchlike.store import Store

    with Store() as store:
        run = store.runs.get(name)
        to = destination(form, output, job_named(run.job).export.formats)
        check_detach(detach, to)
        job_named(run.job).reopen(store, run)
        run_and_deliver(store, store.runs.get(run.id), to, detach=detach, everything=everything, top=top)


@app.command()
def marks(name: options.RunName, form: options.TabularFormat = None, output: options.Output = None) -> None:
    """List the marks of a run, which are those of its concept if it has one."""
    from suchlike.cli.output import destination
    from suchlike.jobs.marks import marks_of
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        found = marks_of(store, store.runs.get(name))
    rows = [vars(one) | {"names": " | ".join(one.names), "members": " | ".join(one.members)} for one in found]
    to.send(PlainExport(["kind", "names", "right", "source", "members"], rows, found))


@app.command()
def cancel(name: options.RunName) -> None:
    """Stop a run. What it has stored stays, and it can be resumed."""
    from suchlike.cli.output import say
    from suchlike.store import Store

    with Store() as store:
        run = store.runs.get(name)
        say(f"Cancelled run {run.id}." if store.runs.cancel(run.id) else f"Run {run.id} had already ended.")


@app.command()
def delete(
    names: Annotated[list[str], Argument(metavar="RUN...")],
    force: Annotated[bool, Option("--force", help="Also those that an owed file or post needs.")] = False,
) -> None:
    """Delete runs and their results. Their pages stay for other runs to reuse."""
    from suchlike.cli.output import say
    from suchlike.jobs.concepts.last_known import outlive
    from suchlike.store import Store

    with Store() as store:
        runs = list({run.id: run for run in map(store.runs.get, names)}.values())
        outlive(store, runs)
        for run in runs:
            store.runs.delete(run.id, force=force)
            say(f"Deleted run {run.id}.")


@app.command()
def diff(
    first: Annotated[str, Argument(metavar="CONCEPT|RUN", help="Alone, it is compared with the run before.")],
    second: Annotated[str | None, Argument(metavar="[RUN]", help="The newer run.")] = None,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """Show what joined and what left between two runs, and which values changed."""
    from suchlike.cli.output import destination, say
    from suchlike.jobs.concepts import history
    from suchlike.jobs.concepts.export import export_of
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        change = history.change_of(store, first, second)
        reads_pages = job_named(store.runs.get(change.new).job).reads_pages
    to.send(export_of(change))
    drop = " That is a sudden drop: see which pages failed." * (change.sudden_drop and reads_pages)
    unseen = f", {len(change.unseen)} unseen but not known to be gone" * bool(change.unseen)
    found = f", {len(change.found)} found that earlier runs may have missed" * bool(change.found)
    changed = f", {len(change.changed)} values changed" * bool(change.changed)
    counts = f"{len(change.joined)} joined{found}, {len(change.left)} left{unseen}{changed}"
    say(f"From run {change.old} to {change.new}: {counts}.{drop}")


@app.command()
def prune(
    older_than: Annotated[float, Option(metavar="DAYS", min=0, help="Runs that ended this long ago.")],
    keep: Annotated[int, Option(metavar="N", min=0, help="Keep each concept's newest N answers.")] = 2,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete old runs, and the old pages that no other run uses."""
    import time

    from suchlike.cli.output import say
    from suchlike.jobs.concepts.history import last_good_answers
    from suchlike.jobs.concepts.last_known import outlive
    from suchlike.store import Store, pruning

    if not older_than < float("inf"):
        raise UsageError("--older-than needs a number of days.")
    before = time.time() - older_than * 24 * 3600
    with Store() as store:
        spared = last_good_answers(store)
        runs = [run for run in pruning.old_runs(store, before, keep) if run.id not in spared]
        outlive(store, [] if dry_run else runs)
        pages = pruning.prune(store, runs, before, dry_run=dry_run)
    say(f"{'Would delete' if dry_run else 'Deleted'} {len(runs)} runs and {pages} pages.")

"""`suchlike corpus`."""

from typing import Annotated, Any

from typer import Argument
from typer.core import TyperGroup

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR, PlainExport
from suchlike.jobs.registry import JOBS, job_named


class _Commands(TyperGroup):
    """`add` is made from its job's request, and only when it is called."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[:1] == ["add"]:
            from suchlike.cli.jobs import add_to_corpus, command_of

            self.commands["add"] = command_of(job_named("corpus"), add_to_corpus)
        return super().resolve_command(ctx, args)


app = options.group("Mine pages once, and then ask them with `expand --corpus`.", _Commands)
app.command("add", help=JOBS["corpus"].purpose)(lambda: None)


@app.command("list")
def list_corpora(form: options.TabularFormat = None, output: options.Output = None) -> None:
    """List the corpora, with the progress of what is being added."""
    from suchlike.cli.output import destination, say
    from suchlike.cli.watching import pace_of
    from suchlike.jobs.corpus.listing import describe
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        found = [describe(store, corpus) for corpus in store.corpora.all()]
    rows = [
        vars(one) | {"adding": "; ".join(f"run {now.run}, {now.state}: {pace_of(now)}" for now in one.adding)}
        for one in found
    ]
    to.send(PlainExport(["name", "pages", "lists", "created", "adding"], rows, found))
    if any(now.state in ("stopped", "failed", "cancelled") for one in found for now in one.adding):
        say("`suchlike runs resume RUN` goes on with an addition, and `runs delete RUN` gives it up.")
    if not rows:
        say("No corpora yet. Make one with `suchlike corpus add NAME SOURCE`.")


@app.command()
def remove(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Remove a corpus, and free its space. The runs that asked it keep their answers."""
    from suchlike.cli.output import say
    from suchlike.jobs.corpus import listing
    from suchlike.store import Store

    with Store() as store:
        listing.remove(store, name)
    say(f"Removed the corpus {name}.")

"""`suchlike synonyms`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from suchlike.cli import options
from suchlike.exports import FORMATS, TABULAR


def _file(help: str) -> object:
    return Option(metavar="FILE", help=help)


def synonyms(
    titles: Annotated[Path | None, _file("Product titles: one to a line, or a table.")] = None,
    queries: Annotated[Path | None, _file("Queries: one to a line, or a table.")] = None,
    clicks: Annotated[Path | None, _file("A table of query and item, and perhaps title and count.")] = None,
    labels: Annotated[Path | None, _file("A table of a, b and label (1 or 0) to learn from.")] = None,
    pairs: Annotated[Path | None, _file("Judge just these pairs: a table of a and b.")] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="ROLE=NAME", help="Name or number a column, as in query=kw. Repeatable."),
    ] = None,
    model: Annotated[Path | None, _file("Use this saved model instead of training one.")] = None,
    save_model: Annotated[Path | None, _file("Save the model as JSON.")] = None,
    to_label: Annotated[
        int | None,
        Option(metavar="N", min=1, max=10**6, help="Give the N pairs most worth labelling instead."),
    ] = None,
    everything: options.All = False,
    top: options.Top = None,
    form: Annotated[str | None, options.format_option(FORMATS["synonyms"])] = None,
    output: options.Output = None,
) -> None:
    """Find the terms that can replace each other in a shop's search.

    \b
    suchlike synonyms --titles titles.txt --clicks clicks.csv
    suchlike synonyms --clicks log.xlsx --format solr -o synonyms.txt
    """
    from suchlike.cli.delivery import deliver
    from suchlike.cli.output import destination, say
    from suchlike.specs import require
    from suchlike.store import Store
    from suchlike.synonyms.answer import doubtful
    from suchlike.synonyms.finding import Request, find

    formats = TABULAR if to_label else FORMATS["synonyms"]
    to = destination(form, output, formats, titles, queries, clicks, labels, pairs, model)
    require(
        not (output and save_model and output.resolve() == save_model.resolve()),
        "Give the model and the output different files.",
    )
    named = {}
    for given in columns or ():
        role, _, name = given.partition("=")
        require(bool(name.strip()), f"Write --column as ROLE=NAME, not {given!r}.")
        named[role.strip().lower()] = name
    request = Request(titles, queries, clicks, labels, pairs, named, model, save_model)
    with Store() as store:
        run = find(store, request)
        if not to_label:
            deliver(store, run, to, everything=everything, top=top)
            return
        rows = [vars(pair) | {"label": None} for pair in doubtful(store, run, to_label)]
    to.send_rows(["a", "b", "label", "score", "reason"], rows)
    say(*run.outcome["notes"], "Write 1 or 0 under label, and give the file to --labels.")

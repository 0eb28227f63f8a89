"""`suchlike why`."""

from typing import Annotated

from typer import Argument

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR

_FORMATS = TABULAR[:2]
_MARKED = {None: "", True: " (marked right)", False: " (marked wrong)"}


def why(
    run: options.RunName,
    name: Annotated[str, Argument(metavar="NAME", help="A name that is in the answer, or should be.")],
    form: Annotated[str | None, options.format_option(_FORMATS)] = None,
) -> None:
    """Show the pages, lists and neighbours behind a name, or why it was left out."""
    from suchlike.cli.output import destination
    from suchlike.formats.writing.terminal import printable
    from suchlike.jobs.expand.explanation import explain
    from suchlike.store import Store
    from suchlike.store.packing import to_json

    to = destination(form, None, _FORMATS)
    with Store() as store:
        found = explain(store, store.runs.get(run), name)
    if to.form.name == "json":
        print(to_json(found))
        return
    if row := found.instance:
        verdict = "accepted" if row.accepted else "left out"
        lines = [f"{row.name}: {verdict}, rank {found.rank}, score {row.score:.2f}", *found.reasons]
        lines += [f"  {one.gave:+6.2f}  {one.meaning}" for one in found.features]
        lines += ["Also called: " + ", ".join(row.aliases)] * bool(row.aliases)
        lines += [
            f"{label}: {row.attributes[label]}  ({at[0]})" for label, at in row.attribute_sources.items()
        ]
    else:
        lines = [f"{found.name}: not found", *found.reasons, *found.mentions]
    for listing in found.lists:
        site = "this page" if listing.site == listing.source else listing.site
        purity = "" if listing.purity is None else f", purity {listing.purity:.2f}"
        lines += [
            "",
            listing.source,
            f"  list {listing.id}{_MARKED[listing.marked]} of {site}{_MARKED[listing.site_marked]}",
            *[f"  under {listing.heading}"] * bool(listing.heading),
            f"  a list of {listing.size}{purity}, with {', '.join(listing.seeds) or 'no seed'}",
            f"  beside {', '.join(listing.neighbours)}",
            *(f"  {one.gave:+6.2f}  {one.meaning}" for one in listing.features),
        ]
    print(*map(printable, lines), sep="\n")

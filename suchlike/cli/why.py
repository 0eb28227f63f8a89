"""`suchlike why`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR

if TYPE_CHECKING:
    from suchlike.jobs.extract.explanation import FieldExplanation

_FORMATS = TABULAR[:2]
_MARKED = {None: "", True: " (marked right)", False: " (marked wrong)"}


def why(
    run: options.RunName,
    name: Annotated[
        str,
        Argument(
            metavar="NAME|FIELD", help="A name that is in the answer, or should be. Or a record's field."
        ),
    ],
    record: Annotated[
        str | None, Option(metavar="TITLE|PAGE|#N", help="Whose field, if the run has several records.")
    ] = None,
    form: Annotated[str | None, options.format_option(_FORMATS)] = None,
) -> None:
    """Show what is behind a name or a record's field, or why it is missing."""
    from suchlike.cli.output import destination
    from suchlike.formats.writing.terminal import printable
    from suchlike.jobs.explaining import why_of
    from suchlike.jobs.extract.explanation import FieldExplanation
    from suchlike.store import Store
    from suchlike.store.serialisation import to_json

    to = destination(form, None, _FORMATS)
    with Store() as store:
        found = why_of(store, store.runs.get(run), name, record)
    if to.form.name == "json":
        print(to_json(found))
        return
    if isinstance(found, FieldExplanation):
        print(*map(printable, _of_field(found)), sep="\n")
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
            listing.source + f" and {listing.pages - 1} more pages" * (listing.pages > 1),
            f"  list {listing.id}{_MARKED[listing.marked]} of {site}{_MARKED[listing.site_marked]}",
            *[f"  under {listing.heading}"] * bool(listing.heading),
            f"  a list of {listing.size}{purity}, with {', '.join(listing.seeds) or 'no seed'}",
            f"  beside {', '.join(listing.neighbours)}",
            *(f"  {one.gave:+6.2f}  {one.meaning}" for one in listing.features),
        ]
    print(*map(printable, lines), sep="\n")


def _of_field(found: "FieldExplanation") -> list[str]:
    from extractor.records.values.kinds import KINDS

    shown = KINDS[found.kind].render
    lines = [
        f"{found.field}: {shown(found.value) or 'no value'}",
        f"of {found.title or 'no record'} ({found.source})",
    ]
    lines += [*found.reasons, *(f"  in: {text}" for text in found.found)]
    lines += [f"Kind: {found.kind}. Labels sought: {', '.join(found.labels)}"] * bool(found.labels)
    for one in found.candidates:
        lines += [
            "",
            f"{'chosen' if one.chosen else 'not chosen'}: {shown(one.value)}",
            f"  {one.stage}, confidence {one.confidence:.2f}, from: {one.raw}",
            *[f"  in: {one.context}"] * bool(one.context),
            *(f"  {weight.gave:+6.2f}  {weight.meaning}" for weight in one.features),
        ]
    return lines

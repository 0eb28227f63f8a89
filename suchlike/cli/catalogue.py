"""`suchlike catalogue`."""

from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR

app = options.group("Search and export the items that `extract` has found.")
PackName = Annotated[str | None, Option("--pack", metavar="NAME", help="Only the items of this pack.")]
_EMPTY = "The catalogue is empty. Fill it with `suchlike extract`."


@app.command()
def search(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="Words that an item must have.")
    ] = None,
    fields: Annotated[
        list[str] | None, Option("--field", metavar="NAME=TEXT", help="Words in one field. Repeatable.")
    ] = None,
    pack: PackName = None,
    min_price: Annotated[
        str | None, Option(metavar="AMOUNT", help="Its cheapest offer is at least this.")
    ] = None,
    max_price: Annotated[
        str | None, Option(metavar="AMOUNT", help="Its cheapest offer is at most this.")
    ] = None,
    currency: Annotated[str | None, Option(metavar="CODE", help="Go by the offers in this currency.")] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Published in or after 2000, 2000-09, …")
    ] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Published in or before.")] = None,
    synonyms: options.Synonyms = None,
    top: Annotated[int, Option(metavar="N", min=1, max=10**9, help="How many items to give.")] = 20,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """Find items, with the cheapest offer first.

    \b
    suchlike catalogue search 三体 --max-price 30
    suchlike catalogue search --field author=Hesse --since 1970
    """
    from suchlike.cli.output import destination, say
    from suchlike.formats.reading.synonyms import read_synonyms
    from suchlike.jobs.catalogue.export import CatalogueExport
    from suchlike.jobs.catalogue.packs import pack_name
    from suchlike.jobs.catalogue.search import Query, fields_of, page_of
    from suchlike.store import Store

    to = destination(form, output, TABULAR, synonyms)
    query = Query(
        " ".join(words or ()),
        fields_of(fields or ()),
        pack_name(pack),
        min_price,
        max_price,
        currency,
        since,
        until,
        read_synonyms(synonyms),
    )
    with Store() as store:
        items = page_of(store, query, top + 1)
        to.send(CatalogueExport(store, lambda: items[:top]))
        if len(items) > top:
            say(f"These are the first {top}. --top gives more.")
        elif not items:
            say(
                _EMPTY
                if store.catalogue.is_empty()
                else "No item matches. Try fewer words, and check the field names."
            )


@app.command("export")
def export_all(
    pack: PackName = None, form: options.TabularFormat = None, output: options.Output = None
) -> None:
    """Write the whole catalogue. A spreadsheet has a row for each offer."""
    from suchlike.cli.output import destination, say
    from suchlike.jobs.catalogue.export import CatalogueExport
    from suchlike.jobs.catalogue.packs import pack_name
    from suchlike.jobs.catalogue.search import Query, every
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        to.send(CatalogueExport(store, lambda: every(store, Query(pack=pack_name(pack)))))
        if store.catalogue.is_empty():
            say(_EMPTY)

"""`suchlike catalogue`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR

if TYPE_CHECKING:
    from suchlike.jobs.catalogue.deciding import Decision

app = options.group("Search, compare and correct the items that `extract` and `import` have found.")
PackName = Annotated[str | None, Option("--pack", metavar="NAME", help="Only the items of this pack.")]
Names = Annotated[list[str], Argument(metavar="ID...", help="Ids of items or offers, or offers' addresses.")]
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
    from suchlike.formats.reading.synonyms import read_rules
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
        read_rules(synonyms),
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


@app.command("import")
def import_offers(
    file: Annotated[Path, Argument(metavar="FILE", help="CSV, TSV, XLSX, JSONL or XML, gzipped or not.")],
    pack: Annotated[str, Option("--pack", metavar="PACK", help="book, product or a TOML file.")],
    shop: Annotated[
        str, Option("--shop", metavar="URL", help="The shop, for an export without addresses.")
    ] = "",
    currency: Annotated[str, Option("--currency", metavar="CODE", help="For prices that name none.")] = "",
) -> None:
    """Add your own list, a Shopify or WooCommerce export, or a Google Merchant feed."""
    from suchlike.api import import_catalogue
    from suchlike.cli.output import say

    done = import_catalogue(file, pack=pack, shop=shop, currency=currency)
    say(*done.faults, f"Offers imported: {done.offers:,}. Rows skipped: {done.skipped:,}.")
    if done.without_currency:
        say(f"Prices without a currency: {done.without_currency:,}. Give --currency to compare them.")
    if done.unused_columns:
        say(f"Columns not used: {', '.join(done.unused_columns)}")


@app.command()
def compare(
    words: Annotated[
        list[str] | None, Argument(metavar="[WORD]...", help="Words that an item must have.")
    ] = None,
    pack: PackName = None,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """Write products by shops, and name the cheapest offer in stock."""
    from suchlike.cli.output import destination, say
    from suchlike.jobs.catalogue.comparing import ComparisonExport
    from suchlike.jobs.catalogue.packs import pack_name
    from suchlike.jobs.catalogue.search import Query, every
    from suchlike.store import Store

    to, query = destination(form, output, TABULAR), Query(" ".join(words or ()), pack=pack_name(pack))
    with Store() as store:
        to.send(ComparisonExport(store, lambda: every(store, query)))
        if store.catalogue.is_empty():
            say(_EMPTY)


@app.command()
def review(
    top: Annotated[int, Option(metavar="N", min=1, max=10**9, help="How many pairs to give.")] = 20,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """List the pairs of items that may be one. Answer with `join` or `apart`."""
    from suchlike.cli.output import destination, say
    from suchlike.formats.writing.formats import PlainExport
    from suchlike.jobs.catalogue.deciding import doubtful_matches
    from suchlike.jobs.catalogue.export import CatalogueExport
    from suchlike.store import Store

    to = destination(form, output, TABULAR)
    with Store() as store:
        title = CatalogueExport(store).title
        rows = [
            vars(pair) | {"a": pair.a.id, "b": pair.b.id, "title_a": title(pair.a), "title_b": title(pair.b)}
            for pair in doubtful_matches(store, top)
        ]
    to.send(PlainExport(["title_a", "title_b", "chance", "reason", "a", "b"], rows))
    if not rows:
        say("No pair waits for review.")


@app.command()
def join(names: Names) -> None:
    """Make these one item, which keeps the id of the first."""
    _decide("join", names)


@app.command()
def split(names: Names) -> None:
    """Make each of these offers, or each offer of these items, an item of its own."""
    _decide("split", names)


@app.command()
def apart(names: Names) -> None:
    """Keep these items from ever being joined."""
    _decide("apart", names)


@app.command()
def remove(names: Names) -> None:
    """Take these out of the catalogue, also when their pages are read again."""
    _decide("remove", names)


@app.command()
def restore(names: Names) -> None:
    """Bring removed offers back, with what you had decided about them."""
    _decide("restore", names)


@app.command()
def reset(names: Names) -> None:
    """Forget what you decided about these, and bring back a removed offer."""
    _decide("reset", names)


def _decide(decision: "Decision", names: list[str]) -> None:
    from suchlike.api import correct_catalogue
    from suchlike.cli.output import say

    items = correct_catalogue(decision, names)
    say(*[f"Item {item.id}, offers: {len(item.offers)}" for item in items] or ["Removed."])

"""`suchlike extract`."""

from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.exports import FORMATS
from suchlike.specs import DEFAULT_RESULTS, EXTRACT_MAX_AGE, Records


def extract(
    pack: Annotated[
        str, Option(metavar="NAME|FILE", help="The fields to read: book, product or a TOML file.")
    ],
    places: Annotated[
        list[str] | None, Argument(metavar="[PATH|URL]...", help="Pages, folders, WARC files or URLs.")
    ] = None,
    queries: options.Queries = None,
    records: Annotated[Records, Option(case_sensitive=False, help="How many records a page has.")] = "auto",
    engines: options.Engines = None,
    results: options.Results = DEFAULT_RESULTS,
    top: options.Top = None,
    follow: options.Follow = 0,
    budget: options.Budget = None,
    max_age: options.MaxAge = EXTRACT_MAX_AGE,
    allow_private: options.AllowPrivate = False,
    detach: options.Detach = False,
    form: Annotated[str | None, options.format_option(FORMATS["extract"])] = None,
    output: options.Output = None,
) -> None:
    """Read the records off shops' pages, and add them to the catalogue.

    \b
    suchlike extract saved/ --pack book -o books.xlsx
    suchlike extract https://shop.example/cameras --pack product --follow 1
    """
    from suchlike.cli.delivery import carry_out
    from suchlike.cli.output import destination
    from suchlike.extraction.spec import ExtractSpec, checked_pack, urls_and_paths
    from suchlike.specs import make_sources

    urls, paths = urls_and_paths(places or ())
    to = destination(form, output, FORMATS["extract"], pack, *paths)
    sources = make_sources(
        queries=queries or (),
        engines=engines or (),
        results=results,
        urls=urls,
        pages=paths,
        follow=follow,
        budget=budget,
        max_age=max_age,
        allow_private=allow_private,
    )
    carry_out("extract", ExtractSpec(checked_pack(pack), records, sources), to, detach=detach, top=top)

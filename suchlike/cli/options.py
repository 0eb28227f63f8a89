"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option


def group(help: str) -> typer.Typer:
    # Plain help: importing Rich to draw boxes would double the time that --help takes.
    return typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


Queries = Annotated[
    list[str] | None,
    Option("--query", "-q", metavar="TEXT", help="Search for this. TEXT@50 sets its own quota. Repeatable."),
]
Engines = Annotated[
    list[str] | None,
    Option(
        "--engine",
        metavar="NAME",
        help="searxng, brave, duckduckgo, wikipedia, baidu, yahoo or bing. Repeatable.",
    ),
]
Results = Annotated[int, Option("--results", metavar="N", help="Results to take for each query.")]
Follow = Annotated[int, Option("--follow", metavar="N", help="Follow same-site links this many steps.")]
Budget = Annotated[
    int | None, Option("--budget", metavar="N", help="Take at most N URLs (1000 when following links).")
]
MaxAge = Annotated[
    float, Option("--max-age", metavar="HOURS", help="Reuse stored pages and searches up to this old.")
]
AllowPrivate = Annotated[bool, Option("--allow-private", help="Also crawl addresses that are not public.")]
Detach = Annotated[bool, Option("--detach", help="Hand the run to the cluster, print its id and return.")]
All = Annotated[bool, Option("--all", help="Include the rows that were not accepted.")]
Top = Annotated[int | None, Option("--top", metavar="N", min=1, help="Give only the first N rows.")]
Output = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Write here. Its suffix sets the format.")
]
Synonyms = Annotated[
    Path | None, Option("--synonyms", metavar="FILE", help="Other names: a Solr file, or a table of pairs.")
]
RunFormat = Annotated[
    str | None, Option("--format", metavar="NAME", help="Any format of the run's own command.")
]
RunName = Annotated[str, Argument(metavar="RUN", help='A run id, its first letters, or "last".')]


def format_option(formats: tuple[str, ...]) -> object:
    return Option("--format", metavar="NAME", help=f"{', '.join(formats)}. The default is table.")

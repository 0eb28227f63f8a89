"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from suchlike.formats.writing.formats import TABULAR, Format


def group(help: str, kind: type[TyperGroup] | None = None) -> typer.Typer:
    # Plain help: importing Rich to draw boxes would double the time that --help takes.
    return typer.Typer(
        cls=kind,
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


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


def format_option(formats: tuple[Format, ...]) -> object:
    names = ", ".join(one.name for one in formats)
    return Option("--format", metavar="NAME", help=f"{names}. The default is table.")


TabularFormat = Annotated[str | None, format_option(TABULAR)]

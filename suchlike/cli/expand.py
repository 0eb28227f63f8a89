"""`suchlike expand`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from suchlike.cli import options
from suchlike.exports import FORMATS
from suchlike.specs import DEFAULT_MAX_AGE, DEFAULT_RESULTS, DEFAULT_ROUNDS, Method


def expand(
    seeds: Annotated[
        list[str] | None, Argument(metavar="SEED...", help="Names of one kind, or a,b or 甲、乙.")
    ] = None,
    seeds_file: Annotated[
        Path | None, Option(metavar="FILE", help="Read seeds from TXT, CSV or XLSX.")
    ] = None,
    queries: options.Queries = None,
    pages: Annotated[
        list[str] | None, Option(metavar="PATH", help="A file, folder, wget mirror or WARC. Repeatable.")
    ] = None,
    urls: Annotated[
        list[str] | None, Option("--url", metavar="URL", help="Fetch this page. Repeatable.")
    ] = None,
    engines: options.Engines = None,
    results: options.Results = DEFAULT_RESULTS,
    exclude: Annotated[
        list[str] | None, Option("--not", metavar="NAME", help="Rule out this name and its like. Repeatable.")
    ] = None,
    synonyms: options.Synonyms = None,
    rounds: Annotated[int, Option(metavar="N", help="At most this many rounds of mining.")] = DEFAULT_ROUNDS,
    method: Annotated[Method, Option(case_sensitive=False, help="How to mine and rank.")] = "default",
    everything: options.All = False,
    top: options.Top = None,
    follow: options.Follow = 0,
    budget: options.Budget = None,
    max_age: options.MaxAge = DEFAULT_MAX_AGE,
    allow_private: options.AllowPrivate = False,
    detach: options.Detach = False,
    form: Annotated[str | None, options.format_option(FORMATS["expand"])] = None,
    output: options.Output = None,
) -> None:
    """Find the rest of the seeds' kind.

    \b
    suchlike expand 湖人 勇士 火箭 --query 'NBA 球队'
    suchlike expand Toyota Ford --pages saved/ -o makers.xlsx
    """
    from suchlike.cli.delivery import carry_out
    from suchlike.cli.output import destination
    from suchlike.expansion.spec import ExpandSpec, checked_exclusions, checked_seeds
    from suchlike.inputs.names import read_seeds
    from suchlike.inputs.synonyms import read_synonyms
    from suchlike.specs import make_sources, require

    to = destination(form, output, FORMATS["expand"], seeds_file, synonyms, *pages or ())
    given = [*(seeds or []), *(read_seeds(seeds_file) if seeds_file else [])]
    lone = given[0] if len(given) == 1 and not seeds_file else None
    for seed in seeds or ():
        require(
            not (Path(seed).suffix and os.path.isfile(seed)),  # noqa: PTH113 (Path raises for a long name)
            f"The seed {seed} is a file. Put --pages before each page, or --seeds-file before seeds.",
        )
    names = checked_seeds(lone or given)
    sources = make_sources(
        seeds=names,
        queries=queries or (),
        engines=engines or (),
        results=results,
        urls=urls or (),
        pages=pages or (),
        follow=follow,
        budget=budget,
        max_age=max_age,
        allow_private=allow_private,
    )
    ruled_out = checked_exclusions(exclude[0] if exclude and len(exclude) == 1 else exclude or ())
    spec = ExpandSpec(names, method, sources, ruled_out, rounds, read_synonyms(synonyms))
    carry_out("expand", spec, to, detach=detach, everything=everything, top=top)

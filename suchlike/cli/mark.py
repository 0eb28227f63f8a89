"""`suchlike mark`."""

from typing import Annotated, Literal

from typer import Argument, Option

from suchlike.cli import options
from suchlike.errors import require
from suchlike.jobs.registry import job_named

_VERDICTS = {"right": True, "wrong": False, "unmarked": None}


def mark(
    name: options.RunName,
    verdict: Annotated[Literal["right", "wrong", "unmarked"], Argument(metavar="right|wrong|unmarked")],
    names: Annotated[
        list[str] | None, Argument(metavar="[NAME]...", help="Names, or the two terms of a synonym pair.")
    ] = None,
    aliases: Annotated[
        list[str] | None, Option("--alias", metavar="NAME", help="Another name of a row. Repeatable.")
    ] = None,
    of: Annotated[str | None, Option("--of", metavar="NAME", help="The row that right aliases name.")] = None,
    lists: Annotated[
        list[str] | None, Option("--list", metavar="ID", help="A list, as `why` names it. Repeatable.")
    ] = None,
    sites: Annotated[
        list[str] | None, Option("--site", metavar="SITE", help="A site, or a page of it. Repeatable.")
    ] = None,
    sense: Annotated[
        str | None, Option("--sense", metavar="N", help="The sense to deliver, by its number or a member.")
    ] = None,
    everything: options.All = False,
    top: options.Top = None,
    detach: options.Detach = False,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    """Correct a run's answer, and rank it again without a crawl.

    \b
    suchlike mark last wrong Boeing --site spam.example
    suchlike mark last right --alias VW --of Volkswagen
    suchlike mark last right --sense 2
    """
    from suchlike.cli.delivery import check_detach, deliver, hand_over
    from suchlike.cli.output import destination
    from suchlike.cli.watching import wait_for
    from suchlike.store import Store
    from suchlike.store.marks import MarkKind

    require(names or aliases or lists or sites or sense, "Give a name, --alias, --list, --site or --sense.")
    require(aliases or not of, "--of needs an --alias.")
    require(of or not aliases or verdict != "right", "A right alias needs its row: add --of NAME.")
    with Store() as store:
        run = store.runs.get(name)
        job = job_named(run.job)
        to = destination(form, output, job.export.formats)
        check_detach(detach, to)
        require(run.answer, f"Run {run.id} has no answer yet. `suchlike runs resume {run.id}` finishes it.")
        subjects: dict[MarkKind, list[list[str]]] = {
            "list": [[one] for one in lists or ()],
            "site": [[one] for one in sites or ()],
            "sense": [[sense]] if sense else [],
            "alias": [[one, of] if of else [one] for one in aliases or ()],
            "name": [names] if names and run.job == "synonyms" else [[one] for one in names or ()],
        }
        for kind, marked in subjects.items():
            for one in marked:
                job.mark(store, run, kind, one, _VERDICTS[verdict])
        run = job.rank_again(store, run)
        if detach and job.reads_pages:
            hand_over(store, run, to)
        else:
            deliver(store, wait_for(store, run), to, everything=everything, top=top)

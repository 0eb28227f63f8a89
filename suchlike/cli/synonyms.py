"""`suchlike synonyms`, which can also give the pairs most worth labelling."""

from typing import Annotated

from typer import Option

from suchlike.cli import options
from suchlike.cli.jobs import carry_out
from suchlike.cli.output import destination, say
from suchlike.engine.requests import Request
from suchlike.formats.writing.formats import TABULAR, PlainExport
from suchlike.jobs.job import Job
from suchlike.jobs.synonyms.outcome import SynonymsOutcome, doubtful
from suchlike.store import Store


def synonyms(
    job: Job,
    request: Request,
    inputs: list[str],
    to_label: Annotated[
        int | None,
        Option(metavar="N", min=1, max=10**6, help="Give the N pairs most worth labelling instead."),
    ] = None,
    everything: options.All = False,
    top: options.Top = None,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    if not to_label:
        carry_out(job, request, inputs, everything, top, False, form, output)
        return
    to = destination(form, output, TABULAR, *inputs)
    with Store() as store:
        run = job.start(store, request)
        rows = [vars(pair) | {"label": None} for pair in doubtful(store, run, to_label)]
    to.send(PlainExport(["a", "b", "label", "score", "reason"], rows))
    say(*SynonymsOutcome(**run.outcome).notes, "Write 1 or 0 under label, and give the file to --labels.")

"""`suchlike evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from suchlike.cli import options
from suchlike.formats.writing.formats import TABULAR, PlainExport

_MEASURES = ("precision", "recall", "f1", "average_precision")
_EXAMPLES_SHOWN = 20


def evaluate(
    answers: Annotated[
        Path, Argument(metavar="ANSWERS", help="A row for each entity: its name, then others.")
    ],
    names: Annotated[list[str] | None, Argument(metavar="[RUN]...", help="By default the last run.")] = None,
    form: options.TabularFormat = None,
    output: options.Output = None,
) -> None:
    """Score runs against your own answer list: precision, recall and MAP.

    \b
    suchlike evaluate teams.txt 3f9a 77c0
    """
    from statistics import fmean

    from suchlike.cli.output import destination, say
    from suchlike.formats.reading.names import read_answers
    from suchlike.jobs.expand import evaluation
    from suchlike.jobs.expand.current import Current
    from suchlike.store import Store

    to = destination(form, output, TABULAR, answers)
    wanted = read_answers(answers)
    with Store() as store:
        expansions = [
            Current(store, store.runs.get(name)).expansion(everything=True) for name in names or ["last"]
        ]
    rows: list[dict[str, Any]] = [
        {"run": found.run} | vars(evaluation.evaluate(found.instances, wanted)) for found in expansions
    ]
    precision, recall, f1, mean_average = (fmean(row[measure] for row in rows) for measure in _MEASURES)
    document = {"precision": precision, "recall": recall, "f1": f1, "map": mean_average, "runs": rows}
    means = {"run": "mean (MAP)"} | dict(zip(_MEASURES, (precision, recall, f1, mean_average), strict=True))
    to.send(PlainExport(["run", *_MEASURES], rows if to.form.name == "jsonl" else [*rows, means], document))
    say(f"{len(wanted)} answers read from {answers}.")
    for row in rows:
        for kind in ("wrong", "missed"):
            if row[kind]:
                more = ", …" * (len(row[kind]) > _EXAMPLES_SHOWN)
                say(f"{row['run']} {kind} ({len(row[kind])}): {', '.join(row[kind][:_EXAMPLES_SHOWN])}{more}")

"""`suchlike evaluate`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from suchlike.cli import options
from suchlike.exports import TABULAR

_MEASURES = ("precision", "recall", "f1", "average_precision")
_EXAMPLES_SHOWN = 20


def evaluate(
    answers: Annotated[
        Path, Argument(metavar="ANSWERS", help="A row for each entity: its name, then others.")
    ],
    names: Annotated[list[str] | None, Argument(metavar="[RUN]...", help="By default the last run.")] = None,
    form: Annotated[str | None, options.format_option(TABULAR)] = None,
    output: options.Output = None,
) -> None:
    """Score runs against your own answer list: precision, recall and MAP.

    \b
    suchlike evaluate teams.txt 3f9a 77c0
    """
    from statistics import fmean

    from suchlike import evaluation
    from suchlike.cli.output import destination, say
    from suchlike.expansion.answer import expansion_of
    from suchlike.exports.formats import Export
    from suchlike.exports.sheet import Sheet
    from suchlike.inputs.names import read_answers
    from suchlike.store import Store

    to = destination(form, output, TABULAR, answers)
    wanted = read_answers(answers)
    with Store() as store:
        expansions = [
            expansion_of(store, store.runs.get(name), everything=True) for name in names or ["last"]
        ]
    rows: list[dict[str, Any]] = [
        {"run": found.run} | vars(evaluation.evaluate(found.instances, wanted)) for found in expansions
    ]
    precision, recall, f1, mean_average = (fmean(row[measure] for row in rows) for measure in _MEASURES)
    document = {"precision": precision, "recall": recall, "f1": f1, "map": mean_average, "runs": rows}
    cells = [[row["run"], *(row[measure] for measure in _MEASURES)] for row in rows]
    sheet = Sheet(["run", *_MEASURES], [*cells, ["mean (MAP)", precision, recall, f1, mean_average]])
    to.send(Export(lambda: document, lambda: rows, lambda: sheet, lambda: sheet))
    say(f"{len(wanted)} answers read from {answers}.")
    for row in rows:
        for kind in ("wrong", "missed"):
            if row[kind]:
                more = ", …" * (len(row[kind]) > _EXAMPLES_SHOWN)
                say(f"{row['run']} {kind} ({len(row[kind])}): {', '.join(row[kind][:_EXAMPLES_SHOWN])}{more}")

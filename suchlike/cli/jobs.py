"""A job's command, made from its request."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from suchlike.cli import options
from suchlike.cli.delivery import check_detach, run_and_deliver
from suchlike.cli.output import destination
from suchlike.engine.requests import Caller, Declared, Request
from suchlike.engine.runners import start_miners
from suchlike.jobs.job import Job
from suchlike.jobs.registry import JOBS
from suchlike.store import Store

_TYPES: dict[str, Any] = {"flag": bool, "integer": int, "number": float, "text": str, "several": list[str]}


def carry_out(
    job: Job,
    request: Request,
    inputs: list[str],
    everything: options.All = False,
    top: options.Top = None,
    detach: options.Detach = False,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    to = destination(form, output, job.export.formats, *inputs)
    check_detach(detach, to)
    start_miners(request)
    with Store() as store:
        run_and_deliver(store, job.start(store, request), to, detach=detach, everything=everything, top=top)


def add_to_corpus(
    job: Job,
    request: Request,
    inputs: list[str],
    detach: options.Detach = False,
    form: options.RunFormat = None,
    output: options.Output = None,
) -> None:
    carry_out(job, request, request.model_dump()["sources"], detach=detach, form=form, output=output)


def command_of(job: Job, action: Callable[..., None] = carry_out) -> Any:
    """`action` takes the job, its request and the files that it names. Its other parameters are options."""
    declared = job.request.options()

    def command(**given: Any) -> None:
        # A lone text may hold a list, as in "a,b".
        values = {one.name: _lone(given.pop(one.name)) for one in declared}
        named = (
            values[one.name]
            for one in declared
            if one.option.path or one.option.suggestions or one.option.table
        )
        inputs = [
            path for some in filter(None, named) for path in ([some] if isinstance(some, str) else some)
        ]
        action(job, job.request.checked(values, Caller("command line", Path())), inputs, **given)

    formats = Annotated[str | None, options.format_option(job.export.formats)]
    further = [
        one.replace(kind=one.KEYWORD_ONLY, annotation=formats if one.name == "form" else one.annotation)
        for one in list(inspect.signature(action).parameters.values())[3:]
    ]
    parameters = [*map(_parameter, declared), *further]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {one.name: one.annotation for one in parameters}
    app = options.group("")
    app.command(job.name, help=f"{JOBS[job.name].purpose}\n\n\b\n{inspect.getdoc(job.request)}")(command)
    return typer.main.get_command(app)


def _parameter(one: Declared) -> inspect.Parameter:
    option = one.option
    kind = Literal[one.choices] if one.choices else _TYPES[one.shape]
    if option.argument:
        offer = typer.Argument(metavar=option.metavar, help=option.help)
    else:
        flags = option.flags or ["--" + one.name.replace("_", "-")]
        repeatable = " Repeatable." * (one.shape == "several")
        offer = typer.Option(
            *flags, metavar=option.metavar, help=option.help + repeatable, case_sensitive=False
        )
    default = inspect.Parameter.empty if one.required else None if one.default in ([], {}) else one.default
    annotation = Annotated[kind | None if default is None else kind, offer]  # type: ignore[valid-type]
    return inspect.Parameter(one.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def _lone(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value

"""Where a concept's answers go: its files and its webhook."""

import os
import re
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from crawler.urls import host
from suchlike.engine.requests import listed
from suchlike.errors import require
from suchlike.formats.writing.files import format_of
from suchlike.formats.writing.formats import TABULAR, Format

OUTLET_KEYS = ("output", "diff_output", "webhook")
_PLACEHOLDER = re.compile(r"\{(date|time|run)\}")


class Outlets(BaseModel):
    """Files count from `folder`, and keep their placeholders. `inputs` are never written over or into."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    folder: str
    output: list[str]
    diff_output: list[str]
    webhook: str | None = Field(repr=False)
    inputs: list[str]

    def path(self, pattern: str, run_id: str, started: datetime) -> Path:
        values = {"date": f"{started:%Y-%m-%d}", "time": f"{started:%H%M%S}", "run": run_id}
        path = _located(self.folder, _PLACEHOLDER.sub(lambda found: values[found[1]], pattern))
        require(
            not any(map(path.is_relative_to, self.inputs)),
            f"{pattern} is an input or lies among the pages, and would be overwritten. Choose another place.",
        )
        return path


def outlets_of(
    given: dict[str, Any], file: Path, inputs: Iterable[str], formats: tuple[Format, ...]
) -> Outlets:
    """From the keys of a concept file."""
    webhook, folder = given.get("webhook"), str(file.absolute().parent)
    require(
        webhook is None or (isinstance(webhook, str) and host(webhook)),
        "webhook must be an http or https address.",
    )
    answers, diffs = (listed(given.get(key, [])) for key in OUTLET_KEYS[:2])
    named = (_located(folder, name) for name in (file.name, *inputs) if name and "\0" not in name)
    outlets = Outlets(
        folder=folder,
        output=answers,
        diff_output=diffs,
        webhook=webhook and webhook.strip(),
        inputs=[str(path) for path in named if os.path.exists(path)],  # noqa: PTH110 (Path raises if long)
    )
    paths = set()
    for patterns, offered in ((answers, formats), (diffs, TABULAR)):
        for pattern in patterns:
            require(
                pattern.isprintable() and not {"{", "}"} & set(_PLACEHOLDER.sub("", pattern)),
                f"{pattern}: the placeholders are {{date}}, {{time}} and {{run}}.",
            )
            suffixes = ", ".join(dict.fromkeys(f".{own}" for one in offered for own in one.suffixes))
            require(
                Path(pattern).suffix and format_of(Path(pattern), offered),
                f"{pattern} must end in one of {suffixes}.",
            )
            paths.add(outlets.path(pattern, "run", datetime.max))
    require(len(paths) == len(answers) + len(diffs), "two outputs name the same file.")
    return outlets


def _located(folder: str, name: str) -> Path:
    return Path(os.path.realpath(Path(folder, os.path.expanduser(name))))  # noqa: PTH111 (Path may raise)

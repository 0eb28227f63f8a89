"""An example as callers give it. One on files is learnt at once, since workers cannot read them."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationInfo

from extractor.decoding import decode
from extractor.markup import UnreadablePage, check_html
from extractor.messages import _
from extractor.records.example.wrapper import MAX_FIELDS, Wrapper
from suchlike.engine.collect.files import read_file
from suchlike.engine.requests import caller_of, listed, lowered
from suchlike.engine.sources import Urls
from suchlike.errors import UsageError, require
from suchlike.formats.reading.examples import MAX_BYTES, MAX_ROWS, example_rows
from suchlike.formats.reading.tables import pasted_rows, read_rows

Row = dict[str, str]
MAX_NAME = 60


def with_example(values: Mapping[str, Any], info: ValidationInfo) -> Mapping[str, Any]:
    """A request's values, with the example as a learnt pack or else as rows whose URLs are to be fetched."""
    caller, others = caller_of(info), {name: value for name, value in values.items() if name != "example"}
    if "example" not in values:
        return values
    # The form always names a pack.
    require(not others.pop("pack", None) or caller.front_end == "http", "Give --pack or --example, not both.")
    rows, folder = _rows(values["example"], caller.folder, inline=caller.front_end == "http")
    if all("://" in row["page"] for row in rows):
        rows = [row | {"page": TypeAdapter(Urls).validate_python(row["page"])[0]} for row in rows]
        urls = [*listed(values.get("urls", ())), *(row["page"] for row in rows)]
        return others | {"example": rows, "urls": urls}
    require(caller.front_end != "http", _("The example's page must be an http:// or https:// URL."))
    require(
        not any("://" in row["page"] for row in rows), "The example's pages must be all files or all URLs."
    )
    markups = {row["page"]: _markup(row["page"], folder, caller.folder) for row in rows}
    return others | {"pack": learnt(rows, markups, str(lowered(values.get("records", "auto")))).values()}


def learnt(rows: Sequence[Row], markups: Mapping[str, str], records: str) -> Wrapper:
    from extractor.records.example.learning import NotLearnt, TypedPage, learn

    examples = [
        TypedPage(row["page"], markups[row["page"]], {name: row[name] for name in row if name != "page"})
        for row in rows
    ]
    try:
        return learn(examples, records)
    except (NotLearnt, UnreadablePage) as error:
        raise UsageError(_("The example cannot be learnt. {why}", why=error)) from None


def _rows(given: Any, folder: Path, *, inline: bool) -> tuple[list[Row], Path]:
    """With the folder from which their paths count."""
    if isinstance(given, str) and (inline or "\n" in given):
        given = example_rows(pasted_rows(given, "The example"), _("The example"))
    elif isinstance(given, str | os.PathLike):
        path = folder / os.path.expanduser(given)  # noqa: PTH111 (Path raises for an unknown ~user)
        given, folder = example_rows(read_rows(path, max_bytes=MAX_BYTES), path), path.parent
    given = [given] if isinstance(given, Mapping) else given
    is_rows = isinstance(given, list | tuple) and all(isinstance(row, Mapping) for row in given)
    require(is_rows, "example must be a table, or rows that map `page` and each field to its value.")
    require(0 < len(given) <= MAX_ROWS, _("An example has 1 to {most} rows.", most=MAX_ROWS))
    rows = [
        {str(name): text for name, value in row.items() if value is not None and (text := str(value).strip())}
        for row in given
    ]
    for number, row in enumerate(rows, 1):
        require(
            "page" in row and len(row) > 1,
            _("Row {number} of the example needs a page and a value.", number=number),
        )
    names = {name for row in rows for name in row} - {"page"}
    require(len(names) <= MAX_FIELDS, _("An example has at most {most} fields.", most=MAX_FIELDS))
    for name in names:
        require(0 < len(name) <= MAX_NAME, f"A field's name has 1 to {MAX_NAME} characters: {name[:80]!r}.")
    return rows, folder


def _markup(page: str, *folders: Path) -> str:
    paths = [folder / os.path.expanduser(page) for folder in folders]  # noqa: PTH111
    if not (path := next(filter(os.path.isfile, paths), None)):
        raise UsageError(f"The example's page {page!r} is not a file, nor an http:// or https:// URL.")
    try:
        check_html(markup := decode(read_file(path.absolute().as_uri())))
    except UnreadablePage as error:
        raise UsageError(f"The example's page {page!r} could not be read: {error}.") from None
    return markup

"""What an extraction is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from extractor.records.pack import ANY, SHIPPED, Pack
from suchlike.engine.requests import Option, caller_of, listed, lowered
from suchlike.engine.sources import URLS, Paths, Sources, Urls
from suchlike.errors import require
from suchlike.formats.reading.toml import validated
from suchlike.jobs.catalogue.packs import checked_pack

Records = Literal["auto", "one", "many"]


def _pack(given: Any, info: ValidationInfo) -> object:
    """A shipped pack's name, or all that a user's pack file says, since workers cannot read it."""
    caller = caller_of(info)
    if isinstance(given, str) and given.strip().lower() == ANY:
        return ANY
    require(caller.front_end != "http" or given in SHIPPED, f"pack must be {', '.join(SHIPPED)} or {ANY}.")
    if isinstance(given, dict):
        validated(Pack, given, "pack")
        return given
    return checked_pack(given, caller.folder)


class ExtractRequest(Sources):
    """
    suchlike extract saved/ --pack book -o books.xlsx
    suchlike extract https://shop.example/cameras --pack product --follow 1
    """

    pages: Annotated[
        Paths, Option("Pages, folders, WARC files or URLs.", "PATH|URL", argument=True, path=True)
    ] = []
    urls: Annotated[Urls, replace(URLS, example="https://shop.example/books", main=True)] = []
    pack: Annotated[
        str | dict[str, Any],
        BeforeValidator(_pack, str),
        Option(
            "The fields to read: book, product, a TOML file, or any for whatever repeats.",
            "NAME|FILE",
            label="Kind of record",
            suggestions=(*SHIPPED[::-1], ANY),
            main=True,
        ),
    ]
    records: Annotated[
        Records, BeforeValidator(lowered), Option("How many records a page has.", label="Records on a page")
    ] = "auto"

    @model_validator(mode="after")
    def _many_for_any(self) -> Self:
        require(self.pack != ANY or self.records != "one", "The pack any reads only pages of many records.")
        return self

    @model_validator(mode="before")
    @classmethod
    def _with_urls_apart(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        places = listed(values.get("pages", ()))
        for place in places:
            require(not place.lstrip().startswith("<"), "That is HTML, not a path or URL. Give it as html=.")
        urls = [*listed(values.get("urls", ())), *(place for place in places if "://" in place)]
        return {**values, "urls": urls, "pages": [place for place in places if "://" not in place]}

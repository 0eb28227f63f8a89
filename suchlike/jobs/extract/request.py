"""What an extraction is asked for."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ValidationInfo, model_validator

from extractor.messages import _
from extractor.records.candidates import Records
from extractor.records.example.wrapper import Wrapper, is_learnt
from extractor.records.pack import ANY, SHIPPED, Pack
from extractor.records.page_lists import MAX_HEADING
from suchlike.engine.requests import Option, caller_of, listed, located, lowered
from suchlike.engine.sources import URLS, Paths, Sources, Texts, urls_with_fragments
from suchlike.errors import require
from suchlike.formats.reading.toml import validated
from suchlike.jobs.catalogue.packs import checked_pack
from suchlike.jobs.extract.examples import Row, with_example

# For each shop. At a page a second, that is a night's work.
SITE_BUDGET = 20_000


def _pack(given: Any, info: ValidationInfo) -> object:
    """A shipped pack's name, or all that a user's pack file says, since workers cannot read it."""
    caller = caller_of(info)
    if given == "":
        return given
    if isinstance(given, str) and given.strip().lower() == ANY:
        return ANY
    require(
        caller.front_end != "http" or given in SHIPPED,
        _("pack must be {packs} or {any}.", packs=", ".join(SHIPPED), any=ANY),
    )
    if isinstance(given, dict):
        validated(Wrapper if is_learnt(given) else Pack, given, "pack")
        return given
    return checked_pack(given, caller.folder)


def _target(given: object, info: ValidationInfo) -> str:
    require(caller_of(info).front_end != "concept", "save_pack is for one run. A concept keeps its example.")
    path = located(given, info).absolute()
    require(path.suffix.lower() == ".toml", f"A pack's file ends in .toml, and {path.name} does not.")
    require(path.parent.is_dir() and not path.is_dir(), f"Cannot write {path}.")
    return str(path)


class ExtractRequest(Sources):
    """
    suchlike extract saved/ --pack book -o books.xlsx
    suchlike extract https://shop.example/cameras --pack product --follow 1
    suchlike extract saved/ --example typed.csv --save-pack cars.toml
    """

    pages: Annotated[
        Paths, Option("Pages, folders, WARC files or URLs.", "PATH|URL", argument=True, path=True)
    ] = []
    # A fragment may name a variant.
    urls: Annotated[
        list[str],
        BeforeValidator(urls_with_fragments, Texts),
        replace(URLS, example="https://shop.example/books", main=True),
    ] = []
    pack: Annotated[
        str | dict[str, Any],
        BeforeValidator(_pack, str),
        Option(
            "The fields to read: book, product, a TOML file, or any for whatever repeats.",
            "NAME|FILE",
            label="Kind of record",
            suggestions=(*SHIPPED[::-1], ANY),
            main=True,
            tells_job=True,
        ),
    ] = ""
    example: Annotated[
        list[Row] | None,
        Option(
            "Learn the fields from a table: a column `page`, and the values that the page shows.",
            "FILE",
            shape="text",
            label="Example",
            hint="CSV: a column page with a URL, and one for each field. It replaces the kind of record",
            table=True,
            tells_job=True,
        ),
    ] = None
    save_pack: Annotated[
        str | None, BeforeValidator(_target), Option("Save what --example learnt.", "FILE.toml", path=True)
    ] = None
    records: Annotated[
        Records, BeforeValidator(lowered), Option("How many records a page has.", label="Records on a page")
    ] = "auto"
    from_list: Annotated[
        str,
        BeforeValidator(lambda given: str(given).strip() if type(given) in (int, str) else given, str | int),
        Option(
            "With --pack any, read this list of each page.",
            "N|HEADING",
            ("--list",),
            label="Which list",
            hint="For any list: its number or heading",
        ),
    ] = ""
    site: Annotated[
        bool,
        Option(
            f"Read each whole shop (up to {SITE_BUDGET:,} pages), or with --query what its search finds.",
            label="Read the whole shop, or ask its own search for the queries",
            main=True,
        ),
    ] = False

    def resolved(self) -> Self:
        """A shop's queries are for its own search, so the run gets no engines."""
        is_of_fields = not (self.site or self.example or self.pack == ANY or is_learnt(self.pack))
        if not is_of_fields and any("#" in url for url in self.urls):
            return self.model_copy(update={"urls": [url.partition("#")[0] for url in self.urls]}).resolved()
        if not self.site:
            return super().resolved()
        budget = self.budget or SITE_BUDGET * len(self.urls)
        alone = self.model_copy(update={"site": False, "queries": {}, "budget": budget}).resolved()
        return alone.model_copy(update={"site": True, "queries": self.queries})

    @model_validator(mode="after")
    def _fit_for_shops(self) -> Self:
        if self.site:
            require(self.urls and not self.pages, _("--site reads shops by their URLs, and no files."))
            require(
                not (self.follow or self.engines),
                _("--site finds its own way: give no --follow or --engine."),
            )
            has_fields = not (self.example or self.pack == ANY or is_learnt(self.pack))
            require(has_fields, _("--site needs a pack such as product or book, not any or an example."))
        return self

    @model_validator(mode="after")
    def _many_for_any(self) -> Self:
        require(
            self.pack != ANY or self.records != "one", _("The pack any reads only pages of many records.")
        )
        require(
            self.pack == ANY or not self.from_list, _("Only the pack any can choose among a page's lists.")
        )
        require(
            len(self.from_list) <= MAX_HEADING,
            _("A list's heading has at most {most} characters.", most=MAX_HEADING),
        )
        return self

    @model_validator(mode="before")
    @classmethod
    def _with_urls_apart(cls, values: Mapping[str, Any], info: ValidationInfo) -> Mapping[str, Any]:
        values = with_example(values, info)
        places = listed(values.get("pages", ()))
        for place in places:
            require(not place.lstrip().startswith("<"), "That is HTML, not a path or URL. Give it as html=.")
        urls = [*listed(values.get("urls", ())), *(place for place in places if "://" in place)]
        return {**values, "urls": urls, "pages": [place for place in places if "://" not in place]}

    @model_validator(mode="after")
    def _has_fields(self) -> Self:
        require(self.pack or self.example, _("Say which fields to read: give --pack or --example."))
        can_save = self.example or is_learnt(self.pack)
        require(can_save or not self.save_pack, "--save-pack saves what --example learnt. Give an example.")
        return self

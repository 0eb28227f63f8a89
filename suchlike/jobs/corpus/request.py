"""What is to be added to a corpus."""

import os
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import unquote, urlsplit

from pydantic import BeforeValidator, ValidationInfo, model_validator

from crawler.urls import host
from extractor.messages import _
from extractor.names import fold, tidy
from suchlike import settings
from suchlike.engine.collect.files import is_archive
from suchlike.engine.requests import Option, Request, caller_of, listed, located
from suchlike.engine.sources import (
    DEFAULT_FOLLOW_BUDGET,
    MAX_AGE,
    MAX_FOLLOW,
    MAX_URLS,
    URLS,
    Texts,
    Urls,
    urls_with_fragments,
)
from suchlike.errors import require
from suchlike.store import Store

MAX_NAME = 80


def checked_name(name: object) -> str:
    require(isinstance(name, str), _("A corpus's name is text."))
    name = tidy(str(name))
    is_name = fold(name) and len(name) <= MAX_NAME and name.isprintable() and not set("/\\,") & set(name)
    require(
        is_name and name.strip("."),
        _(
            "A corpus's name has 1 to {most} characters, and no slash or comma. It comes before the sources.",
            most=MAX_NAME,
        ),
    )
    return name


def _sources(given: object, info: ValidationInfo) -> list[str]:
    sources = []
    for name in listed(given):
        if "://" in name:
            sources += urls_with_fragments([name])
            continue
        require(
            caller_of(info).front_end != "http", _("{url} is not an http:// or https:// URL.", url=repr(name))
        )
        path = located(name, info)
        require(name and os.path.exists(path), _("There is no file or folder {name}.", name=repr(name)))  # noqa: PTH110 (Path raises)
        sources.append(os.path.normpath(path.absolute()))
    return sources


def is_zim(source: str) -> bool:
    return _file_name(source).endswith(".zim")


def is_listing(source: str) -> bool:
    """Common Crawl's list of a crawl's archives."""
    return _file_name(source).endswith((".paths", ".paths.gz"))


def is_warc(source: str) -> bool:
    return is_archive(_file_name(source))


def _file_name(source: str) -> str:
    return (unquote(urlsplit(source).path) if host(source) else source).lower()


class CorpusRequest(Request):
    """
    suchlike corpus add wiki wikipedia_en_all_nopic.zim
    suchlike corpus add web https://data.commoncrawl.org/crawl-data/CRAWL/warc.paths.gz --budget 100000
    suchlike corpus add docs https://docs.example/ --follow 3
    """

    name: Annotated[
        str,
        BeforeValidator(checked_name),
        Option(
            "The corpus, which is made if it is new.",
            "NAME",
            argument=True,
            label="Name",
            example="wiki",
            main=True,
        ),
    ]
    sources: Annotated[
        list[str],
        BeforeValidator(_sources, Texts),
        Option(
            "A folder, WARC, warc.paths.gz or ZIM, by path or URL, or a site's URL.",
            "SOURCE",
            argument=True,
            label="Addresses of sites, WARC files or ZIM files",
            example="https://",
            main=True,
        ),
    ] = []
    runs: Annotated[
        list[str],
        BeforeValidator(listed, Texts),
        Option("Add the pages that this run read.", "RUN", ("--run",), label="Runs whose pages to add"),
    ] = []
    urls: Annotated[Urls, URLS] = []
    follow: Annotated[int, Option("Follow same-site links this many steps.", "N", label="Link depth")] = 0
    budget: Annotated[
        int | None, Option("Take at most N pages (1000 when following links).", "N", label="Page budget")
    ] = None
    max_age: Annotated[float, MAX_AGE] = 0.0
    allow_private: Annotated[bool, Option("Also read from addresses that are not public.", local=True)] = (
        False
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require(
            self.sources or self.runs or self.urls,
            _("Nothing to add: give a folder, an archive, a URL or a run."),
        )
        require(
            len(self.sources) <= MAX_URLS,
            _("At most {most} start URLs fit in one run.", most=f"{MAX_URLS:,}"),
        )
        require(
            0 <= self.follow <= MAX_FOLLOW, _("The link depth must be from 0 to {most}.", most=MAX_FOLLOW)
        )
        require(self.budget is None or self.budget > 0, _("The page budget must be 1 or more."))
        require(0 <= self.max_age < float("inf"), _("The maximum age must be 0 hours or more."))
        require(
            self.budget or not any(map(is_listing, self.sources)),
            _("A list of archives may name billions of pages. Give a page budget."),
        )
        return self

    def resolved(self) -> Self:
        """The URLs of pages move to `urls`, from where the engine crawls them."""
        pages = [
            url for url in self.sources if host(url) and not (is_zim(url) or is_listing(url) or is_warc(url))
        ]
        urls = list(dict.fromkeys([*self.urls, *(url.partition("#")[0] for url in pages)]))
        require(urls or not self.follow, _("Links are followed only from a site's URL."))
        if urls or any(map(host, self.sources)):
            settings.host_delay()
        sources = [
            source if host(source) else Path(source).as_uri()
            for source in self.sources
            if source not in pages
        ]
        budget = self.budget or (DEFAULT_FOLLOW_BUDGET if self.follow else None)
        return self.model_copy(update={"sources": sources, "urls": urls, "budget": budget})

    def checked_against(self, store: Store) -> Self:
        """To a command that is given again, "last" is not its own earlier run."""
        runs = list(map(store.runs.get, self.runs))
        for number, run in enumerate(runs):
            if self.runs[number].strip().lower() == "last" and len(run.spec.get("runs", ())) == len(runs):
                runs[number] = store.runs.get(run.spec["runs"][number])
        return self.model_copy(update={"runs": [run.id for run in runs]})

    def is_for_workers(self, *, is_scheduled: bool) -> bool:
        """They lack this machine's files, and each would need its own copy of a ZIM file."""
        return all(host(source) and not is_zim(source) for source in self.sources)

    def about(self) -> list[str]:
        return [self.name, *map(unquote, self.sources), *self.urls, *self.runs]

"""Where a run's pages come from: the options that every job with pages has."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import unquote

from pydantic import BeforeValidator, ValidationInfo, model_validator

from crawler.engines import NAMES, create, default_names
from crawler.urls import host, without_password
from extractor.messages import _
from suchlike import settings
from suchlike.engine.requests import Option, Request, listed, located
from suchlike.errors import UsageError, require

DEFAULT_RESULTS = 150
MAX_RESULTS = 1000
MAX_QUERIES = 100
MAX_QUERY_LENGTH = 400
MAX_URLS = 10_000
MAX_FOLLOW = 20
# Following links never ends on a calendar or a faceted shop.
DEFAULT_FOLLOW_BUDGET = 1000

_QUOTA = re.compile(r"(.*\S)\s*@(\d{1,9})", re.S)
# Kana come first, since Japanese is also written in Han characters.
_SCRIPTS = {"ja": "[ぁ-ヺ]", "ko": "[가-힣]", "zh": "[㐀-鿿]", "ru": "[а-яА-Я]", "th": "[ก-๛]", "el": "[α-ω]"}


def _quotas(queries: object, info: ValidationInfo) -> dict[str, int]:
    return quotas_of(queries, info.data.get("results", DEFAULT_RESULTS))


def _engines(names: object) -> list[str]:
    return list(dict.fromkeys(name.strip().lower() for text in listed(names) for name in text.split(",")))


def _urls(urls: object) -> list[str]:
    return [url.partition("#")[0] for url in urls_with_fragments(urls)]


def urls_with_fragments(urls: object) -> list[str]:
    return list(map(_checked_url, listed(urls)))


def _paths(names: object, info: ValidationInfo) -> list[str]:
    paths = []
    for name in listed(names):
        require(not host(name), f"{without_password(name)} is a URL, not a file. Give it with --url.")
        path = located(name, info)
        require(name and os.path.exists(path), _("There is no file or folder {name}.", name=repr(name)))  # noqa: PTH110 (Path raises)
        require(
            path.suffix.lower() != ".zim",
            _("{name} is a ZIM file. Add it to a corpus, and ask that.", name=repr(name)),
        )
        paths.append(os.path.normpath(path.absolute()))
    return paths


Texts = str | list[str]
Queries = Annotated[dict[str, int], BeforeValidator(_quotas, Texts | dict[str, int])]
Urls = Annotated[list[str], BeforeValidator(_urls, Texts)]
Paths = Annotated[list[str], BeforeValidator(_paths)]
QUERIES = Option(
    "Search for this. TEXT@50 sets its own quota.",
    "TEXT",
    ("--query", "-q"),
    label="Queries",
    example="car makers",
)
URLS = Option("Fetch this page.", "URL", ("--url",), label="Addresses", example="https://")
MAX_AGE = Option(
    "Reuse stored pages and searches up to this old.", "HOURS", label="Reuse pages up to this many hours old"
)


class Sources(Request):
    """`queries` maps each query to its quota. Once `resolved`, `pages` are file URIs."""

    results: Annotated[
        int, Option("Results to take for each query.", "N", label="Results for each query")
    ] = DEFAULT_RESULTS
    queries: Annotated[Queries, QUERIES] = {}
    engines: Annotated[
        list[str],
        BeforeValidator(_engines, Texts),
        Option(f"One of {', '.join(NAMES)}.", "NAME", ("--engine",), label="Search engines"),
    ] = []
    language: Annotated[
        str | None,
        Option("Search in this language, such as fr. By default the script tells.", "CODE", label="Language"),
    ] = None
    urls: Annotated[Urls, URLS] = []
    pages: Annotated[Paths, Option("A file, folder, wget mirror or WARC.", "PATH", path=True)] = []
    follow: Annotated[int, Option("Follow same-site links this many steps.", "N", label="Link depth")] = 0
    budget: Annotated[
        int | None, Option("Take at most N URLs (1000 when following links).", "N", label="Page budget")
    ] = None
    # A price must be today's. A job whose pages change slowly may reuse them.
    max_age: Annotated[float, MAX_AGE] = 0.0
    allow_private: Annotated[bool, Option("Also crawl addresses that are not public.", local=True)] = False

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        require(
            len(self.urls) <= MAX_URLS, _("At most {most} start URLs fit in one run.", most=f"{MAX_URLS:,}")
        )
        require(
            0 <= self.follow <= MAX_FOLLOW, _("The link depth must be from 0 to {most}.", most=MAX_FOLLOW)
        )
        require(self.budget is None or self.budget > 0, _("The page budget must be 1 or more."))
        require(0 <= self.max_age < float("inf"), _("The maximum age must be 0 hours or more."))
        is_code = self.language is None or re.fullmatch("[A-Za-z]{2,3}", self.language)
        require(
            is_code,
            _(
                "{language} is not a language code. Give one such as en, zh or fr.",
                language=repr(self.language),
            ),
        )
        return self

    def default_queries(self) -> list[str]:
        """What to search for if the user gave no source, or only engines."""
        return []

    @property
    def names_pages(self) -> bool:
        """Whether the run has a frontier to fill."""
        return bool(self.queries or self.urls or self.pages)

    def has_other_sources(self) -> bool:
        """Whether the job has something to go by besides searches, addresses and files."""
        return False

    def resolved(self) -> Self:
        queries, is_named = self.queries, self.urls or self.pages or self.has_other_sources()
        if not queries and (self.engines or not is_named):
            queries = quotas_of(dict.fromkeys(self.default_queries(), self.results), self.results)
        require(queries or is_named, _("Nothing to read: give a file, a folder, a URL or a query."))
        if queries or self.urls:
            settings.host_delay()
        words = " ".join([*self.default_queries(), *queries])
        update = {
            "queries": queries,
            "engines": _usable(self.engines or default_names(os.environ)) if queries else [],
            "language": (self.language or language_of(words)).lower(),
            "pages": [Path(path).as_uri() for path in self.pages],
            "budget": self.budget or (DEFAULT_FOLLOW_BUDGET if self.follow else None),
        }
        return self.model_copy(update=update)

    def about(self) -> list[str]:
        return [*self.queries, *self.urls, *map(unquote, self.pages)]


def query_from(names: list[str]) -> str:
    """Engines want every word, and few pages hold more than a handful of given names."""
    return " ".join(names[:4])[:MAX_QUERY_LENGTH]


def language_of(text: str) -> str:
    return next((language for language, letters in _SCRIPTS.items() if re.search(letters, text)), "en")


def quotas_of(queries: object, results: int) -> dict[str, int]:
    if not isinstance(queries, Mapping):
        matches = {query: _QUOTA.fullmatch(query) for query in listed(queries)}
        queries = {m[1] if m else query: int(m[2]) if m else results for query, m in matches.items()}
    is_typed = all(isinstance(query, str) and type(quota) is int for query, quota in queries.items())
    require(is_typed, "queries must map each query to its number of results.")
    quotas = {" ".join(query.split()): quota for query, quota in queries.items()}
    require(len(quotas) <= MAX_QUERIES, _("At most {most} queries fit in one run.", most=MAX_QUERIES))
    for query, quota in quotas.items():
        require(
            0 < len(query) <= MAX_QUERY_LENGTH,
            _("A query needs 1 to {most} characters.", most=MAX_QUERY_LENGTH),
        )
        require(
            query.isprintable(), _("The query {query} holds characters that are not text.", query=repr(query))
        )
        require(
            0 < quota <= MAX_RESULTS,
            _(
                "Ask for 1 to {most} results, not {quota}, for {query}.",
                most=MAX_RESULTS,
                quota=quota,
                query=repr(query),
            ),
        )
    return quotas


def _usable(names: list[str]) -> list[str]:
    for name in names:
        unknown = _(
            "unknown search engine {name}; choose from {names}", name=repr(name), names=", ".join(NAMES)
        )
        require(name in NAMES, unknown)
        try:
            create(name, os.environ)
        except ValueError as error:
            raise UsageError(_(str(error))) from None
    return names


def _checked_url(url: str) -> str:
    url = url.strip()
    has_password = url != without_password(url) or ("@" in url and not host(url))
    require(
        not has_password,
        _("The URL ending {url} has a password. Leave it out.", url=repr(url.rpartition("@")[2])),
    )
    require(
        bool(host(url)) and url.isprintable(), _("{url} is not an http:// or https:// URL.", url=repr(url))
    )
    return url

"""What a run is asked to do. A spec is checked once, stored with the run, and read back by every stage."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from crawler.urls import host, without_password
from suchlike import settings
from suchlike.errors import UsageError

DEFAULT_RESULTS = 150
# Lists change slowly, so their pages are reused for a week. A price must be today's.
DEFAULT_MAX_AGE, EXTRACT_MAX_AGE = 7 * 24.0, 0.0
DEFAULT_ROUNDS, MAX_ROUNDS = 3, 10
MAX_RESULTS = 1000
MAX_QUERIES = 100
MAX_QUERY_LENGTH = 400
MAX_URLS = 10_000
MAX_FOLLOW = 20
# Following links never ends on a calendar or a faceted shop.
DEFAULT_FOLLOW_BUDGET = 1000

Method = Literal["default", "paper", "frequency"]
Records = Literal["auto", "one", "many"]
PathLike = str | os.PathLike[str]
Queries = str | Iterable[str] | Mapping[str, int]

_QUOTA = re.compile(r"(.*\S)\s*@(\d{1,9})", re.S)
# Kana come first, since Japanese is also written in Han characters.
_SCRIPTS = {"ja": "[ぁ-ヺ]", "ko": "[가-힣]", "zh": "[㐀-鿿]", "ru": "[а-яА-Я]", "th": "[ก-๛]", "el": "[α-ω]"}


@dataclass(frozen=True)
class Sources:
    """Where a run's pages come from. `queries` maps each query to its quota; `max_age` is in hours."""

    queries: dict[str, int] = field(default_factory=dict)
    engines: list[str] = field(default_factory=list)
    language: str = "en"
    urls: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    follow: int = 0
    budget: int | None = None
    max_age: float = DEFAULT_MAX_AGE
    allow_private: bool = False

    @classmethod
    def of(cls, spec: Mapping[str, Any]) -> Self:
        return cls(**spec["sources"])


def make_sources(
    *,
    queries: Queries = (),
    engines: str | Iterable[str] = (),
    results: int = DEFAULT_RESULTS,
    urls: str | Iterable[str] = (),
    pages: PathLike | Iterable[PathLike] = (),
    follow: int = 0,
    budget: int | None = None,
    max_age: float = DEFAULT_MAX_AGE,
    allow_private: bool = False,
    seeds: Iterable[str] = (),
) -> Sources:
    """Check what the user gave. If they gave no source, or only engines, the seeds become the query."""
    seeds, named_engines = list(seeds), listed(engines)
    url_list = [_checked_url(url) for url in listed(urls)]
    paths = [_checked_path(path) for path in listed(pages)]
    quotas = quotas_of(queries, results)
    if not quotas and seeds and (named_engines or not (url_list or paths)):
        quotas = quotas_of({query_from(seeds): results}, results)
    if not (quotas or url_list or paths):
        raise UsageError("Nothing to read: give a file, a folder, a URL or a query.")
    require(len(url_list) <= MAX_URLS, f"At most {MAX_URLS:,} start URLs fit in one run.")
    require(0 <= follow <= MAX_FOLLOW, f"The link depth must be from 0 to {MAX_FOLLOW}.")
    require(budget is None or budget > 0, "The page budget must be 1 or more.")
    require(0 <= max_age < float("inf"), "The maximum age must be 0 hours or more.")
    if quotas or url_list:
        settings.host_delay()
    return Sources(
        queries=quotas,
        engines=_checked_engines(named_engines) if quotas else [],
        language=language_of(" ".join([*seeds, *quotas])),
        urls=url_list,
        paths=paths,
        follow=follow,
        budget=budget or (DEFAULT_FOLLOW_BUDGET if follow else None),
        max_age=max_age,
        allow_private=allow_private,
    )


def listed(values: PathLike | Iterable[PathLike]) -> list[str]:
    """One value or several, without repeats."""
    several = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    several = [] if values is None else several
    for value in several:
        require(isinstance(value, str | os.PathLike), f"Expected text, not {value!r}.")
    return list(dict.fromkeys(os.fspath(value) for value in several))


def query_from(names: list[str]) -> str:
    """Engines want every word, and few pages hold more than a handful of given names."""
    return " ".join(names[:4])[:MAX_QUERY_LENGTH]


def language_of(text: str) -> str:
    return next((language for language, letters in _SCRIPTS.items() if re.search(letters, text)), "en")


def quotas_of(queries: Queries, results: int) -> dict[str, int]:
    if not isinstance(queries, Mapping):
        matches = {query: _QUOTA.fullmatch(query) for query in listed(queries)}
        queries = {m[1] if m else query: int(m[2]) if m else results for query, m in matches.items()}
    quotas = {" ".join(query.split()): quota for query, quota in queries.items()}
    require(len(quotas) <= MAX_QUERIES, f"At most {MAX_QUERIES} queries fit in one run.")
    for query, quota in quotas.items():
        require(0 < len(query) <= MAX_QUERY_LENGTH, f"A query needs 1 to {MAX_QUERY_LENGTH} characters.")
        require(query.isprintable(), f"The query {query!r} holds characters that are not text.")
        require(0 < quota <= MAX_RESULTS, f"Ask for 1 to {MAX_RESULTS} results, not {quota}, for {query!r}.")
    return quotas


def _checked_engines(names: list[str]) -> list[str]:
    from crawler import engines

    split = [name.strip().lower() for text in names for name in text.split(",")]
    names = list(dict.fromkeys(split)) or engines.default_names(os.environ)
    for name in names:
        try:
            engines.create(name, os.environ)
        except ValueError as error:
            raise UsageError(str(error)) from None
    return names


def _checked_url(url: str) -> str:
    url = url.strip()
    has_password = url != without_password(url) or ("@" in url and not host(url))
    require(not has_password, f"The URL ending {url.rpartition('@')[2]!r} has a password. Leave it out.")
    require(bool(host(url)) and url.isprintable(), f"{url!r} is not an http:// or https:// URL.")
    return url.partition("#")[0]


def _checked_path(name: str) -> str:
    require(not host(name), f"{without_password(name)} is a URL, not a file. Give it with --url.")
    path = os.path.expanduser(name)  # noqa: PTH111 (Path raises for an unknown ~user)
    require(os.path.exists(path), f"There is no file or folder {name!r}.")  # noqa: PTH110 (likewise)
    return Path(os.path.normpath(Path(path).absolute())).as_uri()


def require(condition: bool, message: str) -> None:
    if not condition:
        raise UsageError(message)

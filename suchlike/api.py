"""The jobs as functions. Each imports what it needs when called, so that importing suchlike is quick."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from suchlike.results import Expansion, Extraction, Item, Synonyms
from suchlike.specs import (
    DEFAULT_MAX_AGE,
    DEFAULT_RESULTS,
    DEFAULT_ROUNDS,
    EXTRACT_MAX_AGE,
    Method,
    PathLike,
    Queries,
    Records,
    make_sources,
    require,
)


def expand(
    seeds: str | Iterable[str],
    *,
    queries: Queries = (),
    pages: PathLike | Iterable[PathLike] = (),
    urls: str | Iterable[str] = (),
    engines: str | Iterable[str] = (),
    results: int = DEFAULT_RESULTS,
    exclude: str | Iterable[str] = (),
    synonyms: PathLike | None = None,
    rounds: int = DEFAULT_ROUNDS,
    method: Method = "default",
    all: bool = False,
    top: int | None = None,
    follow: int = 0,
    budget: int | None = None,
    max_age: float = DEFAULT_MAX_AGE,
    allow_private: bool = False,
    store: PathLike | None = None,
) -> Expansion:
    """Find the rest of the seeds' kind, as `suchlike expand` does, and wait for the answer.

    >>> [row.name for row in expand(["Mars", "Venus"], queries="planets").instances]  # doctest: +SKIP

    `queries` may map each query to its own number of results. `exclude` is `--not`.
    `store` is a URL like SUCHLIKE_STORE.
    Raises `UsageError` for a wrong argument, and `SuchlikeError` if the job could not run.
    """
    from suchlike.expansion.answer import expansion_of
    from suchlike.expansion.spec import ExpandSpec, checked_exclusions, checked_seeds
    from suchlike.inputs.synonyms import read_synonyms
    from suchlike.runners import create, finish
    from suchlike.store import Store

    require(top is None or top > 0, "top must be 1 or more.")
    names = checked_seeds(seeds)
    sources = make_sources(
        seeds=names,
        queries=queries,
        engines=engines,
        results=results,
        urls=urls,
        pages=pages,
        follow=follow,
        budget=budget,
        max_age=max_age,
        allow_private=allow_private,
    )
    spec = ExpandSpec(names, method, sources, checked_exclusions(exclude), rounds, read_synonyms(synonyms))
    with Store(store) as opened:
        return expansion_of(
            opened, finish(opened, create(opened, "expand", spec).id), everything=all, top=top
        )


def extract(
    pages: PathLike | Iterable[PathLike] = (),
    *,
    pack: PathLike,
    html: str | None = None,
    html_url: str = "",
    queries: Queries = (),
    records: Records = "auto",
    engines: str | Iterable[str] = (),
    results: int = DEFAULT_RESULTS,
    follow: int = 0,
    budget: int | None = None,
    max_age: float = EXTRACT_MAX_AGE,
    allow_private: bool = False,
    store: PathLike | None = None,
) -> Extraction:
    """Read the records off pages, as `suchlike extract` does, and add them to the catalogue.

    >>> extract(["saved/", "https://shop.example/17"], pack="book").records[0].fields  # doctest: +SKIP

    `pages` are paths and URLs. `html` is one page as text instead, and `html_url` where it came from;
    then nothing is fetched or stored.
    """
    from suchlike.extraction.answer import extraction_of, from_html
    from suchlike.extraction.spec import ExtractSpec, check_records, checked_pack, urls_and_paths
    from suchlike.runners import create, finish
    from suchlike.store import Store

    urls, paths = urls_and_paths(pages)
    if html is not None:
        require(isinstance(html, str), "html must be text. Decode it first.")
        require(not (urls or paths or queries), "Give either html, or pages and queries.")
        check_records(records)
        return from_html(html, html_url, checked_pack(pack), records)
    sources = make_sources(
        queries=queries,
        engines=engines,
        results=results,
        urls=urls,
        pages=paths,
        follow=follow,
        budget=budget,
        max_age=max_age,
        allow_private=allow_private,
    )
    spec = ExtractSpec(checked_pack(pack), records, sources)
    with Store(store) as opened:
        return extraction_of(opened, finish(opened, create(opened, "extract", spec).id))


def search_catalogue(
    text: str = "",
    *,
    fields: Mapping[str, str] | None = None,
    pack: str | None = None,
    min_price: str | float | Decimal | None = None,
    max_price: str | float | Decimal | None = None,
    currency: str | None = None,
    since: str | None = None,
    until: str | None = None,
    synonyms: PathLike | None = None,
    top: int = 20,
    store: PathLike | None = None,
) -> list[Item]:
    """Find items, the cheapest first, as `suchlike catalogue search` does."""
    from suchlike.catalogue.search import Query, page_of
    from suchlike.extraction.spec import pack_name
    from suchlike.inputs.synonyms import read_synonyms
    from suchlike.store import Store

    require(top > 0, "top must be 1 or more.")
    query = Query(
        text,
        fields or {},
        pack_name(pack),
        min_price,
        max_price,
        currency,
        since,
        until,
        read_synonyms(synonyms),
    )
    with Store(store) as opened:
        return page_of(opened, query, top)


def find_synonyms(
    *,
    titles: PathLike | None = None,
    queries: PathLike | None = None,
    clicks: PathLike | None = None,
    labels: PathLike | None = None,
    pairs: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    model: PathLike | None = None,
    save_model: PathLike | None = None,
    all: bool = False,
    top: int | None = None,
    store: PathLike | None = None,
) -> Synonyms:
    """Find the terms that can replace each other in a shop's search, as `suchlike synonyms` does.

    >>> find_synonyms(titles="titles.txt", clicks="clicks.csv").pairs[0].reason  # doctest: +SKIP

    `columns` maps a role, such as "query", to its column's heading or number.
    """
    from suchlike.store import Store
    from suchlike.synonyms.answer import synonyms_of
    from suchlike.synonyms.finding import Request, find

    require(top is None or top > 0, "top must be 1 or more.")
    request = Request(titles, queries, clicks, labels, pairs, columns or {}, model, save_model)
    with Store(store) as opened:
        return synonyms_of(opened, find(opened, request), everything=all, top=top)

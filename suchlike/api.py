"""The jobs as functions. Each imports what it needs when called, so that importing suchlike is quick."""

from collections.abc import Iterable

from suchlike.results import Expansion
from suchlike.specs import (
    DEFAULT_MAX_AGE,
    DEFAULT_RESULTS,
    DEFAULT_ROUNDS,
    Method,
    PathLike,
    Queries,
    make_sources,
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
    from suchlike.runners import create, finish
    from suchlike.specs import require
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
    spec = ExpandSpec(names, method, sources, checked_exclusions(exclude), rounds)
    with Store(store) as opened:
        return expansion_of(
            opened, finish(opened, create(opened, "expand", spec).id), everything=all, top=top
        )

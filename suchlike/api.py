"""The jobs as functions. Each imports what it needs when called, so that importing suchlike is quick.

`options` are those of the command, as docs/python.md lists them. `store` is a URL like SUCHLIKE_STORE, or a
path. A wrong argument raises `UsageError`, and a job that could not run `SuchlikeError`.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from extractor.messages import _
from suchlike.errors import require
from suchlike.jobs.registry import job_named
from suchlike.results import (
    Addition,
    CorpusInfo,
    Correction,
    DoubtfulMatch,
    Expansion,
    Extraction,
    Imported,
    Item,
    Synonyms,
)

if TYPE_CHECKING:
    from suchlike.jobs.expand.explanation import Explanation
    from suchlike.jobs.extract.explanation import FieldExplanation

PathLike = str | os.PathLike[str]


def expand(
    seeds: str | Iterable[str] = (),
    *,
    all: bool = False,
    top: int | None = None,
    store: PathLike | None = None,
    **options: Any,
) -> Expansion:
    """Find the rest of the seeds' kind, as `suchlike expand` does, and wait for the answer.

    >>> [row.name for row in expand(["Mars", "Venus"], queries="planets").instances]  # doctest: +SKIP
    """
    found: Expansion = _answer("expand", options | {"seeds": seeds}, store, all, top)
    return found


def extract(
    pages: PathLike | Iterable[PathLike] = (),
    *,
    html: str | None = None,
    html_url: str = "",
    store: PathLike | None = None,
    **options: Any,
) -> Extraction:
    """Read the records off pages, as `suchlike extract` does, and add them to the catalogue.

    >>> extract(["saved/", "https://shop.example/17"], pack="book").records[0].fields  # doctest: +SKIP

    `pages` are paths and URLs. `html` is one page as text instead, and `html_url` where it came from;
    then nothing is fetched or stored.
    """
    from suchlike.engine.requests import Caller
    from suchlike.jobs.extract.outcome import from_html
    from suchlike.jobs.extract.request import ExtractRequest

    if html is None:
        found: Extraction = _answer("extract", options | {"pages": pages}, store, False, None)
        return found
    request = ExtractRequest.checked(options | {"pages": pages}, Caller("python"))
    require(isinstance(html, str), "html must be text. Decode it first.")
    require(not request.about(), "Give either html, or pages and queries.")
    return from_html(html, html_url, request)


def find_synonyms(
    *, all: bool = False, top: int | None = None, store: PathLike | None = None, **options: Any
) -> Synonyms:
    """Find the terms that can replace each other in a shop's search, as `suchlike synonyms` does.

    >>> find_synonyms(titles="titles.txt", clicks="clicks.csv").pairs[0].reason  # doctest: +SKIP
    """
    found: Synonyms = _answer("synonyms", options, store, all, top)
    return found


def add_to_corpus(
    name: str, sources: PathLike | Iterable[PathLike] = (), *, store: PathLike | None = None, **options: Any
) -> Addition:
    """Make a corpus or add to it, as `suchlike corpus add` does, and wait for that.

    >>> add_to_corpus("wiki", "wikipedia_en_top_nopic.zim").pages  # doctest: +SKIP
    """
    found: Addition = _answer("corpus", options | {"name": name, "sources": sources}, store, False, None)
    return found


def list_corpora(*, store: PathLike | None = None) -> list[CorpusInfo]:
    """The corpora, with the progress of what is being added to them."""
    from suchlike.jobs.corpus.listing import describe
    from suchlike.store import Store

    with Store(store) as opened:
        return [describe(opened, corpus) for corpus in opened.corpora.all()]


def remove_corpus(name: str, *, store: PathLike | None = None) -> None:
    """Remove a corpus, and free its space."""
    from suchlike.jobs.corpus.listing import remove
    from suchlike.store import Store

    with Store(store) as opened:
        remove(opened, name)


def _answer(name: str, options: Mapping[str, Any], store: PathLike | None, all: bool, top: int | None) -> Any:
    from suchlike.engine.requests import Caller
    from suchlike.store import Store

    require(top is None or top > 0, "top must be 1 or more.")
    job = job_named(name)
    request = job.request.checked(options, Caller("python"))
    with Store(store) as opened:
        run = job.finish(opened, job.start(opened, request))
        (export := job.export(opened, run, everything=all, top=top)).save()
        return export.document()


def mark(
    run: str,
    names: str | Iterable[str],
    right: bool | None,
    *,
    kind: Literal["name", "alias", "list", "site", "sense", "pair"] = "name",
    all: bool = False,
    top: int | None = None,
    store: PathLike | None = None,
) -> Expansion | Synonyms:
    """Set one mark, or with None take it away, and rank again without a crawl, as `suchlike mark` does.

    >>> mark(found.run, "2", True, kind="sense").instances  # doctest: +SKIP

    `names` is a name, an alias (with its row's name if it is right), a list's id, a site, a sense's number
    or members, or the terms of a pair.
    """
    from suchlike.store import Store

    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    require({*map(type, given)} == {str}, "names must be text, or a list of texts.")
    require(right is None or isinstance(right, bool), "right must be True, False or None.")
    require(top is None or top > 0, "top must be 1 or more.")
    with Store(store) as opened:
        job = job_named((marked := opened.runs.get(run)).job)
        require(marked.answer, _("Run {id} has no answer yet.", id=marked.id))
        job.mark(opened, marked, kind, given, right)
        marked = job.finish(opened, job.rank_again(opened, marked))
        found: Any = job.export(opened, marked, everything=all, top=top).document()
    answer: Expansion | Synonyms = found
    return answer


def list_marks(run: str, *, store: PathLike | None = None) -> list[Correction]:
    """A run's marks, as `suchlike runs marks` lists them."""
    from suchlike.jobs.marks import marks_of
    from suchlike.store import Store

    with Store(store) as opened:
        return marks_of(opened, opened.runs.get(run))


def why(
    run: str, name: str, *, record: str | None = None, store: PathLike | None = None
) -> "Explanation | FieldExplanation":
    """What is behind a name, or behind the field `name` of a `record`, as `suchlike why` gives it."""
    from suchlike.jobs.explaining import why_of
    from suchlike.store import Store

    with Store(store) as opened:
        return why_of(opened, opened.runs.get(run), name, record)


def import_catalogue(file: PathLike, *, pack: PathLike, store: PathLike | None = None) -> Imported:
    """Add the offers in a JSONL, CSV or XLSX file, as `suchlike catalogue import` does."""
    from pathlib import Path

    from suchlike.jobs.catalogue.importing import import_file
    from suchlike.store import Store

    with Store(store) as opened:
        return import_file(opened, Path(file), pack)


def correct_catalogue(
    decision: Literal["join", "split", "apart", "remove", "reset"],
    ids: Sequence[str],
    *,
    store: PathLike | None = None,
) -> list[Item]:
    """Do what `suchlike catalogue join` and its like do, and return the items that the offers are now in."""
    from suchlike.jobs.catalogue.deciding import decide
    from suchlike.jobs.catalogue.search import item_by_id
    from suchlike.store import Store

    with Store(store) as opened:
        items = decide(opened, decision, [ids] if isinstance(ids, str) else ids)
        return [item for id_ in items if (item := item_by_id(opened, id_))]


def review_catalogue(*, top: int = 20, store: PathLike | None = None) -> list[DoubtfulMatch]:
    """The pairs of items that may be one, the likeliest first."""
    from suchlike.jobs.catalogue.deciding import doubtful_matches
    from suchlike.store import Store

    require(top > 0, "top must be 1 or more.")
    with Store(store) as opened:
        return doubtful_matches(opened, top)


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
    from suchlike.formats.reading.synonyms import read_rules
    from suchlike.jobs.catalogue.packs import pack_name
    from suchlike.jobs.catalogue.search import Query, page_of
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
        read_rules(synonyms),
    )
    with Store(store) as opened:
        return page_of(opened, query, top)

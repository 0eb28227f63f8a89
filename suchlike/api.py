"""The jobs as functions. Each imports what it needs when called, so that importing suchlike is quick.

The keywords are the command's options. `store` is a URL like SUCHLIKE_STORE, or a path. A wrong argument
raises `UsageError`, and a job that could not run `SuchlikeError`.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from extractor.messages import _
from suchlike.errors import require
from suchlike.formats.reading.iterables import as_lines, as_table, names_in, plain, rows_in
from suchlike.frames import Rows
from suchlike.jobs.registry import job_named
from suchlike.results import (
    Addition,
    Change,
    CorpusInfo,
    Correction,
    DoubtfulMatch,
    Expansion,
    Extraction,
    Imported,
    Item,
    RunLine,
    Synonyms,
)

if TYPE_CHECKING:
    from suchlike.jobs.expand.explanation import Explanation
    from suchlike.jobs.extract.explanation import FieldExplanation

PathLike = str | os.PathLike[str]
Texts = str | Iterable[str]
Paths = PathLike | Iterable[PathLike]
# A file, a DataFrame, or rows.
Table = PathLike | Iterable[Any]

# What a row's values are, where it does not name them.
_SYNONYM_TABLES = {
    "titles": ("title",),
    "queries": ("query", "count"),
    "clicks": ("query", "item", "count"),
    "labels": ("a", "b", "label"),
    "pairs": ("a", "b"),
}


def expand(
    seeds: str | Iterable[Any] = (),
    *,
    kind: str | None = "",
    seeds_file: PathLike | None = None,
    corpus: Texts | None = None,
    corpora: Texts | None = (),
    queries: Texts | Mapping[str, int] | None = (),
    urls: Texts | None = (),
    pages: Paths | None = (),
    exclude: str | Iterable[Any] | None = (),
    synonyms: PathLike | Sequence[Sequence[str]] | None = (),
    min_score: float | None = 0.5,
    min_sites: int | None = 1,
    rounds: int | None = 3,
    method: Literal["default", "paper", "frequency"] | None = "default",
    add_to: str | None = "",
    results: int | None = 150,
    engines: Texts | None = (),
    language: str | None = None,
    follow: int | None = 0,
    budget: int | None = None,
    max_age: float | None = 168.0,
    allow_private: bool | None = False,
    all: bool = False,
    top: int | None = None,
    store: PathLike | None = None,
) -> Expansion:
    """Find the rest of the seeds' kind, as `suchlike expand` does, and wait for the answer.

    >>> [row.name for row in expand(["Mars", "Venus"], queries="planets").instances]  # doctest: +SKIP

    Args:
        seeds: Names of one kind: any iterable, a DataFrame's column, or one text with commas.
        kind: What the names are. It picks the seeds' sense, or finds seeds.
        seeds_file: A TXT, CSV or XLSX file of further seeds.
        corpus: The same as `corpora`.
        corpora: Corpora to look the seeds up in.
        queries: What to search for, or a mapping of each query to its number of results.
        urls: Pages to fetch.
        pages: Saved files, folders, wget mirrors or WARC files.
        exclude: Names to rule out, with their like.
        synonyms: Other names for things: a Solr file, a table of pairs, or lists of names.
        min_score: Accept names that score above this.
        min_sites: Accept names that this many sites vouch for.
        rounds: At most this many rounds of mining.
        method: How to mine and rank.
        add_to: A corpus to add the pages to.
        results: Results to take for each query.
        engines: The search engines to ask.
        language: The language to search in, such as fr. By default the script tells.
        follow: Follow same-site links this many steps.
        budget: Take at most this many URLs.
        max_age: Reuse stored pages and searches up to this many hours old.
        allow_private: Also crawl addresses that are not public.
        all: Also give the best of the names that were not accepted.
        top: Give at most this many rows.
        store: The store's URL, or a SQLite file.
    """
    options = _given(expand, locals())
    require(not {"corpus", "corpora"} <= options.keys(), "Give corpus or corpora, not both.")
    options |= {name: names_in(options[name], name) for name in options.keys() & ("seeds", "exclude")}
    found: Expansion = _answer("expand", options, store, all, top)
    return found


def extract(
    pages: Paths = (),
    *,
    pack: PathLike | dict[str, Any] | None = "",
    example: Table | Mapping[str, Any] | None = None,
    save_pack: PathLike | None = None,
    records: Literal["auto", "one", "many"] | None = "auto",
    from_list: str | int | None = "",
    site: bool | None = False,
    urls: Texts | None = (),
    queries: Texts | Mapping[str, int] | None = (),
    results: int | None = 150,
    engines: Texts | None = (),
    language: str | None = None,
    follow: int | None = 0,
    budget: int | None = None,
    max_age: float | None = 0.0,
    allow_private: bool | None = False,
    html: str | None = None,
    html_url: str = "",
    store: PathLike | None = None,
) -> Extraction:
    """Read the records off pages, as `suchlike extract` does, and add them to the catalogue.

    >>> extract(["saved/", "https://shop.example/17"], pack="book").records[0].fields  # doctest: +SKIP

    Args:
        pages: Files, folders, WARC files and URLs.
        pack: The fields to read: book, product, a TOML file, or any for whatever repeats.
        example: Learn the fields from a file, a DataFrame or dicts, with a `page` and what it shows.
        save_pack: A TOML file for what the example teaches.
        records: How many records a page has.
        from_list: With the pack any, the number or heading of the list to read.
        site: Read each whole shop, or with `queries` what its own search finds.
        urls: Pages to fetch.
        queries: What to search for, or a mapping of each query to its number of results.
        results: Results to take for each query.
        engines: The search engines to ask.
        language: The language to search in, such as fr. By default the script tells.
        follow: Follow same-site links this many steps.
        budget: Take at most this many URLs.
        max_age: Reuse stored pages and searches up to this many hours old.
        allow_private: Also crawl addresses that are not public.
        html: One page as text, in place of all other pages. Nothing is then fetched or stored.
        html_url: Where that page came from.
        store: The store's URL, or a SQLite file.
    """
    options = _given(extract, locals(), "html", "html_url")
    from suchlike.engine.requests import Caller
    from suchlike.jobs.extract.outcome import from_html
    from suchlike.jobs.extract.request import ExtractRequest

    if not isinstance(example, str | os.PathLike | Mapping | None):
        options["example"] = list(rows_in(example, "example", ()))
    if html is None:
        found: Extraction = _answer("extract", options, store, False, None)
        return found
    request = ExtractRequest.checked(options, Caller("python"))
    require(isinstance(html, str), "html must be text. Decode it first.")
    require(not request.about(), "Give either html, or pages and queries.")
    return from_html(html, html_url, request)


def find_synonyms(
    *,
    titles: Table | None = None,
    queries: Table | None = None,
    clicks: Table | None = None,
    labels: Table | None = None,
    pairs: Table | None = None,
    columns: Mapping[str, str | int] | Texts | None = (),
    model: PathLike | None = None,
    save_model: PathLike | None = None,
    relations: Texts | None = (),
    min_score: float | None = 0.5,
    inflections: bool | None = False,
    all: bool = False,
    top: int | None = None,
    store: PathLike | None = None,
) -> Synonyms:
    """Find the terms that can replace each other in a shop's search, as `suchlike synonyms` does.

    >>> find_synonyms(titles="titles.txt", clicks="clicks.csv").pairs[0].reason  # doctest: +SKIP

    Each table is a file, a DataFrame, or an iterable of dicts or tuples.

    Args:
        titles: Product titles.
        queries: Queries, each alone or with its count.
        clicks: Rows of query, item and perhaps count. With headings, they may have a title too.
        labels: Rows of a, b and label (1 or 0) to learn from.
        pairs: Judge just these rows of a and b.
        columns: The heading or number of each role's column, as in {"query": "kw"}.
        model: Use this saved model instead of training one.
        save_model: A JSON file for the model.
        relations: Accept only these: equivalent, correction or narrower.
        min_score: Accept pairs that score above this.
        inflections: Also accept what a stemmer joins, such as plurals.
        all: Also give the pairs that were not accepted.
        top: Give at most this many rows.
        store: The store's URL, or a SQLite file.
    """
    options = _given(find_synonyms, locals())
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        for name in options.keys() & _SYNONYM_TABLES:
            options[name] = as_table(options[name], Path(folder, f"{name}.csv"), _SYNONYM_TABLES[name])
        found: Synonyms = _answer("synonyms", options, store, all, top)
    return found


def add_to_corpus(
    name: str,
    sources: Paths = (),
    *,
    runs: Texts | None = (),
    urls: Texts | None = (),
    follow: int | None = 0,
    budget: int | None = None,
    max_age: float | None = 0.0,
    allow_private: bool | None = False,
    store: PathLike | None = None,
) -> Addition:
    """Make a corpus or add to it, as `suchlike corpus add` does, and wait for that.

    >>> add_to_corpus("wiki", "wikipedia_en_top_nopic.zim").pages  # doctest: +SKIP

    Args:
        name: The corpus, which is made if it is new.
        sources: Folders, WARC, warc.paths.gz or ZIM files, by path or URL, or sites' URLs.
        runs: Runs whose pages to add.
        urls: Pages to fetch.
        follow: Follow same-site links this many steps.
        budget: Take at most this many pages.
        max_age: Reuse stored pages up to this many hours old.
        allow_private: Also read from addresses that are not public.
        store: The store's URL, or a SQLite file.
    """
    found: Addition = _answer("corpus", _given(add_to_corpus, locals()), store, False, None)
    return found


def load_run(
    run: str = "last", *, all: bool = False, top: int | None = None, store: PathLike | None = None
) -> Expansion | Extraction | Synonyms | Addition:
    """An earlier run's answer as its marks leave it, as `suchlike runs show` gives it.

    `run` is its id, or `last`. With `all`, the rows that were not accepted are given too, and at most `top`.
    """
    from suchlike.store import Store

    with Store(store) as opened:
        found = opened.runs.get(run)
        answer: Any = job_named(found.job).export(opened, found, everything=all, top=_top(top)).document()
    loaded: Expansion | Extraction | Synonyms | Addition = answer
    return loaded


def list_runs(*, top: int = 50, store: PathLike | None = None) -> Rows[RunLine]:
    """The `top` newest runs, as `suchlike runs list` gives them."""
    from suchlike.engine.reports import describe
    from suchlike.store import Store

    with Store(store) as opened:
        return Rows(describe(opened, run) for run in opened.runs.newest(limit=_top(top)))


def compare_runs(old: str, new: str | None = None, *, store: PathLike | None = None) -> Change:
    """What joined, left and changed from the run `old` to the run `new`, as `suchlike runs diff` gives it.

    Alone, `old` is a concept or one of its runs, and is compared with the answer before.
    """
    from suchlike.jobs.concepts.history import change_of
    from suchlike.store import Store

    with Store(store) as opened:
        return change_of(opened, old, new)


def list_corpora(*, store: PathLike | None = None) -> Rows[CorpusInfo]:
    """The corpora, with the progress of what is being added to them."""
    from suchlike.jobs.corpus.listing import describe
    from suchlike.store import Store

    with Store(store) as opened:
        return Rows(describe(opened, corpus) for corpus in opened.corpora.all())


def remove_corpus(name: str, *, store: PathLike | None = None) -> None:
    """Remove a corpus, and free its space."""
    from suchlike.jobs.corpus.listing import remove
    from suchlike.store import Store

    with Store(store) as opened:
        remove(opened, name)


def _given(function: Callable[..., object], values: Mapping[str, Any], *others: str) -> dict[str, Any]:
    """The arguments that are the request's, and that differ from the function's defaults."""
    defaults = function.__kwdefaults__ or {}
    return {
        name: value
        for name, value in zip(values, map(plain, values.values()), strict=True)
        if name not in ("all", "top", "store", *others)
        and value is not None
        and not (type(value) is type(defaults.get(name)) and value == defaults[name])
    }


def _top(top: int | None) -> Any:
    top = plain(top)
    require(top is None or (isinstance(top, int) and top > 0), "top must be 1 or more.")
    return top


def _answer(name: str, options: Mapping[str, Any], store: PathLike | None, all: bool, top: int | None) -> Any:
    from suchlike.engine.requests import Caller
    from suchlike.store import Store

    job, top = job_named(name), _top(top)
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
    or members, or the terms of a pair, as `kind` says. `right` is True, False or None. The new answer has
    `all` rows or only the accepted ones, and at most `top`.
    """
    from suchlike.store import Store

    given = list(map(plain, names)) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    right = plain(right)
    require({*map(type, given)} == {str}, "names must be text, or a list of texts.")
    require(right is None or isinstance(right, bool), "right must be True, False or None.")
    top = _top(top)
    with Store(store) as opened:
        job = job_named((marked := opened.runs.get(run)).job)
        require(marked.answer, _("Run {id} has no answer yet.", id=marked.id))
        job.mark(opened, marked, kind, given, right)
        marked = job.finish(opened, job.rank_again(opened, marked))
        found: Any = job.export(opened, marked, everything=all, top=top).document()
    answer: Expansion | Synonyms = found
    return answer


def list_marks(run: str, *, store: PathLike | None = None) -> Rows[Correction]:
    """A run's marks, as `suchlike runs marks` lists them."""
    from suchlike.jobs.marks import marks_of
    from suchlike.store import Store

    with Store(store) as opened:
        return Rows(marks_of(opened, opened.runs.get(run)))


def why(
    run: str, name: str, *, record: str | None = None, store: PathLike | None = None
) -> "Explanation | FieldExplanation":
    """What is behind a name, or behind the field `name` of a `record`, as `suchlike why` gives it."""
    from suchlike.jobs.explaining import why_of
    from suchlike.store import Store

    with Store(store) as opened:
        return why_of(opened, opened.runs.get(run), name, record)


def import_catalogue(
    file: Table, *, pack: PathLike, shop: str = "", currency: str = "", store: PathLike | None = None
) -> Imported:
    """Add a list of offers, a shop's export or a Google Merchant feed, as `suchlike catalogue import` does.

    Args:
        file: A CSV, TSV, XLSX, JSONL or XML file, a DataFrame, or an iterable of dicts.
        pack: book, product or a TOML file.
        shop: The shop's URL, for an export without addresses.
        currency: A code such as EUR, for prices that name none.
        store: The store's URL, or a SQLite file.
    """
    from tempfile import TemporaryDirectory

    from suchlike.jobs.catalogue.importing import import_file
    from suchlike.store import Store

    with TemporaryDirectory() as folder, Store(store) as opened:
        return import_file(opened, as_lines(file, Path(folder, "offers.jsonl")), pack, shop, currency)


def correct_catalogue(
    decision: Literal["join", "split", "apart", "remove", "restore", "reset"],
    ids: Texts,
    *,
    store: PathLike | None = None,
) -> Rows[Item]:
    """Do what `suchlike catalogue join` and its like do, and return the items that the offers are now in.

    `ids` are those of items or offers, or offers' addresses.
    """
    from suchlike.jobs.catalogue.deciding import decide
    from suchlike.jobs.catalogue.search import item_by_id
    from suchlike.store import Store

    with Store(store) as opened:
        items = decide(opened, decision, [ids] if isinstance(ids, str) else list(ids))
        return Rows(item for id_ in items if (item := item_by_id(opened, id_)))


def review_catalogue(*, top: int = 20, store: PathLike | None = None) -> Rows[DoubtfulMatch]:
    """The `top` pairs of items that may be one, the likeliest first."""
    from suchlike.jobs.catalogue.deciding import doubtful_matches
    from suchlike.store import Store

    with Store(store) as opened:
        return Rows(doubtful_matches(opened, _top(top)))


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
) -> Rows[Item]:
    """Find items, the cheapest first, as `suchlike catalogue search` does.

    Args:
        text: Words that an item must have.
        fields: Words that it must have in a field, as in {"author": "Austen"}.
        pack: Only items of this pack.
        min_price: The least price.
        max_price: The greatest price.
        currency: Only offers in this currency.
        since: The earliest date, such as that of publication.
        until: The latest date.
        synonyms: A Solr file, by which words also find their synonyms.
        top: Give at most this many items.
        store: The store's URL, or a SQLite file.
    """
    from suchlike.formats.reading.synonyms import read_rules
    from suchlike.jobs.catalogue.packs import pack_name
    from suchlike.jobs.catalogue.search import Query, page_of
    from suchlike.store import Store

    query = Query(
        text,
        fields or {},
        pack_name(pack),
        plain(min_price),
        plain(max_price),
        currency,
        since,
        until,
        read_rules(synonyms),
    )
    with Store(store) as opened:
        return Rows(page_of(opened, query, _top(top)))

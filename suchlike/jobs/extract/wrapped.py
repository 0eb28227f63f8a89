"""An extraction by a learnt pack. Its values are plain text, so its records stay out of the catalogue.

If the example's pages are URLs, the first round only keeps those, and the second reads all pages.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

from crawler.urls import normalised
from extractor.messages import _, joined, to_stored
from extractor.records.example.locations import LocationIndex
from extractor.records.example.voting import is_alike, records
from extractor.records.example.wrapper import Wrapper, is_learnt
from suchlike.engine.collect.links import MAX_URL_LENGTH
from suchlike.engine.document import Document
from suchlike.engine.jobs import Answer, Found, JobState, Round
from suchlike.engine.reports import has_unread_pages, why_no_pages
from suchlike.errors import SuchlikeError
from suchlike.jobs.extract.examples import learnt
from suchlike.jobs.extract.reading import refuse_if_blocked, site_of
from suchlike.jobs.extract.records import MAX_RAW
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.results import Evidence, Record, iso_time
from suchlike.store import Store
from suchlike.store.frontier import entry_id
from suchlike.store.runs import Run
from suchlike.store.serialisation import digest

# Something is lost if under this share of the expected pages have it. Fewer expected pages prove nothing.
LOST, MIN_EXPECTED = 0.5, 3
# An example's field must be on more than this share of the other pages.
CARRIED = 0.1


@dataclass(frozen=True)
class WrappedPage:
    source: str
    seen: float
    alike: bool
    records: list[Record]


@dataclass(frozen=True)
class WrappedOutcome:
    """`pack` has the shares of this run's pages.

    It is `partial` if some of them were not read. The `warnings` are stored messages.
    """

    pack: dict[str, Any]
    warnings: list[Any]
    partial: bool


class Learnt(JobState):
    """What an example of URLs has taught, once its pages are fetched."""

    pack: dict[str, Any] | None = None


def is_wrapped(run: Run) -> bool:
    return bool(run.spec.get("example")) or is_learnt(run.spec.get("pack"))


def reader(run: Run) -> Callable[[Document], Found | None]:
    request = ExtractRequest.of(run)
    pack = request.pack or Learnt.of(run).pack
    wrapper = Wrapper.model_validate(pack) if pack else None
    wanted = {row["page"] for row in request.example or ()}

    def read_one(document: Document) -> Found | None:
        if not wrapper:
            return Found(document.asked, document.markup) if document.asked in wanted else None
        if not (page := read_page(wrapper, document)).alike:
            refuse_if_blocked(document)
        key = digest(document.asked, repr(document.seen), document.markup)
        return Found(key, page) if page.records or page.alike else None

    return read_one


def read_page(wrapper: Wrapper, document: Document) -> WrappedPage:
    index, found, source = LocationIndex(document.parsed), [], document.source
    for root, read in records(wrapper, index):
        url = source if "://" in source and not root else None
        if root and 0 < len(link := index.link(root)) <= MAX_URL_LENGTH:
            with suppress(ValueError):
                url = urljoin(source, link) if "://" in source else link
        found.append(
            Record(
                source,
                site_of(document),
                url,
                index.stream.inner_text(index.stream.fragments_in(root))[:MAX_RAW] if root else None,
                {name: read[name].value if name in read else None for name in wrapper.fields},
                {
                    n: Evidence(r.location.text[:MAX_RAW], "example", round(r.confidence, 2))
                    for n, r in read.items()
                },
                iso_time(document.seen) if document.seen else None,
            )
        )
    return WrappedPage(source, document.seen, is_alike(wrapper, index), found)


def step(store: Store, run: Run) -> Round | Answer:
    request = ExtractRequest.of(run)
    if request.example and not Learnt.of(run).pack:
        mined = (entry.id for entry in store.frontier.scan(run.id, state="mined"))
        return Round(Learnt(pack=_learnt_from_urls(store, run, request).values()), mine_again=mined)
    store.findings.drop_before(run.id, run.round)
    wrapper = Wrapper.model_validate(request.pack or Learnt.of(run).pack)
    heads, found, alike = [], Counter[str](), 0
    for id_, page in store.findings.each(store.findings.ids(run.id)):
        heads.append((page["source"], page["seen"], id_))
        found.update({name for record in page["records"] for name in record["evidence"]})
        alike += page["alike"]
    newest = {normalised(source): id_ for source, _, id_ in sorted(heads)}
    rows = ((True, record) for _, page in store.findings.each(newest.values()) for record in page["records"])
    pages = max(1, len(heads), store.frontier.count(run.id, state="mined"))
    pack: dict[str, Any] = wrapper.values() | {"alike": round(alike / pages, 3)}
    for name, field in pack["fields"].items():
        field["found"] = round(found[name] / pages, 3)
    warnings = list(map(to_stored, changes(wrapper, pages, alike, found)))
    return Answer(rows, WrappedOutcome(pack, warnings, has_unread_pages(store, run)))


def changes(wrapper: Wrapper, pages: int, alike: int, found: Mapping[str, int]) -> Iterator[str]:
    """Signs that the site's template has changed since the pack was learnt, or that it was learnt badly."""
    signs = [
        _("{name} was found on {count} of {pages} pages", name=name, count=found.get(name, 0), pages=pages)
        for name, field in wrapper.fields.items()
        if _is_lost(found.get(name, 0), pages, field.found)
    ]
    if _is_lost(alike, pages, wrapper.alike):
        signs.append(_("{count} of {pages} pages are unlike the example's", count=pages - alike, pages=pages))
    if signs:
        yield _(
            "The site's template may have changed: {signs}. Learn it again with --example.",
            signs=joined(signs, "{first}; {second}"),
        )
    for name, field in wrapper.fields.items():
        count, typed = found.get(name, 0), len(field.witnesses)
        if field.found is None and count and pages - typed > 1 and count - typed <= CARRIED * (pages - typed):
            yield _(
                "{name} could not be carried over from the example: it is on {count} of {pages} pages. "
                "Add a row for another page.",
                name=name,
                count=count,
                pages=pages,
            )


def save(wrapper: Wrapper, path: str) -> None:
    try:
        Path(path).write_text(wrapper.toml(), "utf-8", "replace")
    except OSError as error:
        raise SuchlikeError(f"Cannot write {path}: {error.strerror}.") from None


def _is_lost(count: int, pages: int, share: float | None) -> bool:
    if share is None:
        return not count
    return count <= LOST * share * pages and (share == 1 or share * pages >= MIN_EXPECTED)


def _learnt_from_urls(store: Store, run: Run, request: ExtractRequest) -> Wrapper:
    rows = request.example or []
    ids = {entry_id(run.id, row["page"]): row["page"] for row in rows}
    markups = {ids[id_]: markup for id_, markup in store.findings.each(ids)}
    for id_, url in ids.items():
        if url not in markups:
            cause = next((entry.cause for entry in store.frontier.get([id_])), None)
            problem = _("The example's page {url} could not be read ({cause}).", url=url, cause=_(str(cause)))
            raise SuchlikeError(joined([problem, why_no_pages(store, run)]))
    return learnt(rows, markups, request.records)

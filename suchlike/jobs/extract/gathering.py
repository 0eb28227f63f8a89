"""How an extraction's findings become its records, and reach the catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crawler.urls import host, without_tracking
from extractor.records.candidates import Draft
from extractor.records.pack import Pack
from ranker.records.templates import Templates
from suchlike.engine.collect.targets import add_urls
from suchlike.engine.jobs import Answer
from suchlike.engine.reports import retried
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.catalogue.offers import dropped_from_lists
from suchlike.jobs.extract.reading import PageRecords, compiled_pack
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.sightings import address_of, sightings_of
from suchlike.results import Evidence, Record, iso_time
from suchlike.store import Store
from suchlike.store.catalogue import Visit
from suchlike.store.database import OneOf
from suchlike.store.runs import Run

MAX_RAW = 500
# The outcome is one document in the store.
MAX_INCONCLUSIVE = 20_000


@dataclass(frozen=True)
class ExtractOutcome:
    """Pages and hosts that were read, but from which a record's absence says nothing."""

    inconclusive: list[str] = field(default_factory=list)


def gather(store: Store, run: Run) -> Answer | None:
    """Every version of a page goes into the catalogue's history, and only the newest into the answer."""
    request = ExtractRequest.of(run)
    pack = compiled_pack(request.pack).pack
    templates, order, is_list = Templates(pack), [], {}
    for id_, found in store.findings.with_ids(run.id):
        order.append((found["source"], found["seen"], id_))
        templates.learn(found["site"], draft := Draft.from_json(found["drafts"][0]))
        is_list[found["source"]] = draft.text is not None
    order.sort()
    inconclusive = _inconclusive(store, run, is_list)
    visits, last_seen = [], defaultdict[str, float](float)
    for entry in store.frontier.scan(run.id):
        if entry.was_seen and entry.seen and not (entry.final and {entry.final, entry.site} & inconclusive):
            times = (entry.seen, 0.0) if entry.final else (0.0, entry.seen)
            address = without_tracking(entry.final or entry.source)
            last_seen[address] = max(last_seen[address], entry.seen)
            visits += [Visit(address_of(pack, url), *times) for url in {entry.source, address}]

    def pages(ids: Iterable[str]) -> Iterator[tuple[PageRecords, list[Record]]]:
        for found in store.findings.each(ids):
            page = PageRecords(**found | {"drafts": list(map(Draft.from_json, found["drafts"]))})
            yield page, records_of(pack, templates, page)

    every = pages(id_ for _, _, id_ in order)
    merge(
        store,
        pack,
        (s for page, found in every for s in sightings_of(pack, found, page.asked, page.seen)),
        visits,
    )
    dropped = list(dropped_from_lists(store.catalogue, visits)) if request.follow else []
    if unasked := store.frontier.unknown(run.id, dropped):
        add_urls(store, run.id, unasked, depth=request.follow)
        return None
    versions = ((without_tracking(source), seen, id_) for source, seen, id_ in order)
    newest = {address: id_ for address, seen, id_ in versions if seen >= last_seen[address]}
    rows = ((True, record) for _, records in pages(newest.values()) for record in records)
    return Answer(rows, ExtractOutcome(sorted(inconclusive)[:MAX_INCONCLUSIVE]))


def _inconclusive(store: Store, run: Run, is_list: dict[str, bool]) -> set[str]:
    """Lists on a host with unread pages, since a line may have moved to one of those. And hosts whose pages
    all gave nothing, as behind a notice of maintenance.
    """
    failing = store.frontier.tally(run.id, "site", **retried(store, run.id)).keys()
    giving = set(map(host, is_list))
    read = store.frontier.tally(run.id, "site", state="mined", origin=OneOf(["fetched", "reused"]))
    blank = {site for site, count in read.items() if count > 1 and site not in giving}
    return blank | {source for source, listed in is_list.items() if listed and host(source) in failing}


def records_of(pack: Pack, templates: Templates, page: PageRecords) -> list[Record]:
    records, seen = [], iso_time(page.seen) if page.seen else None
    for draft in page.drafts:
        chosen = templates.settled(page.site, draft)
        fields = {name: chosen[name].value if name in chosen else None for name in pack.fields}
        evidence = {
            name: Evidence(" ".join(one.raw[:MAX_RAW].split()), one.stage, round(one.confidence, 2))
            for name in pack.fields
            if (one := chosen.get(name))
        }
        records.append(Record(page.source, page.site, draft.url, draft.text, fields, evidence, seen))
    return records

"""How an extraction's findings become its records, and reach the catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from extractor.records.candidates import Draft
from extractor.records.pack import Pack
from ranker.records.templates import Templates
from suchlike.engine.jobs import Answer
from suchlike.jobs.catalogue.merging import merge
from suchlike.jobs.extract.reading import PageRecords, compiled_pack
from suchlike.jobs.extract.request import ExtractRequest
from suchlike.jobs.extract.sightings import address_of, sightings_of
from suchlike.results import Evidence, Record, iso_time
from suchlike.store import Store
from suchlike.store.catalogue import Visit
from suchlike.store.runs import Run

MAX_RAW = 500


def gather(store: Store, run: Run) -> Answer:
    """Every version of a page goes into the catalogue's history, and only the newest into the answer."""
    pack = compiled_pack(ExtractRequest.of(run).pack).pack
    templates, order = Templates(pack), []
    for id_, found in store.findings.with_ids(run.id):
        order.append((found["source"], found["seen"], id_))
        templates.learn(found["site"], Draft.from_json(found["drafts"][0]))
    order.sort()
    visits, last_seen = [], defaultdict[str, float](float)
    for item in store.frontier.scan(run.id):
        if item.was_seen and item.seen:
            times = (item.seen, 0.0) if item.final else (0.0, item.seen)
            last_seen[item.final or item.source] = max(last_seen[item.final or item.source], item.seen)
            visits += [
                Visit(address_of(pack, url), *times) for url in {item.source, item.final or item.source}
            ]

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
    newest = {source: id_ for source, seen, id_ in order if seen >= last_seen[source]}
    return Answer(((True, record) for _, records in pages(newest.values()) for record in records))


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

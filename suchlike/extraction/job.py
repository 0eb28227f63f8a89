"""How the pipeline reads pages and gathers their records for an extraction."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from extractor.records.candidates import Draft
from extractor.records.pack import Pack, pack_of
from extractor.records.reading import read
from extractor.records.survey import Kit
from ranker.records import Templates
from suchlike.catalogue.merging import merge
from suchlike.collect.targets import MAX_URL_LENGTH
from suchlike.extraction.sightings import address_of, sightings_of
from suchlike.extraction.spec import ExtractSpec
from suchlike.pipeline.jobs import Answer, Document
from suchlike.results import Evidence, Record, iso_time
from suchlike.specs import Records
from suchlike.store import Store
from suchlike.store.catalogue import Visit
from suchlike.store.packing import digest, to_json
from suchlike.store.runs import Run

MAX_RAW = 500


@dataclass(frozen=True)
class PageRecords:
    source: str
    site: str
    drafts: list[Draft]
    asked: str
    seen: float


def reader(run: Run) -> Callable[[Document], PageRecords | None]:
    spec = ExtractSpec.of(run.spec)
    kit = kit_of(spec.pack)
    return lambda document: read_page(kit, document, spec.records)


def kit_of(pack: str | dict[str, Any]) -> Kit:
    return _kit(to_json(pack))


@lru_cache(8)
def _kit(pack: str) -> Kit:
    return Kit(pack_of(json.loads(pack)))


def read_page(kit: Kit, document: Document, records: Records) -> PageRecords | None:
    if not (drafts := read(kit, document.markup, document.source, records)):
        return None
    drafts = [replace(one, url=None) if len(one.url or "") > MAX_URL_LENGTH else one for one in drafts]
    own = drafts[0].url if drafts[0].text is None else None
    site = (
        _host(document.source) or document.site or _host(own or "") or PurePath(document.source).parent.name
    )
    return PageRecords(document.source, site.removeprefix("www."), drafts, document.asked, document.seen)


def findings_key(document: Document) -> str:
    """Each fetch is a sighting of its own, even of a page that another address also leads to."""
    return digest(document.asked, repr(document.seen), document.markup)


def gather(store: Store, run: Run) -> Answer:
    """Every version of a page goes into the catalogue's history, and only the newest into the answer."""
    pack = kit_of(ExtractSpec.of(run.spec).pack).pack
    templates, order = Templates(pack), []
    for id_, found in store.findings.with_ids(run.id):
        order.append((found["source"], found["seen"], id_))
        templates.learn(found["site"], Draft.from_json(found["drafts"][0]))
    order.sort()
    visits, last_seen = [], defaultdict[str, float](float)
    for item in store.items.scan(run.id):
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
    return Answer(((True, record) for _, records in pages(newest.values()) for record in records), {})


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


def _host(url: str) -> str:
    """With its port, if it names one."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""

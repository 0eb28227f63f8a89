"""How the pipeline reads pages and gathers their records for an extraction."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath
from typing import Any
from urllib.parse import urlsplit

from extractor.records.candidates import Draft
from extractor.records.pack import Pack, pack_of
from extractor.records.reading import read
from extractor.records.survey import Kit
from ranker.matching import Sighting
from ranker.records import Templates
from suchlike.catalogue.merging import merge
from suchlike.extraction.places import places_of
from suchlike.extraction.spec import ExtractSpec
from suchlike.pipeline.jobs import Document
from suchlike.results import Evidence, Record
from suchlike.specs import Records
from suchlike.store import Store
from suchlike.store.packing import digest, to_json
from suchlike.store.runs import Run

MAX_RAW = 500


@dataclass(frozen=True)
class PageRecords:
    source: str
    site: str
    drafts: list[Draft]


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
    own = drafts[0].url if drafts[0].text is None else None
    site = (
        _host(document.source) or document.site or _host(own or "") or PurePath(document.source).parent.name
    )
    return PageRecords(document.source, site.removeprefix("www."), drafts)


def gather(store: Store, run: Run) -> bool:
    pack = kit_of(ExtractSpec.of(run.spec).pack).pack
    templates, order = Templates(pack), []
    for id_, found in store.findings.with_ids(run.id):
        order.append((found["source"], id_))
        templates.learn(found["site"], Draft.from_json(found["drafts"][0]))
    ids = [id_ for _, id_ in sorted(order)]

    def pages() -> Iterator[list[Record]]:
        for found in store.findings.each(ids):
            drafts = list(map(Draft.from_json, found["drafts"]))
            yield records_of(pack, templates, PageRecords(found["source"], found["site"], drafts))

    store.rows.replace(run.id, ((True, record) for page in pages() for record in page))
    merge(store, pack, (one for page in pages() for one in _sightings(pack, page, run.created)))
    return True


def records_of(pack: Pack, templates: Templates, page: PageRecords) -> list[Record]:
    records = []
    for draft in page.drafts:
        chosen = templates.settled(page.site, draft)
        fields = {name: chosen[name].value if name in chosen else None for name in pack.fields}
        evidence = {
            name: Evidence(" ".join(one.raw[:MAX_RAW].split()), one.stage, round(one.confidence, 2))
            for name in pack.fields
            if (one := chosen.get(name))
        }
        records.append(Record(page.source, page.site, draft.url, draft.text, fields, evidence))
    return records


def _sightings(pack: Pack, page: list[Record], seen: float) -> Iterator[Sighting]:
    for record, place in zip(page, places_of(page, pack.title), strict=True):
        fields = {name: value for name, value in record.fields.items() if value}
        confidence = {name: record.evidence[name].confidence for name in fields}
        yield Sighting(
            digest(pack.name, place),
            record.site,
            record.source,
            record.url,
            record.text is not None,
            seen,
            fields,
            confidence,
        )


def _host(url: str) -> str:
    """With its port, if it names one."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower()
    except ValueError:
        return ""

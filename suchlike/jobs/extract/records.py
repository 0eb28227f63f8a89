"""Drafts to records, in the light of a sample of their site's pages."""

from collections.abc import Iterable, Iterator

from extractor.records.candidates import Draft
from extractor.records.pack import OpenPack, Pack
from ranker.records.templates import Templates
from suchlike.jobs.extract.reading import PageRecords
from suchlike.results import Evidence, Record, iso_time
from suchlike.store import Store

MAX_RAW = 500


def stored_pages(store: Store, ids: Iterable[str]) -> Iterator[tuple[str, PageRecords]]:
    for id_, found in store.findings.each(ids):
        yield id_, PageRecords(**found | {"drafts": list(map(Draft.from_json, found["drafts"]))})


def learnt(store: Store, pack: Pack, sample: Iterable[str]) -> Templates:
    templates = Templates(pack)
    for _, page in stored_pages(store, sample):
        templates.learn(page.site, page.drafts[0])
    return templates


def records_of(pack: Pack, templates: Templates, page: PageRecords) -> list[Record]:
    records, seen = [], iso_time(page.seen) if page.seen else None
    for draft in page.drafts:
        if isinstance(pack, OpenPack):
            names, chosen = list(draft.slots), {name: own[0] for name, own in draft.slots.items() if own}
        else:
            names, chosen = list(pack.fields), templates.chosen(page.site, draft)
        fields = {name: chosen[name].value if name in chosen else None for name in names}
        evidence = {
            name: Evidence(" ".join(one.raw[:MAX_RAW].split()), one.stage, round(one.confidence, 2))
            for name in names
            if (one := chosen.get(name))
        }
        records.append(Record(page.source, page.site, draft.url, draft.text, fields, evidence, seen))
    return records

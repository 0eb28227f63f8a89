"""An extraction in the shapes that the formats need."""

import time
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace

from crawler.urls import normalised
from extractor.records.example.wrapper import Wrapper
from extractor.records.pack import ANY, pack_of
from extractor.records.values.kinds import KINDS
from ranker.records.sightings import Sighting
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.catalogue.offers import offers_at
from suchlike.jobs.entities import Entity
from suchlike.jobs.extract.choices import told
from suchlike.jobs.extract.entities import entities_in, is_catalogued
from suchlike.jobs.extract.outcome import coverage_of, extraction_of, lists_of, records_in
from suchlike.jobs.extract.shop.coverage import DOUBTS, said
from suchlike.jobs.extract.wrapped import is_wrapped, save
from suchlike.jobs.job import RunExport
from suchlike.results import Extraction, Record
from suchlike.store.database import OneOf, batched
from suchlike.store.frontier import MISSING
from suchlike.store.runs import Run

_OWN_COLUMNS = ("site", "url", "source", "seen")


class ExtractExport(RunExport):
    def document(self) -> Extraction:
        return extraction_of(self.store, self.run, self.top)

    def lines(self) -> Iterator[Record]:
        return records_in(self.store, self.run, self.top)

    def sheet(self) -> Sheet:
        return sheet_of(self.run, self.lines)

    def table(self) -> Sheet:
        return sheet_of(self.run, self.lines, ("site",))

    def entities(self) -> Iterator[Entity]:
        """A list may still show what is gone."""
        entities = list(entities_in(self.store, self.run))
        return (one for one, gone in zip(entities, self._gone(entities), strict=True) if not gone)

    def identified(self, entities: list[Entity]) -> list[Entity]:
        ids = [offer.id if offer else None for offer in self._offers(entities)]
        return [replace(one, offer=id_) if id_ else one for one, id_ in zip(entities, ids, strict=True)]

    def lacks(self, entities: list[Entity], seen: Set[str]) -> list[bool]:
        """The catalogue knows which offers are gone. Any other row has left a page that is missing, or that
        still gives rows while no page went unread.
        """
        if is_catalogued(self.run):
            return self._gone(entities)
        rows = () if self.is_partial() else self.store.rows.scan(self.run, only_accepted=True)
        missing = self.store.frontier.scan(self.run.id, cause=OneOf(MISSING))
        proofs = {
            normalised(url) for url in (*(row["source"] for row in rows), *(one.source for one in missing))
        }
        proofs &= seen
        return [normalised(one.row["source"]) in proofs for one in entities]

    def is_partial(self) -> bool:
        return bool(self.run.outcome.get("partial"))

    def _gone(self, entities: list[Entity]) -> list[bool]:
        ended = self.run.finished or time.time()
        return [offer is not None and offer.was_gone(ended) for offer in self._offers(entities)]

    def _offers(self, entities: list[Entity]) -> Iterator[Sighting | None]:
        for some in batched(entities):
            found = offers_at(self.store.catalogue, filter(None, (one.offer for one in some)))
            yield from (found.get(one.offer or "") for one in some)

    def save(self) -> None:
        if path := self.run.spec.get("save_pack"):
            save(Wrapper.model_validate(self.run.outcome["pack"]), path)

    def summary(self) -> Iterator[str]:
        count = self.store.rows.count(self.run, only_accepted=True)
        yield from map(said, coverage_of(self.run))
        if (waiting := self.run.outcome.get("unconfirmed")) and not self.run.spec.get("site"):
            yield DOUBTS["unconfirmed"].format(detail=waiting) + "."
        if is_wrapped(self.run):
            each = "entry of the lists" if self.run.outcome["pack"].get("record") else "page"
            yield f"Run {self.run.id}: {count} records, one for each {each} like the example"
            yield from self.run.warnings
        elif self.run.spec["pack"] == ANY:
            yield from told(lists_of(self.run))
            choice = self.run.spec.get("from_list")
            nothing = f"no records. No page has a list{f' {choice!r}' if choice else ' outside its menus'}."
            yield f"Run {self.run.id}: " + (f"{count} records" if count else nothing)
        elif count:
            yield f"Run {self.run.id}: {count} records, now in the catalogue (`suchlike catalogue search`)"
        elif self.run.spec.get("site"):
            yield f"Run {self.run.id}: no records"
        else:
            yield (
                f"Run {self.run.id}: no records. No page shows the pack's fields as text. "
                "Check --pack, or try --records many for lists and --follow 1 for the pages behind them."
            )


def sheet_of(run: Run, records: Callable[[], Iterable[Record]], own: tuple[str, ...] = _OWN_COLUMNS) -> Sheet:
    """With the pack `any`, the records are read twice: first for the names of their fields."""
    if is_wrapped(run):
        fields = dict.fromkeys(run.outcome["pack"]["fields"], "text")
    else:
        fields = {name: field.kind for name, field in pack_of(run.spec["pack"]).fields.items()}
    if run.spec["pack"] == ANY:
        fields = {name: "text" for one in records() for name in one.fields if name not in fields} | fields
    rows = (
        [
            *(KINDS[kind].render(record.fields.get(name)) for name, kind in fields.items()),
            *(getattr(record, name) for name in own),
        ]
        for record in records()
    )
    return Sheet([*(f"{name} (field)" if name in own else name for name in fields), *own], rows)

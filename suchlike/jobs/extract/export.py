"""An extraction in the shapes that the formats need."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import cached_property

from crawler.urls import host, without_tracking
from extractor.records.example.wrapper import Wrapper
from extractor.records.pack import ANY, pack_of
from extractor.records.values.kinds import KINDS
from suchlike.formats.writing.sheet import Sheet
from suchlike.jobs.entries import Comparable
from suchlike.jobs.extract.gathering import ExtractOutcome
from suchlike.jobs.extract.outcome import coverage_of, extraction_of, records_in
from suchlike.jobs.extract.shop.coverage import said
from suchlike.jobs.extract.things import things_in
from suchlike.jobs.extract.wrapped import is_wrapped, save
from suchlike.jobs.job import RunExport, StoredRow
from suchlike.results import Extraction, Record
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

    def comparables(self) -> Iterator[Comparable]:
        return things_in(self.store, self.run)

    def would_show(self, row: StoredRow, seen: Set[str]) -> bool:
        if any(shop.complete and shop.site == row["site"] for shop in coverage_of(self.run)):
            return True
        return (
            without_tracking(row["source"]) in seen
            and not {row["source"], host(row["source"])} & self._inconclusive
        )

    @cached_property
    def _inconclusive(self) -> set[str]:
        return set(() if is_wrapped(self.run) else ExtractOutcome(**self.run.outcome).inconclusive)

    def save(self) -> None:
        if path := self.run.spec.get("save_pack"):
            save(Wrapper.model_validate(self.run.outcome["pack"]), path)

    def summary(self) -> Iterator[str]:
        count = self.store.rows.count(self.run, only_accepted=True)
        yield from map(said, coverage_of(self.run))
        if is_wrapped(self.run):
            each = "entry of the lists" if self.run.outcome["pack"].get("record") else "page"
            yield f"Run {self.run.id}: {count} records, one for each {each} like the example"
            yield from self.run.outcome["warnings"]
        elif self.run.spec["pack"] == ANY:
            nothing = "no records. Nothing repeats in the pages' text."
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

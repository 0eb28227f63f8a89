"""An extraction in the shapes that the formats need."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from crawler.urls import without_tracking
from extractor.records.pack import pack_of
from suchlike.exports.formats import Export
from suchlike.exports.sheet import Cell, Sheet
from suchlike.extraction.answer import extraction_of, records_in
from suchlike.results import Record
from suchlike.store import Store
from suchlike.store.runs import Run

_OWN_COLUMNS = ("site", "url", "source", "seen")
_AMOUNT = re.compile(r"\d+\.\d\d")


def export(store: Store, run: Run, *, everything: bool, top: int | None) -> Export:
    return Export(
        document=lambda: extraction_of(store, run, top),
        lines=lambda: records_in(store, run, top),
        sheet=lambda: sheet_of(run, records_in(store, run, top)),
        table=lambda: sheet_of(run, records_in(store, run, top), ("site",)),
    )


def sheet_of(run: Run, records: Iterable[Record], own: tuple[str, ...] = _OWN_COLUMNS) -> Sheet:
    fields = pack_of(run.spec["pack"]).fields
    rows = (
        [
            *(cell_of(n, record.fields.get(n), f.kind) for n, f in fields.items()),
            *(getattr(record, name) for name in own),
        ]
        for record in records
    )
    return Sheet([*(f"{name} (field)" if name in own else name for name in fields), *own], rows)


def cell_of(name: str, value: str | list[str] | None, kind: str = "") -> Cell:
    """Prices become numbers, and lists one text. Without a `kind`, the field's name tells."""
    if isinstance(value, list):
        return (" > " if kind == "path" or name == "category" else "; ").join(value)
    is_price = kind == "price" or name.endswith("price")
    return Decimal(value) if value and is_price and _AMOUNT.fullmatch(value) else value


def names_of(row: dict[str, Any]) -> list[str]:
    """A record is the same as long as it is at the same place."""
    title = next((str(value) for value in row["fields"].values() if value), "")
    return [
        f"{title} ({row['site']})",
        without_tracking((row["url"] if row["text"] else row["source"]) or "") or f"{title} {row['source']}",
    ]


def pages_of(row: dict[str, Any]) -> list[str]:
    return [row["source"]]


def summary(store: Store, run: Run) -> Iterator[str]:
    if count := store.rows.count(run, only_accepted=True):
        yield f"Run {run.id}: {count} records, now in the catalogue (`suchlike catalogue search`)"
    else:
        yield (
            f"Run {run.id}: no records. No page shows the pack's fields as text; scripts are not run. "
            "Check --pack, or try --records many for lists and --follow 1 for the pages behind them."
        )

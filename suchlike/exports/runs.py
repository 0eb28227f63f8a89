"""The export of any finished run."""

from suchlike.expansion.export import export
from suchlike.exports.formats import Export
from suchlike.store import Store
from suchlike.store.runs import Run


def export_of(store: Store, run: Run, *, everything: bool = False, top: int | None = None) -> Export:
    return export(store, run, everything=everything, top=top)

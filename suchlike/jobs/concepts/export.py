"""A diff in the shapes that the formats need."""

from suchlike.formats.writing.formats import PlainExport
from suchlike.results import CHANGE_COLUMNS, Change


def export_of(change: Change) -> PlainExport:
    return PlainExport(list(CHANGE_COLUMNS), change.lines(), change)

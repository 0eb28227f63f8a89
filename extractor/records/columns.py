"""Tables whose labels head their columns."""

from collections.abc import Iterator
from itertools import islice

from extractor.stream import Stream

MAX_COLUMNS = 50
# A cell with more fragments than this lays out a page, and holds no one value.
MAX_CELL = 8


def heads_a_column(stream: Stream, label: int) -> bool:
    """Whether the label stands in a row of several headings and nothing else."""
    if (cell := _cell(stream, label)) is None:
        return False
    tags = [stream.page.tags[one] for one in _cells(stream, stream.parents[cell])]
    return len(tags) > 1 and set(tags) == {"th"}


def cells_below(stream: Stream, label: int) -> Iterator[int]:
    """The first fragment under the label in each further row that has as many cells."""
    if (cell := _cell(stream, label)) is None:
        return
    tags, row = stream.page.tags, stream.parents[cell]
    if cell not in (headings := _cells(stream, row)):
        return
    while True:
        # The next row is at most a </thead><tbody> away.
        near = range(stream.ends[row], min(stream.ends[row] + 4, len(tags)))
        if (row := next((n for n in near if tags[n] == "tr"), 0)) == 0:
            return
        if len(cells := _cells(stream, row)) == len(headings):
            yield from stream.inside(cells[headings.index(cell)])[:1]


def headings_above(stream: Stream, row: int) -> list[str]:
    """For a table's first row of records, the heading of each column, or none if no row of them precedes."""
    tags = stream.page.tags
    # That row is at most a </thead><tbody> away.
    end = next((n for n in range(row - 1, max(0, row - 4), -1) if tags[n] == "/tr"), None)
    if tags[row] != "tr" or end is None:
        return []
    cells = _cells(stream, stream.parents[end])
    if tags[stream.parents[stream.parents[end]]] != "thead" and any(tags[cell] == "td" for cell in cells[1:]):
        return []
    headings = [stream.shown(stream.inside(cell)) for cell in cells for _ in range(span_of(stream, cell))]
    return headings if len(cells) > 1 else []


def heading_of(stream: Stream, fragment: int) -> str:
    """What a table or a list of terms calls this fragment: the heading of its column, or else of its row."""
    tags = stream.page.tags
    cell = next((e for e in stream.around(fragment, 4) if tags[e] in ("td", "dd")), None)
    if cell is None or len(stream.inside(cell)) > MAX_CELL:
        return ""
    before = stream.around(max(0, stream.inside(cell).start - 1), 4)
    if tags[cell] == "dd":
        return next((stream.shown(stream.inside(e)) for e in before if tags[e] == "dt"), "")
    table = stream.parents[stream.parents[row := stream.parents[cell]]]
    top = _cells(stream, next((n for n in range(table, row) if tags[n] == "tr"), row))
    cells = _cells(stream, row)
    if len(top) > 1 and cell in cells and all(tags[one] == "th" for one in top):
        # Rows under a cell that spans several lack their first cells, so columns are counted from the end.
        headings = [one for one in top for _ in range(span_of(stream, one))]
        return stream.shown(stream.inside(headings[max(cells.index(cell) - len(cells), -len(headings))]))
    return stream.shown(stream.inside(cells[0])) if tags[cells[0]] == "th" else ""


def span_of(stream: Stream, cell: int) -> int:
    span = stream.page.attribute(cell, "colspan")[:3]
    return min(MAX_COLUMNS, max(1, int(span))) if span.isdecimal() else 1


def _cell(stream: Stream, fragment: int) -> int | None:
    return next((e for e in stream.around(fragment, 3) if stream.page.tags[e] in ("td", "th")), None)


def _cells(stream: Stream, row: int) -> list[int]:
    def children() -> Iterator[int]:
        child = row + 1
        while child < stream.ends[row]:
            yield child
            child = stream.ends[child] + 1

    return list(islice(children(), MAX_COLUMNS))

"""Tables whose labels head their columns."""

from collections.abc import Iterator
from itertools import islice

from extractor.grid import MAX_COLUMNS
from extractor.stream import Stream

# A cell with more fragments than this lays out a page, and holds no one value.
MAX_CELL = 8


def heads_a_column(stream: Stream, label: int) -> bool:
    """Whether the label stands in a row of several headings and nothing else."""
    if (cell := _cell(stream, label)) is None:
        return False
    tags = [stream.page.tags[one] for one in _cells(stream, stream.parents[cell])]
    return len(tags) > 1 and set(tags) == {"th"}


def cells_below(stream: Stream, label: int) -> Iterator[int]:
    """The first fragment under the label in each further row of the same layout."""
    if (cell := _cell(stream, label)) is None or not (grid := stream.tables.grid_of(cell)):
        return
    top, column = grid.place[cell]
    headings = grid.rows[top]
    for number in range(top + 1, len(grid.rows)):
        row = grid.rows[number]
        if (
            len(row) == len(headings)
            and column in row
            and grid.place[below := row[column]] == (number, column)
        ):
            is_wider = row.get(column + 1) == below and headings.get(column + 1) != cell
            yield from () if is_wider else stream.fragments_in(below)[:1]


def heading_row(stream: Stream, row: int) -> int | None:
    """For a table's first row of records, the row of headings that precedes it."""
    tags = stream.page.tags
    # That row is at most a </thead><tbody> away.
    end = next((n for n in range(row - 1, max(0, row - 4), -1) if tags[n] == "/tr"), None)
    if tags[row] != "tr" or end is None:
        return None
    cells = _cells(stream, above := stream.parents[end])
    is_plain = tags[stream.parents[above]] != "thead" and any(tags[cell] == "td" for cell in cells[1:])
    return above if len(cells) > 1 and not is_plain else None


def heading_over(stream: Stream, headings: int, cell: int) -> str:
    """What a row of headings has in the column of a cell of the same table."""
    grid = stream.tables.grid_of(cell)
    if not grid or (first := headings + 1) not in grid.place:
        return ""
    heading = grid.rows[grid.place[first][0]].get(grid.place[cell][1])
    return "" if heading is None else stream.inner_text(stream.fragments_in(heading)[:MAX_CELL])


def heading_of(stream: Stream, fragment: int) -> str:
    """What a table or a list of terms calls this fragment: the heading of its column, or else of its row."""
    tags = stream.page.tags
    cell = next((e for e in stream.ancestors(fragment, 4) if tags[e] in ("td", "dd")), None)
    if cell is None or len(stream.fragments_in(cell)) > MAX_CELL:
        return ""
    if tags[cell] == "dd":
        before = stream.ancestors(max(0, stream.fragments_in(cell).start - 1), 4)
        return next((stream.inner_text(stream.fragments_in(e)) for e in before if tags[e] == "dt"), "")
    if not (grid := stream.tables.grid_of(cell)):
        return ""
    (row, column), top = grid.place[cell], grid.rows[0]
    has_headings = len(set(top.values())) > 1 and all(tags[one] == "th" for one in top.values())
    heading = top.get(column) if has_headings else grid.rows[row].get(0)
    return stream.inner_text(stream.fragments_in(heading)) if heading and tags[heading] == "th" else ""


def cells_across(stream: Stream, row: int) -> list[int]:
    """A row's cells from left to right, with those that reach into it from above."""
    own = _cells(stream, row)
    if not (own and (grid := stream.tables.grid_of(own[0]))):
        return own
    return list(dict.fromkeys(cell for _, cell in sorted(grid.rows[grid.place[own[0]][0]].items())))


def _cell(stream: Stream, fragment: int) -> int | None:
    return next((e for e in stream.ancestors(fragment, 3) if stream.page.tags[e] in ("td", "th")), None)


def _cells(stream: Stream, row: int) -> list[int]:
    return list(islice(stream.children(row), MAX_COLUMNS))

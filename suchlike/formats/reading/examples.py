"""The table of an example: a column `page`, and a column for each field."""

from collections.abc import Iterable
from itertools import islice

from extractor.messages import _
from extractor.names import fold
from suchlike.errors import require
from suchlike.formats.reading.tables import TableRow

MAX_BYTES, MAX_ROWS = 1_000_000, 20


def example_rows(rows: Iterable[TableRow], origin: object) -> list[dict[str, str]]:
    """Rows above the headings are a title."""
    rows = iter(rows)
    header = next((row.cells for row in rows if "page" in map(fold, row.cells)), [])
    require(
        header,
        _(
            "{origin} has no column `page`. Head one so, and the others with the fields' names.",
            origin=origin,
        ),
    )
    names = ["page" if fold(cell) == "page" else cell for cell in header]
    for name in filter(None, names):
        require(
            names.count(name) == 1,
            _("{origin} has two columns named {name}.", origin=origin, name=repr(name)),
        )
    found = []
    for row in islice(rows, MAX_ROWS + 1):
        filled = {n: cell for n, cell in enumerate(row.cells) if cell}
        require(
            all(n < len(names) and names[n] for n in filled),
            _(
                "{origin}, line {line}: a value has no heading. Put quotes around one that has a comma.",
                origin=origin,
                line=row.line,
            ),
        )
        found.append({names[n]: filled[n] for n in filled})
    for name in filter(None, names):
        require(
            any(name in row for row in found),
            _("{origin} has no value in the column {name}.", origin=origin, name=repr(name)),
        )
    return found

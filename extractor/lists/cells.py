"""The columns and rows of tables."""

from collections.abc import Iterator

from extractor.lists.seeded_page import Entries, SeededPage


def lists(seeded: SeededPage) -> Iterator[Entries]:
    filled, end = seeded.page.filled, seeded.tree.end
    seen = set()
    for position in seeded.anchored.tolist():
        if not (found := seeded.tables.cell_at(position)):
            continue
        grid, cell = found
        row, column = grid.place[cell]
        nth = int(filled.searchsorted(position) - filled.searchsorted(cell))
        for down, number in ((False, row), (True, column)):
            if nth < 2 and (key := (id(grid), down, number, nth)) not in seen:
                seen.add(key)
                cells = grid.column(column) if down else sorted(set(grid.rows[row].values()))
                # A heading is no entry of its column, unless the anchor's cell is one too.
                cells = [other for other in cells if seeded.page.tags[other] == seeded.page.tags[cell]]
                texts = filled.take(filled.searchsorted(cells) + nth, mode="clip")
                yield seeded.entries(texts[(texts >= cells) & (texts < end[cells])].tolist())

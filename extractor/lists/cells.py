"""The columns and rows of tables."""

from collections.abc import Iterator

from extractor.lists.scene import Entries, Scene


def lists(scene: Scene) -> Iterator[Entries]:
    filled, end = scene.page.filled, scene.tree.end
    seen = set()
    for position in scene.anchored.tolist():
        if not (found := scene.tables.cell_at(position)):
            continue
        grid, cell = found
        row, column = grid.place[cell]
        nth = int(filled.searchsorted(position) - filled.searchsorted(cell))
        for down, number in ((False, row), (True, column)):
            if nth < 2 and (key := (id(grid), down, number, nth)) not in seen:
                seen.add(key)
                cells = grid.column(column) if down else sorted(set(grid.rows[row].values()))
                # A heading is no entry of its column, unless the anchor's cell is one too.
                cells = [other for other in cells if scene.page.tags[other] == scene.page.tags[cell]]
                texts = filled.take(filled.searchsorted(cells) + nth, mode="clip")
                yield scene.entries(texts[(texts >= cells) & (texts < end[cells])].tolist())

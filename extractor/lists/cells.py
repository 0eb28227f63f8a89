"""The columns and rows of tables.

Where a table's anchors all stand in one column, that column is the table's only list, and the other sources
leave the table alone.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median_low

from extractor.lists.cell_text import Line, joined
from extractor.lists.entries import MAX_ENTRY_LENGTH, USUAL, forms, split_aside
from extractor.lists.seeded_page import MIN_ENTRIES, Entries, SeededPage
from extractor.lists.sheet import SAMPLE, Row, TableSheet
from extractor.names import fold, tidy

MAX_VALUE_LENGTH = 200
# A cell with more lines or links than this holds a list of its own.
MAX_NAMES_IN_CELL = 4
# Rows are about the names in a column only if this share of these are distinct.
DISTINCT = 0.8
# So many anchors seldom fall into one column of a grid by chance.
SURE_ANCHORS = 3
MAX_TABLES = 60

# For each column, the cells in which anchors stand, each with its anchor.
Hits = dict[int, dict[int, str]]
# How many anchors are a whole "cell", or its nth "line" or "text".
Ways = Counter[tuple[str, int]]


def lists(seeded: SeededPage) -> Iterator[Entries]:
    sheets: dict[int, TableSheet] = {}
    cells: defaultdict[int, dict[int, None]] = defaultdict(dict)
    for position in seeded.mentions:
        if len(seeded.page.keys[position]) <= MAX_ENTRY_LENGTH and (found := seeded.tables.cell_at(position)):
            grid, cell = found
            if grid.table not in sheets:
                sheets[grid.table] = TableSheet(grid, seeded.page, seeded.tree, seeded.anchors.keys)
            cells[grid.table][cell] = None
    read, anchored = set(), set(seeded.anchored.tolist())
    held_in = {
        table: hits for table in sheets if (hits := _hits(seeded, sheets[table], cells[table], anchored))
    }
    whole_in = {table: _columns_with_all(sheets[table], hits) for table, hits in held_in.items()}
    leading = {
        (table, *group) for table in whole_in for group in whole_in[table] if _leads(sheets[table], group[0])
    }
    for table, hits in held_in.items():
        sheet, columns = sheets[table], whole_in[table]
        for group in columns or _in_a_grid(sheet, hits):
            held = (pair for column in group for pair in hits.get(column, {}).items())
            ways = Counter(_way(seeded, sheet.lines(cell), key) for cell, key in held)
            entries = _column(seeded, sheet, group, ways)
            # Beside a table of the teams themselves, one of their players says nothing of them.
            describes = not leading or (table, *group) in leading
            yield entries if describes else _undescribed(entries)
            if columns and (key := (_layout(sheet, group), *group)) not in read:
                read.add(key)
                together = _with_like_tables(seeded, sheet, group, ways, entries)
                yield from together if describes else map(_undescribed, together)
        if columns:
            seeded.claim(table)
        else:
            yield from _rows(sheet, hits)


def _hits(seeded: SeededPage, sheet: TableSheet, cells: dict[int, None], anchored: set[int]) -> Hits:
    hits: Hits = defaultdict(dict)
    for cell in cells:
        lines = sheet.lines(cell)
        positions = [position for line in lines for position in line.positions]
        if len(lines) <= MAX_NAMES_IN_CELL and len(positions) <= 2 * MAX_NAMES_IN_CELL:
            texts = [joined(lines), *(line.text for line in lines)]
            texts += [seeded.page.texts[position] for position in positions if position in anchored]
            keys = (fold(form) for text in texts for form in forms(text))
            if key := next((k for k in keys if k in seeded.anchors.keys), "") or (
                fold(texts[-1]) * (not anchored.isdisjoint(positions))
            ):
                for column, other in sheet.grid.rows[sheet.grid.place[cell][0]].items():
                    if other == cell:
                        hits[column][cell] = key
    return hits


def _columns_with_all(sheet: TableSheet, hits: Hits) -> list[list[int]]:
    """In a table of data, the column with all its anchors. Columns under one heading count as one."""
    groups = defaultdict(list)
    for column in sheet.columns:
        groups[sheet.headings.get(column) or column].append(column)
    body = {cell for row in sheet.body for cell in row.values()}
    anchors = {key for cells in hits.values() for key in cells.values()}
    found = []
    for group in groups.values():
        held = {key for column in group for cell, key in hits.get(column, {}).items() if cell in body}
        if held == anchors and _holds_data(sheet, group, len(anchors)):
            found.append((_whole(sheet, hits, group), group))
    return [group for whole, group in found if whole == max(found)[0]]


def _whole(sheet: TableSheet, hits: Hits, group: list[int]) -> int:
    """How many anchors fill a cell of these columns."""
    return len({key for n in group for cell, key in hits.get(n, {}).items() if fold(sheet.text(cell)) == key})


def _holds_data(sheet: TableSheet, group: list[int], anchors: int) -> bool:
    """Whether the columns are different things, unlike in a page's layout or a list that is set in a grid."""
    cells = [row[column] for row in sheet.body for column in group if column in row]
    crowded = sum(
        sum(len(line.positions) for line in sheet.lines(cell)) > 2 * MAX_NAMES_IN_CELL
        or len(sheet.lines(cell)) > MAX_NAMES_IN_CELL
        for cell in cells
    )
    if len(cells) < MIN_ENTRIES - 1 or crowded > (1 - USUAL) * len(cells):
        return False
    if sheet.headings:
        return len(set(sheet.headings.values())) > 1 or sheet.width == 1 or len(group) > 1
    figures = any(sheet.has_figures(column, sheet.body) for column in range(sheet.width))
    return _period(sheet) == sheet.width if figures else anchors >= SURE_ANCHORS


def _period(sheet: TableSheet) -> int:
    """After how many columns those of words and figures repeat. Name, count, name, count may be one list."""
    figures = [sheet.has_figures(column, sheet.body) for column in range(sheet.width)]
    units = (unit for unit in range(2, sheet.width) if figures == figures[:unit] * (sheet.width // unit))
    return next(units, sheet.width) if any(figures) else sheet.width


def _in_a_grid(sheet: TableSheet, hits: Hits) -> Iterator[list[int]]:
    """Each column with an anchor, alone and with those that repeat it."""
    period = sheet.width if sheet.headings else _period(sheet)
    yield from ([column] for column in hits)
    if period < sheet.width:
        yield from (list(range(n, sheet.width, period)) for n in sorted({n % period for n in hits}))


def _column(seeded: SeededPage, sheet: TableSheet, group: list[int], ways: Ways) -> Entries:
    rows = {row[column]: (row, column) for column in group for row in sheet.body if column in row}
    cells = sorted(cell for cell in rows if sheet.lines(cell))
    names = _names(seeded, sheet, cells, ways)
    texts, positions = [name.text for _, name in names], [_main(seeded, name) for _, name in names]
    heading = sheet.headings.get(group[0], "")
    if not sheet.headings or not _is_subject(sheet, group[0], texts):
        return Entries(texts, positions, heading, [{}] * len(texts) if sheet.headings else ())
    labels = _labels(sheet, group)
    values = [_values(sheet, rows[cell][0], cell, labels[rows[cell][1]]) for cell, _ in names]
    return Entries(texts, positions, heading, values)


def _names(seeded: SeededPage, sheet: TableSheet, cells: list[int], ways: Ways) -> list[tuple[int, Line]]:
    """The names in these cells. The anchors show whether a name is a cell, or one line or text of it."""
    several = sum(len(sheet.lines(cell)) > 1 for cell in cells) >= USUAL * len(cells)
    (unit, nth), _ = ways.most_common(1)[0] if ways else (("cell", 0), 0)
    if unit == "text" and not ways["cell", 0]:
        texts = ((cell, [at for line in sheet.lines(cell) for at in line.positions]) for cell in cells)
        places = [(cell, own[min(nth, len(own) - 1)]) for cell, own in texts]
        return [(cell, Line(seeded.full_texts[at], [at])) for cell, at in places]
    if unit == "line" and several and len(ways) == 1:
        return [(cell, sheet.lines(cell)[min(nth, len(sheet.lines(cell)) - 1)]) for cell in cells]
    single = [lines[0].text for cell in cells[: 10 * SAMPLE] if len(lines := sheet.lines(cell)) == 1]
    size = median_low(map(_size, single)) if single else 1 if unit == "line" else MAX_ENTRY_LENGTH
    return [(cell, name) for cell in cells for name in _parted(seeded, sheet.lines(cell), size)]


def _way(seeded: SeededPage, lines: list[Line], key: str) -> tuple[str, int]:
    def is_it(text: str) -> bool:
        return key in (fold(text), fold(split_aside(text)[0]))

    if is_it(joined(lines)):
        return "cell", 0
    texts = [seeded.page.texts[at] for line in lines for at in line.positions]
    units = (("line", [line.text for line in lines]), ("text", texts if len(texts) > 1 else []))
    found = ((unit, n) for unit, parts in units for n, part in enumerate(parts) if is_it(part))
    return next(found, ("line", 0) if len(lines) > 1 else ("cell", 0))


def _parted(seeded: SeededPage, lines: list[Line], size: int) -> Iterator[Line]:
    """A line break parts two names if each is a link or of the usual `size`. A remark is left out."""
    name = lines[0]
    for line in lines[1:]:
        around = [seeded.tree.ancestors(at, 3) for at in (name.positions[-1], line.positions[0])]
        links = [next((at for at in chain if seeded.page.tags[at] == "a"), 0) for chain in around]
        if line.text[0] in "(（[" or "small" in map(seeded.page.tags.__getitem__, around[1]):
            continue
        whole = joined([name, line])
        apart = links[0] != links[1] if all(links) else min(_size(name.text), _size(line.text)) >= size
        runs_on = name.text[-1] in "-&,:" or line.text[0].islower() != name.text[0].islower()
        if not line.soft or (apart and not runs_on and fold(whole) not in seeded.anchors.keys):
            yield name
            name = line
        else:
            name = Line(whole, name.positions + line.positions)
    yield Line(seeded.full_texts[name.positions[0]], name.positions) if len(name.positions) == 1 else name


def _size(name: str) -> int:
    """Its words or, where these are not spaced, about as much."""
    return len(name.split()) if name[0] < "\u3000" else (len(name) + 1) // 2


def _main(seeded: SeededPage, name: Line) -> int:
    return max(name.positions, key=lambda at: len(seeded.page.keys[at]))


def _undescribed(entries: Entries) -> Entries:
    return entries._replace(values=[{}] * len(entries.values))


def _leads(sheet: TableSheet, column: int) -> bool:
    """Whether this is the first column of words under a heading."""
    before = (n for n in range(column) if not sheet.has_figures(n, sheet.body))
    return bool(sheet.headings) and not any(
        sheet.lines(row[n]) for n in before for row in sheet.body if n in row
    )


def _is_subject(sheet: TableSheet, column: int, names: list[str]) -> bool:
    """A table of players has a column of teams, but its rows say nothing of the teams."""
    distinct = len(set(names))
    if distinct >= len(sheet.body):
        return True
    before = (n for n in range(column) if not sheet.has_figures(n, sheet.body))
    return distinct >= DISTINCT * len(names) and all(
        len({sheet.text(row[n]) for row in sheet.body if n in row}) * DISTINCT <= distinct for n in before
    )


def _labels(sheet: TableSheet, group: list[int]) -> dict[int, dict[int, str]]:
    """For each column of names, the labels of the columns that go with it."""
    blocks = [n for n in group if n - 1 not in group]
    width = blocks[1] - blocks[0] if len(blocks) > 1 else len(sheet.columns)
    found = {}
    for own in group:
        start = own - own % width
        labels: dict[str, int] = {}
        for column in range(start, start + width):
            if column not in group or len(group) < sheet.width:
                label = sheet.headings.get(column) or f"column {column + 1}"
                labels[f"{label} ({column + 1})" if label in labels else label] = column
        found[own] = {column: label for label, column in labels.items() if column != own}
    return found


def _values(sheet: TableSheet, row: Row, own: int, labels: dict[int, str]) -> dict[str, str]:
    return {
        label: value[:MAX_VALUE_LENGTH]
        for column, label in labels.items()
        if (cell := row.get(column, own)) != own and (value := sheet.text(cell))
    }


def _rows(sheet: TableSheet, hits: Hits) -> Iterator[Entries]:
    for number in sorted({sheet.grid.place[cell][0] for cells in hits.values() for cell in cells}):
        cells = [sheet.lines(cell) for cell in sorted(set(sheet.grid.rows[number].values()))]
        lines = [lines[0] for lines in cells if len(lines) == 1 and len(lines[0].positions) == 1]
        yield Entries([tidy(line.text) for line in lines], [line.positions[0] for line in lines])


def _layout(sheet: TableSheet, group: list[int]) -> tuple[str, ...]:
    """The other columns' headings or, for want of any, which of them have figures."""
    return tuple(
        sheet.headings.get(column) or str(sheet.has_figures(column, sheet.body))
        for column in range(sheet.width)
        if column not in group or sheet.width == 1
    )


def _with_like_tables(
    seeded: SeededPage, sheet: TableSheet, group: list[int], ways: Ways, own: Entries
) -> Iterator[Entries]:
    """The column throughout the tables that have the same columns, such as a league's divisions."""
    parts = []
    for grid in seeded.tables.like(sheet.grid, MAX_TABLES):
        other = TableSheet(grid, seeded.page, seeded.tree, seeded.anchors.keys)
        if grid is sheet.grid:
            parts.append(own)
        elif other.width == sheet.width and _layout(other, group) == _layout(sheet, group):
            parts.append(_column(seeded, other, group, ways))
    if len(parts) > 1:
        yield Entries(
            [text for part in parts for text in part.texts],
            [position for part in parts for position in part.positions],
            own.heading * all(part.heading == own.heading for part in parts),
            [values for part in parts for values in part.values or [{}] * len(part.texts)],
            "path",
        )

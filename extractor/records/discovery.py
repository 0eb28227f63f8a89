"""The pack `any`: a page's records with the columns that they turn out to have."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from extractor.grid import MAX_COLUMNS
from extractor.records.alignment import LABEL, Cell, Column, aligned
from extractor.records.candidates import MAX_CONFIDENCE, Candidate, Draft, Slots, Stage
from extractor.records.columns import heading_over, heading_row
from extractor.records.data_regions import DataRegion
from extractor.records.proposals import Spans
from extractor.records.scanning import ScannedPage
from extractor.records.values.dates import iso_date
from extractor.records.values.money import money_of
from extractor.sheet import Cells, Sheet
from extractor.stream import Stream

MAX_FIELDS, MAX_NAME = 60, 60
# A column is of a kind, or has a label, if this share of its cells says so.
MOST = 0.7
# A price or a date is no longer than this.
SHORT = 30
# A word such as "by" that only joins other texts is no longer than this.
JOINING = 3
_MEANING = re.compile(
    r"(?<![a-z])(?:price|date|author|rating|summary|description|snippet|location|company|category|brand)(?![a-z])"
)
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
# Classes that tell how a text looks, and nothing of what it is.
_LOOKS = re.compile(
    r"^(?:col|row|text|font|btn|fa|icon|pull|float|flex|grid|align|is|has|js|ng|css|sc|jsx|bg|d|[mp][trblxy]?)"
    r"(?:[-_]|$)|^(?:clearfix|left|right|small|large|bold|first|last|odd|even|active|inner|link|item|value)$|:|align"
)
_NUMBER = re.compile(r"[-+(]?\d[\d.,\s]*[%)kKM]?")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")


class _Named(NamedTuple):
    name: str
    cells: dict[int, Candidate]


def rows(scanned: ScannedPage, region: DataRegion) -> Iterator[Draft]:
    return _drafts(scanned, region.spans, list(_named(scanned, region)), MAX_FIELDS)


def table_rows(scanned: ScannedPage, sheets: list[Sheet], cells: Cells) -> Iterator[Draft]:
    """Each cell is whole, under its column's heading. One that spans rows or columns stands in each."""
    stream, body = scanned.stream, [row for sheet in sheets for row in sheet.body]
    spans = tuple((row, stream.ends[row]) for row in (stream.parents[max(row.values())] for row in body))
    columns, is_titled = [], False
    for number in range(1 + max(max(row) for row in body)):
        own = {n: row[number] for n, row in enumerate(body) if cells.text.get(row.get(number, 0))}
        column = {n: Cell(cell, list(stream.fragments_in(cell))) for n, cell in own.items()}
        texts = {n: cells.text[cell] for n, cell in own.items() if column[n].fragments}
        heading = sheets[0].headings.get(number, "")
        if texts or heading:
            column = {n: column[n] for n in texts}
            name = heading or _guessed(scanned, column, list(texts.values()), may_be_title=not is_titled)
            is_titled |= name == "title"
            stage: Stage = "rule" if heading else "layout"
            found = {
                n: Candidate(one, one, stage, MAX_CONFIDENCE, column[n].fragments[0])
                for n, one in texts.items()
            }
            columns.append(_Named(name[:MAX_NAME], found))
    return _drafts(scanned, spans, columns, MAX_COLUMNS)


def _drafts(scanned: ScannedPage, spans: Spans, columns: list[_Named], most: int) -> Iterator[Draft]:
    stream = scanned.stream
    fullest = sorted(range(len(columns)), key=lambda n: -len(columns[n].cells))[:most]
    fields: dict[str, dict[int, Candidate]] = {}
    uses = Counter(["link", "image"])
    for name, cells in (columns[n] for n in sorted(fullest)):
        uses[name] += 1
        unique = name if uses[name] == 1 and name != "text" else f"{name} {uses[name]}"
        while unique in fields:
            uses[name] += 1
            unique = f"{name} {uses[name]}"
        fields[unique] = cells
    for number, (start, stop) in enumerate(spans):
        slots: Slots = {name: [cells[number]] if number in cells else [] for name, cells in fields.items()}
        if not any(slots.values()):
            continue
        title = next((stream.link(one.at or 0) for one in slots.get("title", ())), None)
        link = _address(scanned, [title or start, *range(start, stop)], "a", "href")
        image = _address(scanned, list(range(start, stop)), "img", "data-src", "data-original", "src")
        for name, address in (("link", link), ("image", image)):
            slots[name] = [Candidate(address, address, "layout", MAX_CONFIDENCE)] if address else []
        yield Draft(
            slots,
            stream.inner_text(scanned.zones.seen_in(start, stream.fragments_between(start, stop))),
            link,
        )


def _address(scanned: ScannedPage, elements: list[int], tag: str, *attributes: str) -> str | None:
    page = scanned.stream.page
    given = (page.attribute(e, name) for e in elements if page.tags[e] == tag for name in attributes)
    targets = (one for one in given if one and not one.startswith(("#", "data:", "javascript:")))
    return next(filter(None, map(scanned.head.resolved, targets)), None)


def _named(scanned: ScannedPage, region: DataRegion) -> Iterator[_Named]:
    """A column of labels gives its name to the next one, and is left out, as buttons, dashes and copies
    are.
    """
    stream, count = scanned.stream, len(region.blocks)
    headings, label, titled = heading_row(stream, region.blocks[0].start), "", False
    earlier: list[dict[int, str]] = []
    for column in aligned(stream, scanned.zones, region.spans):
        texts = {number: stream.inner_text(cell.fragments) for number, cell in column.items()}
        first = column[min(column)]
        text, tag = texts[min(column)], stream.page.tags[first.element]
        constant = len(set(texts.values())) == 1
        if not any(map(_says_something, texts.values())) or texts in earlier:
            continue
        earlier.append(texts)
        if all(len(one) <= MAX_NAME and one.endswith((":", "：")) for one in texts.values()):
            label = Counter(texts.values()).most_common(1)[0][0].rstrip(":： ")
            continue
        if constant and tag in ("dt", "th", "label"):
            label = text
            continue
        joins = len(text) <= JOINING and text.isalpha() and len(stream.fragments_in(first.element)) > 1
        if constant and len(texts) > 1 and (joins or tag == "button"):
            continue
        heads = Counter(found[1] for one in texts.values() if (found := LABEL.match(one)) and one != found[0])
        for head, uses in heads.most_common(1):
            if uses >= max(2, MOST * len(texts)) and not stream.link(first.fragments[0]):
                label = head
                texts = {n: re.sub(rf"^{re.escape(head)} ?[:：] ?", "", one) for n, one in texts.items()}
        name = label or _heading(stream, first, headings)
        own = name or _guessed(scanned, column, list(texts.values()), may_be_title=not titled)
        titled, label = titled or own == "title", ""
        sure = min(MAX_CONFIDENCE, 0.5 + len(column) / count / 2)
        cells = {
            n: Candidate(one, one, "rule" if name else "layout", sure, column[n].fragments[0])
            for n, one in texts.items()
            if one
        }
        yield _Named(own[:MAX_NAME], cells)


def _says_something(text: str) -> bool:
    return bool(text.strip(" |/,;:·•-–—()[]>»›…."))


def _heading(stream: Stream, cell: Cell, headings: int | None) -> str:
    """The heading of the table's column that the cell is in."""
    around = (e for e in stream.ancestors(cell.fragments[0], 8) if stream.page.tags[e] in ("td", "th"))
    if not headings or (element := next(around, None)) is None:
        return ""
    return heading_over(stream, headings, element)


def _guessed(scanned: ScannedPage, column: Column, texts: list[str], *, may_be_title: bool) -> str:
    """By the markup where that says anything, since it is the same on every page of a template."""
    stream, locale = scanned.stream, scanned.locale
    cell = column[min(column)]
    around = stream.ancestors(cell.fragments[0], 4)
    may_be_title &= 2 * len(column) > max(column) and 2 * len(set(texts)) > len(texts)
    if may_be_title and any(stream.page.tags[e] in _HEADINGS for e in around):
        return "title"
    for element in (cell.element, stream.parents[cell.element]):
        if element != cell.element and len(stream.fragments_in(element)) > len(cell.fragments):
            break
        if name := stream.page.attribute(element, "itemprop"):
            return name
        if meaning := _MEANING.search(stream.names(element)):
            return meaning[0]
        if may_be_title and "title" in stream.names(element):
            return "title"
        words = (re.split(r"__", one)[-1].strip("-_") for one in stream.classes(element))
        if name := next((word for word in words if len(word) > 2 and not _LOOKS.search(word)), ""):
            return name
    kinds: dict[str, Callable[[str], object]] = {
        "price": lambda text: len(text) <= SHORT and (money := money_of(text, locale)) and money.currency,
        "number": _NUMBER.fullmatch,
        "date": lambda text: len(text) <= SHORT and len(iso_date(text, locale) or "") > len("2000"),
        "address": _ADDRESS.fullmatch,
    }
    for kind, test in kinds.items():
        if sum(bool(test(text)) for text in texts) >= MOST * len(texts):
            return kind
    return "title" if may_be_title and stream.link(cell.fragments[0]) else "text"

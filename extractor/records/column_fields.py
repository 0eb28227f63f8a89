"""A pack's fields in a list, column by column: what most cells of a column are, the others are too."""

import re
from collections import Counter
from collections.abc import Iterator

from extractor.records.alignment import LABEL, Column
from extractor.records.candidates import MAX_CONFIDENCE, MIN_CONFIDENCE, Candidate, Slots
from extractor.records.parsing import read_value
from extractor.records.scanning import ScannedPage
from extractor.records.values.dates import iso_date
from extractor.records.values.money import money_of

# A column is a field's if this share of its cells gives that field, and at least this many do.
AGREED, MIN_AGREED = 0.6, 2
# Confidence in a value that only its column vouches for, and in a part of a delimited line.
BY_COLUMN, BY_PART = 0.6, 0.85
MAX_LINE, MAX_DATE, MAX_AMOUNT = 300, 20, 20
_DELIMITER = re.compile(r" [/·•] |[|｜／]|(?<!\d)/|/(?!\d)")
_YEAR = re.compile(r"(?<![\d.,])[12]\d{3}(?!\d)")
_DELIMITED_YEAR = re.compile(r"[/|｜／·•](?<!\d/)[^\n/|]{0,12}?(?<!\d)[12]\d{3}(?!\d)")
_BARE_AMOUNT = re.compile(r"\W*\d[\d.,\s]*\W*")


def column_of(name: str, columns: list[Column], records: list[Slots]) -> Column:
    """The column in which most records have their best candidate for a field, or an empty one."""
    best = [max(slots[name], key=lambda one: one.confidence, default=None) for slots in records]
    votes = Counter(
        index
        for index, column in enumerate(columns)
        for number, cell in column.items()
        if (one := best[number]) and one.at in cell.fragments
    )
    for index, count in votes.most_common(1):
        if count >= max(MIN_AGREED, AGREED * len(columns[index]), AGREED * sum(map(bool, best))):
            return columns[index]
    return {}


def fill(scanned: ScannedPage, name: str, column: Column, records: list[Slots]) -> None:
    """Read a field from the cells of its column that gave none by themselves. "Free" is no amount."""
    field, stream = scanned.pack.fields[name], scanned.stream
    for number, cell in column.items():
        slots, text = records[number], stream.inner_text(cell.fragments)
        own = [one for one in slots[name] if one.at in cell.fragments]
        if own:
            sure = max(one.confidence for one in slots[name])
            best = max(own, key=lambda one: one.confidence)
            # In a price column, a lower price beside the usual one is the reduced price.
            if not field.type.is_amount and best.confidence < sure:
                slots[name].append(best._replace(confidence=min(MAX_CONFIDENCE, sure + 0.01)))
            elif name == scanned.pack.title and sure < MIN_CONFIDENCE:
                # A short name with no link or heading has only its column to speak for it.
                slots[name].append(best._replace(confidence=MIN_CONFIDENCE))
        elif name == scanned.pack.title or not (slots[name] or any(map(scanned.is_taken, cell.fragments))):
            if LABEL.match(text) and name != scanned.pack.title:
                continue
            if field.type.is_amount and not _BARE_AMOUNT.fullmatch(text):
                continue
            if found := read_value(field, text, scanned.locale, "layout", BY_COLUMN, cell.fragments[0]):
                slots[name] = [found, *(one.scaled(BY_COLUMN) for one in slots[name])]


def delimited_lines(scanned: ScannedPage) -> list[Candidate]:
    """The dates of lines that give a name, a maker and a date without labels. A list may have no other
    sign.
    """
    stream, found = scanned.stream, []
    hits = _DELIMITED_YEAR.finditer(stream.text) if scanned.pack.laid_out_as("name") else ()
    for line in dict.fromkeys(stream.line_of(stream.at(hit.start())) for hit in hits):
        if stream.starts[line.stop] - stream.starts[line.start] <= MAX_LINE:
            parts = dict(_parts(scanned, stream.inner_text(line), line[0]))
            found += [
                parts[name] for name in scanned.pack.of_kind("date") if name in parts and len(parts) > 2
            ]
    return found


def read_delimited_lines(scanned: ScannedPage, columns: list[Column], records: list[Slots]) -> None:
    """Lines such as author / translator / publisher / date / price, where most records have one."""
    stream = scanned.stream
    if not scanned.pack.laid_out_as("name"):
        return
    for column in columns:
        lines = {number: stream.line_of(cell.fragments[0]) for number, cell in column.items()}
        found = {
            number: dict(_parts(scanned, stream.inner_text(line), line[0]))
            for number, line in lines.items()
            if line[0] == column[number].fragments[0]
            and stream.starts[line.stop] - stream.starts[line.start] <= MAX_LINE
        }
        if sum(len(own) > 2 for own in found.values()) >= max(MIN_AGREED, AGREED * len(records)):
            for number, own in found.items():
                for name, one in own.items():
                    others = records[number][name]
                    records[number][name] = [
                        one,
                        *(other for other in others if other.at not in lines[number]),
                    ]
            return


def _parts(scanned: ScannedPage, line: str, at: int) -> Iterator[tuple[str, Candidate]]:
    """The people come first, and the maker is the last name before the date, or else the first after it."""
    pack, locale = scanned.pack, scanned.locale
    parts = list(filter(None, map(str.strip, _DELIMITER.split(line))))
    if len(parts) < 2 or any(map(LABEL.match, parts)):
        return
    raws: dict[str | None, str] = {}
    words: tuple[list[str], list[str]] = ([], [])
    date, price = next(iter(pack.of_kind("date")), None), pack.laid_out_as("price")
    for part in parts:
        money = money_of(part, locale) if len(part) <= MAX_AMOUNT else None
        if money and (money.currency or (date in raws and re.fullmatch(r"\d+[.,]\d\d", part))):
            raws[price] = part
        elif len(part) <= MAX_DATE and _YEAR.search(part) and iso_date(part, locale):
            raws.setdefault(date, part)
        elif any(map(str.isalpha, part)):
            words[date in raws].append(part)
    before, after = words
    maker = next(
        (name for name in pack.match if name != pack.title and pack.fields[name].kind == "text"), None
    )
    if before:
        raws[pack.laid_out_as("name")] = before[0]
    if makers := before[1:][-1:] or after[:1]:
        raws[maker] = makers[0]
    for name, raw in raws.items():
        if name and (found := read_value(pack.fields[name], raw, locale, "layout", BY_PART, at)):
            yield name, found

"""The pack `any`: which lists a page has, and which of them is read."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import starmap
from typing import NamedTuple

import numpy as np

from extractor.linear import Features
from extractor.names import fold
from extractor.outline import Outline
from extractor.records import discovery
from extractor.records.candidates import Draft
from extractor.records.proposals import Spans
from extractor.records.region_scoring import score
from extractor.records.scanning import ScannedPage
from extractor.sheet import SAMPLE, USUAL, Cells, Sheet
from extractor.texts import Texts

MAX_LISTS, MAX_HEADING = 200, 80
# Beside the main one, a list that is no table needs this score, and so many records.
MIN_SCORE, MIN_RECORDS = 9.0, 3
# The largest table with headings is the main list, unless another list has so many times its text: a table
# that only lays out the page, or any other.
OVER_A_TABLE = (10.0, 2.0)
# Below this score, as an article's footnotes are, no list outweighs a table of so many rows.
RIVAL, MIN_TABLE = 12.5, 5
# Records with fewer kinds of block than this logarithm are plain entries, and longer ones are paragraphs.
PLAIN, PARAGRAPH = 1.2, 120
# From this score on, records that stand in a margin are the page's content all the same.
SURE = 11.0

_HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6", "caption"])


class ListSummary(NamedTuple):
    """Lists are numbered from 1, in the order of the page."""

    number: int
    heading: str
    rows: int
    chosen: bool


@dataclass
class _List:
    """Tables under the same headings continue each other, as `sheets`."""

    spans: Spans
    sheets: list[Sheet] = field(default_factory=list)

    def meets(self, other: Spans) -> bool:
        starts, stops = np.array(self.spans).T
        own = np.array(other).T
        after = stops.searchsorted(own[0], "right")
        return bool((starts[after[after < len(starts)]] < own[1][after < len(starts)]).any())

    @property
    def rows(self) -> int:
        return sum(len(sheet.body) for sheet in self.sheets) or len(self.spans)


class PageLists:
    """`choice` is a list's number or heading, or "" for the main list."""

    def __init__(self, scanned: ScannedPage, choice: str = "") -> None:
        self._scanned, self._stream = scanned, scanned.stream
        self._cells = Cells(texts := Texts(self._stream.page, self._stream.tree))
        proposals = {
            spans: score(features)
            for spans, features in scanned.regions.proposals(scanned.zones).items()
            if self._is_a_list(spans, features)
        }
        ranked = sorted(proposals, key=lambda spans: -proposals[spans])
        if not (tables := self._tables(2)) and not ranked:  # a table may have shrunk to one row
            self._cells = Cells(texts, min_rows=2)
            tables = self._tables(1)
        lists = self._main(tables, best := ranked[0] if ranked else (), proposals.get(best, 0))
        main = next(iter(lists), None)
        others = (table for table in tables if table is not main)
        lists += (table for table in others if not main or main.sheets or not main.meets(table.spans))
        for spans in ranked:
            is_good = proposals[spans] >= MIN_SCORE and len(spans) >= MIN_RECORDS
            if is_good and not any(one.meets(spans) for one in lists):
                lists.append(_List(spans))
        self._lists = sorted(lists[:MAX_LISTS], key=lambda one: (one.spans[0], -one.rows))
        self._headings = self._headings_of(Outline(texts)) if lists else []
        self._chosen = self._named(choice) if choice else main

    def summaries(self) -> list[ListSummary]:
        return [
            ListSummary(number, heading, one.rows, one is self._chosen)
            for number, (one, heading) in enumerate(zip(self._lists, self._headings, strict=True), 1)
        ]

    def drafts(self) -> list[Draft]:
        if not (chosen := self._chosen):
            return []
        if chosen.sheets:
            return list(discovery.table_rows(self._scanned, chosen.sheets, self._cells))
        region = self._scanned.regions.region(chosen.spans, self._scanned.zones)
        return list(discovery.rows(self._scanned, region))

    def _tables(self, min_rows: int) -> list[_List]:
        joined, ends = defaultdict[object, list[Sheet]](list), self._stream.ends
        for sheet in self._cells.sheets():
            is_shown = not self._scanned.zones.hides(table := sheet.grid.table)
            has_rows = len(sheet.body) >= (min_rows if sheet.headings else 2)
            if has_rows and is_shown and not self._lays_out_records(sheet):
                joined[tuple(sheet.headings.values()) or table].append(sheet)
        groups = []
        for sheets in joined.values():
            sections = self._sections(sheets)
            groups += [sheets] * (len(sections) > 1) + sections
        return [_List(tuple((one.grid.table, ends[one.grid.table]) for one in own), own) for own in groups]

    def _lays_out_records(self, sheet: Sheet) -> bool:
        """Whether the cells of a column without a heading have several lines each, as a search result has."""
        stream, rows = self._stream, sheet.body[:SAMPLE]
        for column in (n for n in sheet.columns if not sheet.headings.get(n)):
            cells = (stream.fragments_in(row[column]) for row in rows if column in row)
            if sum(len(set(stream.lines[own.start : own.stop])) > 1 for own in cells) >= USUAL * len(rows):
                return True
        return False

    def _sections(self, sheets: list[Sheet]) -> list[list[Sheet]]:
        """A table under a heading of its own is also a list, unless that is only a letter or a number."""
        groups, tags = [sheets[:1]], self._stream.page.tags
        for sheet in sheets[1:]:
            between = range(self._stream.ends[groups[-1][-1].grid.table], sheet.grid.table + 2)
            headings = (self._stream.excerpt(at, 20) for at in between if tags[at] in _HEADING_TAGS)
            if not between or any(sum(map(str.isalpha, text)) > text.isascii() for text in headings):
                groups.append([])
            groups[-1].append(sheet)
        return groups

    def _is_a_list(self, spans: Spans, features: Features) -> bool:
        """Menus and paragraphs repeat too."""
        start = spans[len(spans) // 2][0]
        if features["in_margin"] or not self._scanned.parsed.content[start]:
            return features["parts"] >= PLAIN and features["menu_entries"] < 0.5 and score(features) >= SURE
        if features["menu_entries"] > 0.5 and (features["named_as_menu"] or features["in_side_part"]):
            return False
        stream = self._stream
        if stream.page.tags[start] in ("li", "tr", "dt") or self._letters(spans) <= PARAGRAPH * len(spans):
            return True
        lines = (stream.lines[own.start : own.stop] for own in starmap(stream.fragments_between, spans))
        return features["link_text"] > 0.5 or 2 * sum(len(set(own)) > 1 for own in lines) > len(spans)

    def _main(self, tables: list[_List], best: Spans, sureness: float) -> list[_List]:
        content = self._scanned.parsed.content
        headed = (table for table in tables if table.sheets[0].headings and content[table.spans[0][0]])
        if largest := max(headed, key=lambda table: table.rows * table.sheets[0].width, default=None):
            is_of_rows = bool(best) and self._stream.page.tags[best[0][0]] == "tr"
            is_unrivalled = sureness < RIVAL and largest.rows >= MIN_TABLE
            if is_unrivalled or self._letters(best) <= OVER_A_TABLE[not is_of_rows] * self._letters(
                largest.spans
            ):
                return [largest]
        if not best:
            return sorted(tables, key=lambda table: -table.rows)[:1]
        is_by_row = all(self._stream.ends[start] == stop for start, stop in best)
        rows = {self._stream.parents[self._stream.parents[start]] for start, _ in best}
        own = (table for table in tables if is_by_row and rows == {start for start, _ in table.spans})
        return [next(own, _List(best))]

    def _letters(self, spans: Spans) -> int:
        starts = self._stream.starts
        return sum(
            starts[own.stop] - starts[own.start] for own in starmap(self._stream.fragments_between, spans)
        )

    def _headings_of(self, outline: Outline) -> list[str]:
        """A table's caption, or else the nearest heading. Tables of several sections go by their columns."""
        starts = np.array([one.spans[0][0] for one in self._lists])
        nearest = next(iter(outline.over(starts)), np.full(len(starts), len(outline.starts)))
        is_headed = nearest < len(outline.starts)
        texts = iter(outline.texts(nearest[is_headed]))
        headings = []
        for one, start, has_heading in zip(self._lists, starts.tolist(), is_headed.tolist(), strict=True):
            above = next(texts) if has_heading else ""
            is_captioned = one.sheets and self._stream.page.tags[start + 1] == "caption"
            caption = self._stream.excerpt(start + 1, MAX_HEADING) if is_captioned else ""
            columns = ", ".join(filter(None, one.sheets[0].headings.values())) if one.sheets else ""
            is_joined = len(one.sheets) > 1 and len(self._sections(one.sheets)) > 1
            headings.append(
                " ".join((columns if is_joined else caption or above or columns).split())[:MAX_HEADING]
            )
        return headings

    def _named(self, choice: str) -> _List | None:
        """By its number, its whole heading, a part of that, or the heading of one of its columns."""
        if choice.isdecimal() and 0 < int(choice) <= len(self._lists):
            return self._lists[int(choice) - 1]
        key, headed = fold(choice), list(zip(self._lists, map(fold, self._headings), strict=True))
        found = [one for one, heading in headed if heading == key]
        found += (one for one, heading in headed if key in heading and (len(key) > 3 or not key.isdecimal()))
        found += (
            one for one in self._lists if one.sheets and key in map(fold, one.sheets[0].headings.values())
        )
        return next(iter(found), None)

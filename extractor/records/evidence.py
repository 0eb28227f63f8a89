"""Whether a page offers goods, or only mentions amounts and codes as articles and portals do.

A page with next to nothing else on it is taken at its word. Any other has to show its values as a shop or
a catalogue does: declared, beside a buy button, called a price, or standing by themselves under the title.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, islice

from extractor.records import buttons
from extractor.records.amounts import Amount
from extractor.records.candidates import MIN_CONFIDENCE, Candidate, Draft, Slots
from extractor.records.columns import heading_of
from extractor.records.data_regions import DataRegion
from extractor.records.detail_page import DetailPage
from extractor.records.scanning import ScannedPage

# All sizes of text are in bytes, so that a Chinese sentence is about as long as an English one.
# A page with less text than this beside its records is bare: a name, a menu and a line or two.
BARE = 600
# A bare list has a name, a price and little more in each row. A table of statistics has more.
SHORT_ROW = 4
# A line longer than this is a paragraph, and a page with this much of them is something to read.
PARAGRAPH, LONG_READ = 200, 1500
# A value stands by itself on a line that is no longer than this, with its label and a remark.
OWN_LINE = 80
# In fragments from the title: the box with the price, and the reach of the buy button and the details.
UNDER_TITLE, ABOVE_TITLE, DETAILS = 40, 10, 150
# Only a label that means the field and nothing else ("SKU", but not "Model") gives this much confidence.
PLAINLY_LABELLED, PLAINLY_LISTED = 0.75, 0.6

_CITATION = re.compile(r"\bcit(?:e|ation)|references\b|reflist|bibliography|footnote")
# Goods are priced to the unit, and fortunes are rounded.
_ROUNDED = re.compile(r"illion|[亿億억]|\b(?:bn|mn|m|crore|lakh)\b")


class OfferEvidence:
    """Packs that do not ask for a price are not judged: their records may be anything."""

    def __init__(self, scanned: ScannedPage) -> None:
        self._scanned, self._stream, self._pack = scanned, scanned.stream, scanned.pack
        self._sizes: dict[int, int] = {}
        self._is_of_goods = self._pack.laid_out_as("price") in self._pack.needs_one_of

    def shows_one(self, detail: DetailPage, slots: Slots) -> bool:
        if not self._is_of_goods or detail.things or self._is_bare(range(0)):
            return True
        anchor, button = detail.anchor, detail.button
        values = {name: own[0] for name, own in slots.items() if own and own[0].confidence >= MIN_CONFIDENCE}
        if anchor is None:
            # No text was taken for the title, as on a portal. The price and its button must then go together.
            places = [one.at for name, one in values.items() if name in self._pack.prices and one.at]
            return any(button and 0 <= button.at - at <= ABOVE_TITLE for at in places)
        if self._has_a_code(values, anchor) or (button and abs(button.at - anchor) <= UNDER_TITLE):
            return True
        if self._scanned.metadata.declares_an_article and self._prose(range(0)) >= LONG_READ:
            return False
        prices = [one for name, one in values.items() if name in self._pack.prices]
        return any(self._is_asked(one, anchor, button) for one in prices) or self._is_described(
            values, lambda one: one.at is not None and -ABOVE_TITLE <= one.at - anchor <= DETAILS
        )

    def shows_many(self, region: DataRegion, drafts: list[Draft]) -> bool:
        stream, blocks, metadata = self._stream, region.blocks, self._scanned.metadata
        span = stream.fragments_between(blocks[0].start, blocks[-1].stop)
        if not self._is_of_goods or (self._is_bare(span) and len(span) <= SHORT_ROW * len(blocks)):
            return True
        records = [{name: own[0] for name, own in draft.slots.items() if own} for draft in drafts]

        def most(has: Callable[[dict[str, Candidate]], object]) -> bool:
            return 2 * sum(bool(has(values)) for values in records) > len(records)

        def prices(values: dict[str, Candidate]) -> list[Candidate]:
            return [values[name] for name in self._pack.prices if name in values]

        controls = {one.at for one, _, _ in islice(buttons.controls(stream), buttons.MAX_CONTROLS)}
        if 2 * sum(at in span for at in controls) > min(len(records), buttons.MAX_CONTROLS / 2) or most(
            lambda values: any(one.stage == "metadata" for one in prices(values))
        ):
            return True
        is_long = self._prose(span) >= LONG_READ
        if is_long and metadata.declares_an_article:
            return False
        are_cards = 2 * sum(block.pictured and block.linked for block in blocks) > len(blocks)
        if is_long and metadata.is_article and not are_cards:
            return False
        return (
            most(lambda values: any(map(self._is_called_a_price, prices(values))))
            or (
                (are_cards or not is_long)
                and most(lambda values: any(map(self._stands_free, prices(values))))
            )
            or most(lambda values: any(map(self._is_a_listed_code, values.items())))
            or most(lambda values: self._is_described(values, lambda _: True, PLAINLY_LISTED))
        )

    def _has_a_code(self, values: dict[str, Candidate], anchor: int) -> bool:
        return any(
            one.at is not None
            and one.confidence >= PLAINLY_LABELLED
            and (self._line_size(one.at) <= OWN_LINE or 0 <= one.at - anchor <= UNDER_TITLE)
            and not self._is_cited(one.at)
            for name, one in values.items()
            if self._pack.fields[name].type.identifies
        )

    def _is_a_listed_code(self, value: tuple[str, Candidate]) -> bool:
        name, one = value
        is_code = self._pack.fields[name].type.identifies and one.confidence >= PLAINLY_LISTED
        return is_code and not self._is_cited(one.at or 0)

    def _is_described(
        self,
        values: dict[str, Candidate],
        is_near: Callable[[Candidate], bool],
        sure: float = PLAINLY_LABELLED,
    ) -> bool:
        """Whether all else that identifies it is given, as a book is by its author and its publisher."""
        names = [name for name in self._pack.match if name != self._pack.title]
        if self._scanned.metadata.is_article or set(names).isdisjoint(self._pack.needs_one_of):
            return False
        return all((one := values.get(name)) and one.confidence >= sure and is_near(one) for name in names)

    def _is_asked(self, price: Candidate, anchor: int, button: buttons.Control | None) -> bool:
        """Whether this is the price at which a page offers its thing."""
        if price.at is None:
            return price.stage == "metadata"
        away = price.at - anchor
        if button and 0 <= button.at - price.at <= ABOVE_TITLE:
            return abs(away) <= DETAILS or self._is_called_a_price(price)
        if self._line_size(price.at) > OWN_LINE and away:
            return False
        if self._is_called_a_price(price):
            return -UNDER_TITLE <= away <= DETAILS
        return -ABOVE_TITLE <= away <= UNDER_TITLE and self._stands_free(price)

    def _is_called_a_price(self, price: Candidate) -> bool:
        """By a label, by the heading of its column or by the name of its element."""
        if not (amount := self._amounts.get(price.at)):
            return price.stage == "rule" and self._line_size(price.at or 0) <= OWN_LINE
        named = amount.field or self._scanned.prices.features(amount)["called_price"]
        return not self._is_rounded(amount) and bool(
            named or self._scanned.compiled.amounts.is_named(heading_of(self._stream, amount.at))
        )

    def _stands_free(self, price: Candidate) -> bool:
        """Whether nothing makes another amount of it: a sentence, a label or a heading such as "Prize"."""
        if not (amount := self._amounts.get(price.at)) or self._is_rounded(amount):
            return False
        stream, at = self._stream, amount.at
        lead = stream.lower[stream.starts[stream.line_of(at).start] : amount.money.start]
        return not (lead.rstrip().endswith(":") or heading_of(stream, at) or self._line_size(at) > PARAGRAPH)

    def _is_rounded(self, amount: Amount) -> bool:
        return bool(
            _ROUNDED.search(self._stream.lower, amount.money.start, amount.money.stop + len(" crore"))
        )

    def _is_cited(self, at: int) -> bool:
        stream = self._stream
        return any(
            stream.page.tags[e] == "cite" or _CITATION.search(stream.names(e))
            for e in stream.ancestors(at, 6)
        )

    def _is_bare(self, records: range) -> bool:
        return all(size < BARE for size in accumulate(self._lines_beside(records)))

    def _prose(self, records: range) -> int:
        return sum(size for size in self._lines_beside(records) if size > PARAGRAPH)

    def _lines_beside(self, records: range) -> Iterator[int]:
        stream, start = self._stream, 0
        while start < len(stream):
            line = stream.line_of(start)
            if not (records and line.start < records.stop and records.start < line.stop):
                yield self._size(line)
            start = line.stop

    def _line_size(self, fragment: int) -> int:
        return self._size(self._stream.line_of(fragment))

    def _size(self, line: range) -> int:
        """Of what a reader sees of it."""
        if line.start not in self._sizes:
            seen = (self._stream.fragments[n] for n in line if not self._scanned.zones.is_unread(n))
            self._sizes[line.start] = len("".join(seen).encode(errors="replace"))
        return self._sizes[line.start]

    @cached_property
    def _amounts(self) -> dict[int | None, Amount]:
        return {one.at: one for one in reversed(self._scanned.prices.amounts)}

"""The amounts of money on a page, each with what its label says that it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractor.phrases import Hit, Phrases, lowered
from extractor.records.pack import Pack
from extractor.records.values.locales import Locale
from extractor.records.values.money import Money, amounts_in
from extractor.stream import Stream

# How surely a label names its field.
LABELLED, WEAKLY_LABELLED = 2, 1
# A text of more characters than this is a sentence.
MAX_LABEL = 30
# So many characters are read before an amount, between it and its label, and on each side for `other_text`.
MAX_LEAD, MAX_AFTER_LABEL, MAX_OTHER_TEXT = 50, 16, 120

_NEVER = ("", 0)
_HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
_CALLED_NAME = re.compile(r"(?:^| |product[-_]*|item[-_]*|card[-_]*|book[-_]*)(?:title|name)\b")
_OF_AN_ORDER = re.compile(
    r"^(?:#|javascript:|$)|(?:^|[/=])(?:cart|basket|bag|checkout|shipping|delivery)\b", re.I
)
_PER_PIECE = re.compile(r"\b(?:each|cost)\b|^\W*(?:[$£€¥]|usd|eur|gbp)\W*$")
# In the text before an amount's own, these rule it out only by themselves: "Canvas bag" is a product.
_ALSO_IN_NAMES = frozenset(["bag", "basket", "cart", "over", "under", "above", "used", "save"])
_CELLS = frozenset(["td", "th", "dt"])


class Amount(NamedTuple):
    """Money on a page. Its label may name a `field`, and the amounts around it end and start at `floor`
    and `ceiling`. A charge is also a saving or a rate. `other_text` counts the other bytes in its
    fragments.
    """

    money: Money
    at: int
    field: str | None
    strength: int
    is_charge: bool
    floor: int
    ceiling: int
    other_text: int


def _other_text(stream: Stream, money: Money, at: int) -> int:
    start, stop = stream.starts[at], stream.starts[at + 1] - 1
    if money.stop > stop:
        stop = stream.starts[stream.at(money.stop - 1) + 1] - 1
    before = stream.text[max(start, money.start - MAX_OTHER_TEXT) : money.start]
    return len((before + stream.text[money.stop : min(stop, money.stop + MAX_OTHER_TEXT)]).encode())


def _is_a_name(stream: Stream, fragment: int, amount: int) -> bool:
    """Whether it is a heading, or a link beside the amount: "Canvas bag" and "Game over" label nothing."""
    page, link = stream.page, stream.link(fragment)
    if link and link != stream.link(amount):
        return not _OF_AN_ORDER.search(page.attribute(link, "href"))
    return any(
        (page.tags[e] in _HEADINGS or _CALLED_NAME.search(stream.names(e))) and not stream.contains(e, amount)
        for e in stream.ancestors(fragment, 2)
    )


def _ends_a_name(stream: Stream, money: Money, at: int) -> bool:
    """As in <a>花束4</a> 元 or 花束4 <b></b> 元, where a script was to write the price."""
    if money.stop < stream.starts[at + 1]:
        return False
    name = stream.text[max(stream.starts[at], money.start - MAX_LEAD) : money.start]
    if link := stream.link(at):
        return stream.link(stream.at(money.stop - 1)) != link and any(map(str.isalpha, name))
    following = stream.positions[at] + 1
    return name[-1:].isalpha() and following < stream.ends[following] <= stream.positions[at + 1]


def _is_a_mere_word(lead: str, label: Hit, written: str) -> bool:
    """Whether a label such as "was" stands among other words. It then needs a lower price beside it."""
    others = lead[: label.start] + lead[label.stop :]
    word = label.key.isascii() and label.key.isalpha() and label.key.upper() not in written
    return word and ":" not in lead[label.stop :] and any(map(str.isalpha, others))


class AmountFinder:
    def __init__(self, pack: Pack) -> None:
        self._current, self._earlier = pack.laid_out_as("price"), pack.laid_out_as("struck")
        fields = {name: pack.fields[name] for name in (self._current, self._earlier) if name}
        self._before = Phrases(
            [(word, _NEVER) for field in fields.values() for word in field.never_after]
            + [(word, (name, LABELLED)) for name, field in fields.items() for word in field.labels]
            + [
                (word, (name, WEAKLY_LABELLED))
                for name, field in fields.items()
                for word in field.weak_labels
            ]
        )
        self._after = Phrases((word, None) for field in fields.values() for word in field.never_before)
        self.fields = list(fields)

    def find(self, stream: Stream, locale: Locale) -> Iterator[Amount]:
        found = list(amounts_in(stream.text, stream.lower, locale)) if self.fields else []
        meaning = None
        for n, money in enumerate(found):
            at, floor = stream.at(money.start), found[n - 1].stop if n else 0
            # Shops write a price twice, once for screen readers. The second has the label of the first.
            if not (n and found[n - 1].amount == money.amount and money.start - floor <= 1):
                meaning = self._meaning(stream, money, at, floor)
            if money.amount and (meaning or not _ends_a_name(stream, money, at)):
                field, strength = meaning or _NEVER
                charge = meaning == _NEVER or self._is_rate(stream, money)
                ceiling = found[n + 1].start if n + 1 < len(found) else len(stream.text) + MAX_LEAD
                yield Amount(
                    money, at, field or None, strength, charge, floor, ceiling, _other_text(stream, money, at)
                )

    def is_named(self, heading: str) -> bool:
        """Whether a column's heading calls it prices."""
        meanings = (self._before.meanings[hit.key][0] for hit in self._before.find(lowered(heading)))
        return any(meaning != _NEVER for meaning in meanings) or bool(_PER_PIECE.search(heading.lower()))

    def _meaning(self, stream: Stream, money: Money, at: int, floor: int) -> tuple[str, int] | None:
        """What the words before an amount say that it is."""
        start = max(floor, stream.starts[at], money.start - MAX_LEAD)
        lead = stream.lower[start : money.start]
        if lead.endswith(("+", "+ ")) or lead in ("-", "−", "- "):
            return _NEVER
        surely = True
        if not any(map(str.isalpha, lead)) and at:
            label = at - 1 - (at > 1 and len(stream.fragments[at - 1]) == 1)
            start = max(floor, stream.starts[label], stream.starts[at] - MAX_LEAD)
            lead = stream.lower[start : stream.starts[at]].strip()
            if not (lead.endswith(":") or lead in self._before.meanings) and _is_a_name(stream, label, at):
                return None
            # The last word of "Free with $40 orders" is no label of the next line.
            trails = floor and stream.lines[stream.at(floor - 1)] == stream.lines[label] != stream.lines[at]
            surely = (
                lead.endswith(":")
                or (start == stream.starts[label] and lead in self._before.meanings and not trails)
                or (stream.lines[label] == stream.lines[at] and stream.contains(stream.owners[label], at))
                or (
                    len(lead) < MAX_LABEL
                    and any(stream.page.tags[e] in _CELLS for e in stream.ancestors(label, 2))
                )
            )
            if not surely and len(stream.fragments[label]) > MAX_LABEL:
                return None
        hits = list(self._before.find(lead))
        if start < stream.starts[at] and not lead.endswith(":") and len(hits) == 1:
            hits = [hit for hit in hits if hit.key == lead or hit.key not in _ALSO_IN_NAMES]
        meanings = [self._before.meanings[hit.key][0] for hit in hits]
        if surely and _NEVER in meanings and meanings[-1][1] < LABELLED:
            return _NEVER
        if not hits or len(lead[hits[-1].stop :].encode()) > MAX_AFTER_LABEL:
            return None
        best = max(reversed([m for m in meanings if m != _NEVER]), key=lambda m: m[1], default=None)
        if (
            best
            and best[0] == self._earlier
            and _is_a_mere_word(lead, hits[-1], stream.text[start : money.start])
        ):
            return best[0], WEAKLY_LABELLED
        return best

    def _is_rate(self, stream: Stream, money: Money) -> bool:
        """As in "$5 off", "€2/kg" or "$4.99 shipping"."""
        tail = stream.lower[money.stop : money.stop + MAX_LABEL].partition("\n")[0]
        tail = (re.sub(r"\s*/\s*", "/", tail) if "/" in tail else tail).lstrip()
        hit = next(self._after.find(tail), None) if tail else None
        return hit is not None and hit.start == 0 and not tail.startswith(":", hit.stop)

"""Which of a page's amounts are its record's prices, by the words and the markup around each."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from extractor.phrases import Hit, Phrases, lowered
from extractor.records.candidates import Candidate, Slots
from extractor.records.pack import Pack
from extractor.records.values.locales import Locale
from extractor.records.values.money import Money, amounts_in
from extractor.stream import Stream

# Confidence in a bare amount, and what each sign adds.
UNMARKED, LABELLED, WEAKLY_LABELLED, CALLED_PRICE, STRESSED = 0.42, 0.25, 0.15, 0.15, 0.07
STRUCK, IN_LINK, IN_WORDS = 0.75, 0.7, 0.7
# An amount with more bytes of text than this in its fragment is part of a sentence.
MAX_COMPANY = 30
MAX_LEAD, MAX_AFTER_LABEL = 50, 16
# The old price stands within this many fragments of the new one, and is at most this many times as high.
PAIR_DISTANCE, MAX_MARKDOWN = 4, 10

_NEVER = ("", 0.0)
_STRUCK_TAGS = frozenset(["del", "s", "strike"])
_STRUCK = re.compile(r'line-?through|strike(?!="false)|crossed|barr[eé]|tachado')
_FORMER = re.compile(
    r"(?:(?<![a-z])|(?<=price))(?:old|was|regular|rrp|msrp|orig(?:inal)?|compare|before|retail|market)"
    r"(?:(?![a-z])|(?=pri|at))|list-?_?price|price-?_?list\b"
)
_OTHER_AMOUNT = re.compile(
    r"ex(?:cl\w*)?[-_]?(?:tax|vat)|price-tax|shipping|saving|you-?save|per-?unit|instal|monthly"
)
_STRESS = re.compile(r"sale|special|final|current|actual|topay|large|(?<![a-z])(?:now|our|main|big)")
_STRESS_TAGS = frozenset(["b", "strong", "big", "ins", "h1", "h2", "h3"])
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
    and `ceiling`. A charge is also a saving or a rate.
    """

    money: Money
    at: int
    field: str | None
    strength: float
    is_charge: bool
    floor: int
    ceiling: int


class Looks(NamedTuple):
    """What the markup says of an amount. `company` counts the bytes of other text in its fragments."""

    company: int
    struck: bool
    called_price: bool
    stressed: bool
    former: bool
    aside: bool


class _Seen(NamedTuple):
    """A `former` amount would be the earlier price if a lower one stood beside it, unless that is `aside`:
    without tax, or for one unit.
    """

    money: Money
    at: int
    field: str | None
    confidence: float
    labelled: bool
    former: bool
    aside: bool = False


def not_below(earlier: list[Candidate], current: Candidate) -> list[Candidate]:
    """An earlier price is at least the present one."""
    price = Decimal(str(current.value))
    return [one for one in earlier if Decimal(str(one.value)) >= price]


def _company(stream: Stream, amount: Amount) -> int:
    money, most = amount.money, 4 * MAX_COMPANY
    start, stop = stream.starts[amount.at], stream.starts[stream.at(money.stop - 1) + 1] - 1
    before = stream.text[max(start, money.start - most) : money.start]
    return len((before + stream.text[money.stop : min(stop, money.stop + most)]).encode())


def _is_a_name(stream: Stream, fragment: int, amount: int) -> bool:
    """Whether it is a heading, or a link beside the amount: "Canvas bag" and "Game over" label nothing."""
    page, link = stream.page, stream.link(fragment)
    if link and link != stream.link(amount):
        return not _OF_AN_ORDER.search(page.attribute(link, "href"))
    return any(
        (page.tags[e] in _HEADINGS or _CALLED_NAME.search(stream.names(e))) and not stream.holds(e, amount)
        for e in stream.around(fragment, 2)
    )


def _is_a_mere_word(lead: str, label: Hit, written: str) -> bool:
    """Whether a label such as "was" stands among other words. It then needs a lower price beside it."""
    others = lead[: label.start] + lead[label.stop :]
    word = label.key.isascii() and label.key.isalpha() and label.key.upper() not in written
    return word and ":" not in lead[label.stop :] and any(map(str.isalpha, others))


@lru_cache(1 << 12)
def _called(names: str) -> tuple[bool, bool, bool]:
    """Whether elements of these names are stressed, hold an earlier price, or hold another amount."""
    return bool(_STRESS.search(names)), bool(_FORMER.search(names)), bool(_OTHER_AMOUNT.search(names))


class Prices:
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
        hints = [hint.lower() for field in fields.values() for hint in field.hints]
        self._called_price = re.compile("|".join(map(re.escape, hints)) or "$^")
        self.fields = list(fields)

    def find(self, stream: Stream, amounts: list[Amount]) -> Slots:
        """The likely prices, which mark the records of a list."""
        judged = [seen for one in amounts if not one.is_charge and (seen := self._judged(stream, one))]
        slots: Slots = {name: [] for name in self.fields}
        for seen in self._paired(stream, judged):
            if seen.field:
                money, raw = seen.money, stream.text[seen.money.start : seen.money.stop].replace("\t", "")
                slots[seen.field].append(
                    Candidate(
                        money.value,
                        raw,
                        "rule" if seen.labelled else "layout",
                        seen.confidence,
                        seen.at,
                        money.currency,
                    )
                )
        return slots

    def amounts(self, stream: Stream, locale: Locale) -> Iterator[Amount]:
        found = list(amounts_in(stream.text, stream.lower, locale)) if self.fields else []
        meaning = None
        for n, money in enumerate(found):
            floor = found[n - 1].stop if n else 0
            # Shops write a price twice, once for screen readers. The second has the label of the first.
            if not (n and found[n - 1].amount == money.amount and money.start - floor <= 1):
                meaning = self._meaning(stream, money, floor)
            if money.amount:
                field, strength = meaning or _NEVER
                charge = meaning == _NEVER or self._is_rate(stream, money)
                ceiling = found[n + 1].start if n + 1 < len(found) else len(stream.text) + MAX_LEAD
                yield Amount(money, stream.at(money.start), field or None, strength, charge, floor, ceiling)

    def is_named(self, heading: str) -> bool:
        """Whether a column's heading calls it prices."""
        meanings = (self._before.meanings[hit.key][0] for hit in self._before.find(lowered(heading)))
        return any(meaning != _NEVER for meaning in meanings) or bool(_PER_PIECE.search(heading.lower()))

    def looks(self, stream: Stream, amount: Amount) -> Looks:
        last = stream.at(amount.money.stop - 1)
        tags, attributes = stream.page.tags, stream.page.attributes
        elements = [e for e in stream.around(last, 4) if stream.ends[e] - e < 40]
        own = [e for e in elements if len(stream.inside(e)) <= 2 * (last - amount.at + 1) + 1]
        stressed, former, aside = _called(" ".join(map(stream.names, own)))
        return Looks(
            _company(stream, amount),
            any(tags[e] in _STRUCK_TAGS or _STRUCK.search(attributes[e]) for e in own),
            any(self._called_price.search(stream.names(e)) for e in elements),
            stressed or any(tags[e] in _STRESS_TAGS for e in own),
            former,
            aside,
        )

    def _judged(self, stream: Stream, amount: Amount) -> _Seen | None:
        money, at, labelled = amount.money, amount.at, amount.field is not None
        if _company(stream, amount) > MAX_COMPANY * (1.6 if labelled else 1):
            return None
        looks = self.looks(stream, amount)
        if looks.struck:
            return _Seen(money, at, self._earlier, STRUCK, False, False)
        field, bonus = amount.field or self._current, amount.strength
        if field == self._earlier and bonus == LABELLED:
            return _Seen(money, at, field, STRUCK + STRESSED, True, False)
        confidence = UNMARKED + bonus + CALLED_PRICE * looks.called_price + STRESSED * looks.stressed
        confidence *= IN_LINK if stream.link(at) is not None else 1
        if looks.aside:
            return _Seen(money, at, self._current, confidence * IN_WORDS, labelled, False, aside=True)
        confidence *= IN_WORDS if looks.company > 4 and not labelled else 1
        former = field == self._earlier or (bonus < LABELLED and looks.former)
        return _Seen(money, at, self._current, confidence, labelled, former)

    def _meaning(self, stream: Stream, money: Money, floor: int) -> tuple[str, float] | None:
        """What the words before an amount say that it is."""
        at = stream.at(money.start)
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
                or (stream.lines[label] == stream.lines[at] and stream.holds(stream.owners[label], at))
                or (
                    len(lead) < MAX_COMPANY
                    and any(stream.page.tags[e] in _CELLS for e in stream.around(label, 2))
                )
            )
            if not surely and len(stream.fragments[label]) > MAX_COMPANY:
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
        tail = stream.lower[money.stop : money.stop + MAX_COMPANY].partition("\n")[0]
        tail = (re.sub(r"\s*/\s*", "/", tail) if "/" in tail else tail).lstrip()
        hit = next(self._after.find(tail), None) if tail else None
        return hit is not None and hit.start == 0 and not tail.startswith(":", hit.stop)

    def _paired(self, stream: Stream, amounts: list[_Seen]) -> list[_Seen]:
        """Of two prices side by side, the higher is the earlier if it is marked so, or nothing parts them."""
        distinct = [
            n for n, s in enumerate(amounts) if not n or s.money.amount != amounts[n - 1].money.amount
        ]
        for left, right in pairwise(distinct):
            one, other = amounts[right - 1], amounts[right]
            low, high = sorted((one, other), key=lambda seen: seen.money.amount)
            near = other.at - stream.at(one.money.stop - 1) <= PAIR_DISTANCE
            if (
                not near
                or {low.field, high.field} != {self._current}
                or low.money.currency != high.money.currency
            ):
                continue
            touching = not stream.text[one.money.stop : other.money.start].strip()
            if (
                (high.former or touching)
                and not low.aside
                and high.money.amount <= MAX_MARKDOWN * low.money.amount
            ):
                for n in range(left, right) if high is one else [right]:
                    amounts[n] = amounts[n]._replace(field=self._earlier, confidence=STRUCK - STRESSED)
        return amounts

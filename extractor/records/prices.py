"""Which of a page's amounts are its record's prices, by the words and the markup around each."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from extractor.records.candidates import Candidate, Slots
from extractor.records.pack import Pack
from extractor.records.phrases import Phrases
from extractor.records.stream import Stream
from extractor.records.values.locales import Locale
from extractor.records.values.money import Money, amounts_in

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
    r"old|(?<![a-z])was|regular|list-?_?price|price-?_?list\b|rrp|msrp|orig|compare|before|retail|market"
)
_OTHER_AMOUNT = re.compile(
    r"ex(?:cl\w*)?[-_]?(?:tax|vat)|price-tax|shipping|saving|you-?save|per-?unit|instal|monthly"
)
_STRESS = re.compile(r"sale|special|final|current|now|our|actual|topay|main|big|large")
_STRESS_TAGS = frozenset(["b", "strong", "big", "ins", "h1", "h2", "h3"])
_CELLS = frozenset(["td", "th", "dt"])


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

    def find(self, stream: Stream, locale: Locale) -> Slots:
        slots: Slots = {name: [] for name in self.fields}
        for seen in self._paired(stream, list(self._each(stream, locale))) if slots else ():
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

    def _each(self, stream: Stream, locale: Locale) -> Iterator[_Seen]:
        last, meaning = None, None
        for money in amounts_in(stream.text, stream.lower, locale):
            # Shops write a price twice, once for screen readers. The second has the label of the first.
            if not (last and last.amount == money.amount and money.start - last.stop <= 1):
                meaning = self._meaning(stream, money, last.stop if last else 0)
            last = money
            wanted = money.amount and meaning != _NEVER and not self._is_rate(stream, money)
            if wanted and (seen := self._judged(stream, money, meaning)):
                yield seen

    def _judged(self, stream: Stream, money: Money, meaning: tuple[str, float] | None) -> _Seen | None:
        at, last = stream.at(money.start), stream.at(money.stop - 1)
        beside = (
            stream.text[stream.starts[at] : money.start]
            + stream.text[money.stop : stream.starts[last + 1] - 1]
        )
        company = len(beside[: 4 * MAX_COMPANY].encode())
        if company > MAX_COMPANY * (1.6 if meaning else 1):
            return None
        tags, attributes = stream.page.tags, stream.page.attributes
        elements = [e for e in stream.around(last, 4) if stream.ends[e] - e < 40]
        own = [e for e in elements if len(stream.inside(e)) <= 2 * (last - at + 1) + 1]
        names = " ".join(map(stream.names, own))
        if any(tags[e] in _STRUCK_TAGS or _STRUCK.search(attributes[e]) for e in own):
            return _Seen(money, at, self._earlier, STRUCK, False, False)
        field, bonus = meaning or (self._current, 0.0)
        if field == self._earlier and bonus == LABELLED:
            return _Seen(money, at, field, STRUCK + STRESSED, True, False)
        confidence = UNMARKED + bonus
        confidence += CALLED_PRICE * any(self._called_price.search(stream.names(e)) for e in elements)
        confidence += STRESSED * bool(_STRESS.search(names) or any(tags[e] in _STRESS_TAGS for e in own))
        confidence *= IN_LINK if stream.link(at) is not None else 1
        if _OTHER_AMOUNT.search(names):
            return _Seen(money, at, self._current, confidence * IN_WORDS, bool(meaning), False, aside=True)
        confidence *= IN_WORDS if company > 4 and not meaning else 1
        former = field == self._earlier or (
            bonus < LABELLED and bool(_FORMER.search(names.replace("bold", "")))
        )
        return _Seen(money, at, self._current, confidence, bool(meaning), former)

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
            surely = (
                lead.endswith(":")
                or (start == stream.starts[label] and lead in self._before.meanings)
                or (stream.lines[label] == stream.lines[at] and stream.holds(stream.owners[label], at))
                or (
                    len(lead) < MAX_COMPANY
                    and any(stream.page.tags[e] in _CELLS for e in stream.around(label, 2))
                )
            )
            if not surely and len(stream.fragments[label]) > MAX_COMPANY:
                return None
        hits = list(self._before.find(lead))
        meanings = [self._before.meanings[hit.key][0] for hit in hits]
        if surely and _NEVER in meanings and meanings[-1][1] < LABELLED:
            return _NEVER
        if not hits or len(lead[hits[-1].stop :].encode()) > MAX_AFTER_LABEL:
            return None
        return max(reversed([m for m in meanings if m != _NEVER]), key=lambda m: m[1], default=None)

    def _is_rate(self, stream: Stream, money: Money) -> bool:
        """As in "$5 off", "€2/kg" or "$4.99 shipping"."""
        tail = stream.lower[money.stop : money.stop + MAX_COMPANY].partition("\n")[0]
        tail = re.sub(r"\s*/\s*", "/", tail).lstrip()
        hit = next(self._after.find(tail), None)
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

"""How a feed writes its numbers and times. One value that leaves no doubt tells how to read the others."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from babel.numbers import is_currency

from extractor.messages import _
from extractor.records.values.dates import iso_date
from extractor.records.values.kinds import KINDS, ParsedValue, RawValue
from extractor.records.values.locales import Locale
from suchlike.errors import require

DAY = 24 * 3600
# Spreadsheets count days from here.
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)

_SLASHED = re.compile(r"(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\d/-])")
_CLOCK = re.compile(
    r"[T ,]+(上午|下午)? ?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\d\d:?\d\d)?$", re.I
)
_ZONED = re.compile(r":\d\d ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d)$", re.I)
_SHORT_YEAR = re.compile(r"(?<=[a-z]{3})[- ](\d\d)$", re.I)
_DECIMAL_MARK = re.compile(r"\d([.,])(?:\d\d?|\d{4})(?![\d.,])")
_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")


class Notation:
    def __init__(self) -> None:
        self._months_first, self._decimal_marks = set[bool](), set[str]()

    def note_date(self, text: str) -> None:
        if (date := _SLASHED.match(text)) and max(int(date[1]), int(date[3])) > 12:
            self._months_first.add(int(date[3]) > 12)

    def note_price(self, text: str) -> None:
        self._decimal_marks.update(_DECIMAL_MARK.findall(text))

    def price(self, text: str, locale: Locale) -> ParsedValue:
        if re.match(r"-|.*\d[eE][+-]?\d", text):
            return ParsedValue(None)
        code = next(filter(is_currency, _CODE.findall(text)), None)
        bare = _CODE.sub("", text).strip() if code else text
        if _THREE_DIGITS.fullmatch(bare):
            if self._decimal_marks == {","}:
                bare = bare.replace(".", "")
            elif code and self._decimal_marks != {"."}:
                return ParsedValue(KINDS["price"].parse(RawValue(text, locale, {}, False)).value, code)
            else:
                require(
                    self._decimal_marks == {"."},
                    _("{text} may have decimals or thousands; add its cents", text=repr(text)),
                )
        value, currency = KINDS["price"].parse(RawValue(bare, locale, {}, True))
        return ParsedValue(value, code or currency)

    def date(self, text: str) -> str:
        """With its year first, if the feed tells which of its numbers is the month."""
        return readings[0] if len(readings := self._readings(text)) == 1 else text

    def seen(self, text: str) -> float:
        seconds, *others = self.times(text)
        require(not others, self.doubt(text))
        # A later one would overrule every real sighting. A day allows for time zones.
        require(
            0 < seconds < time.time() + DAY, _("{text} is in the future, or before 1970", text=repr(text))
        )
        return min(seconds, time.time())

    def times(self, text: str, *, is_end: bool = False) -> list[float]:
        """Each time that it may mean, in UTC unless it says otherwise. A period ends with its last day."""
        found = []
        for reading in self._readings(text):
            with suppress(ValueError, OverflowError):
                found.append(_moment(reading).timestamp())
        require(
            found, _("{text} is not a time such as 2026-05-04 or 2026-05-04T08:00Z", text=repr(text[:60]))
        )
        is_day = is_end and not _ZONED.search(text)
        return [one + DAY * (is_day and not one % DAY) for one in found]

    @staticmethod
    def doubt(text: str) -> str:
        return _("{text} may start with its day or its month; write it as 2026-05-04", text=repr(text))

    def _readings(self, text: str) -> list[str]:
        if not (date := _SLASHED.match(text)):
            return [text]
        year = date[4] if len(date[4]) == 4 else time.strptime(date[4], "%y").tm_year
        pairs = {True: (int(date[1]), int(date[3])), False: (int(date[3]), int(date[1]))}
        orders = self._months_first if len(self._months_first) == 1 else pairs
        dates = {
            f"{year}-{month:02}-{day:02}" for month, day in map(pairs.__getitem__, orders) if month <= 12
        }
        return [one + text[date.end() :] for one in sorted(dates)]


def _moment(text: str) -> datetime:
    if re.fullmatch(r"\d{10}", text):
        return datetime.fromtimestamp(int(text), UTC)
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", text):
        return _DAY_ZERO + timedelta(days=float(text.replace(",", ".")))
    try:
        when = datetime.fromisoformat(text)
    except ValueError:
        clock = _CLOCK.search(text)
        day = iso_date(_SHORT_YEAR.sub(r" 20\1", text[: clock.start()] if clock else text), Locale()) or ""
        if ":" in text and not clock:
            raise
        half, hour, minute, second, suffix, zone = clock.groups("") if clock else ("", "0", "0", "", "", "")
        half = (half or suffix).lower()
        hours = int(hour) % 12 + 12 * (half in ("pm", "下午")) if half else int(hour)
        when = datetime.fromisoformat(
            f"{day}T{hours:02}:{minute:0>2}:{second:0>2}{zone * (zone[1:2].isdigit())}"
        )
    return when.replace(tzinfo=when.tzinfo or UTC)

"""Dates to ISO, at the precision that they were given in."""

import re
import tomllib
import unicodedata
from datetime import date
from functools import cache
from importlib.resources import files

from extractor.records.values.locales import Locale

_YEAR = r"(?<![\d])(?P<y>1[4-9]\d\d|20\d\d)"
_WORD = r"(?P<w>[^\W\d_]{3,12})\.?"
_DAY = r"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th|er|º|o)?(?!\d)"
_GAP = r"[\s,./-]*(?:(?:de|del|of)\s+)?"
_ERAS = {"民国": 1911, "民國": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERA = re.compile(rf"({'|'.join(_ERAS)})\s*(\d{{1,3}}|元)")
# The most exact first.
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}\s*[年년./-]\s*(?P<m>\d\d?)\s*[月월./-]\s*(?P<d>\d\d?)(?!\d)",
        rf"(?<!\d)(?P<a>\d\d?)\s?(?P<s>[./-])\s?(?P<b>\d\d?)\s?[./-]\s?{_YEAR}(?!\d)",
        rf"{_DAY}{_GAP}{_WORD}{_GAP}{_YEAR}(?!\d)",
        rf"{_WORD}\s*{_DAY}{_GAP}{_YEAR}(?!\d)",
        rf"{_YEAR}\.?\s+{_WORD}\s+{_DAY}",
        rf"{_YEAR}(?P<m>[01]\d)(?P<d>[0-3]\d)(?!\d)",
        r"(?<![\d./-])(?P<a>\d\d?)(?P<s>[./])(?P<b>\d\d?)[./](?P<short>\d\d)(?![\d./-])",
        rf"{_WORD}{_GAP}{_YEAR}(?!\d)",
        rf"{_YEAR}\s*[年년./-]\s*(?P<m>\d\d?)(?!\d)",
        rf"(?<![\d./-])(?P<m>\d\d?)\s?[./-]\s?{_YEAR}(?!\d)",
        rf"{_YEAR}(?P<m>[01]\d)(?!\d)",
        rf"{_YEAR}(?!\d)",
    )
]
# A year of two digits below this is of the present century.
_CENTURY_TURN = 50


def iso_date(text: str, locale: Locale) -> str | None:
    """The first date in the text. 05/06/2010 is month first only on American pages."""
    text = unicodedata.normalize("NFKC", text[:100]).lower()
    if not any(map(str.isdigit, text)):
        return None
    text = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    first: tuple[int, str] | None = None
    for form in _FORMS:
        match = form.search(text, 0, first[0] if first else len(text))
        if match and (iso := _iso(match, locale)):
            first = match.start(), iso
    return first[1] if first else None


def _iso(match: re.Match[str], locale: Locale) -> str | None:
    parts = match.groupdict()
    numbers = {name: int(part) for name, part in parts.items() if part.isdecimal()}
    short = numbers.get("short", 0)
    year = numbers.get("y") or short + (2000 if short < _CENTURY_TURN else 1900)
    month, day = numbers.get("m"), numbers.get("d")
    if "w" in parts and not (month := _month(parts["w"], locale.language)):
        return None
    if "a" in numbers:
        day, month = numbers["a"], numbers["b"]
        american = locale.language == "en" and locale.region in ("", "US") and parts["s"] != "."
        if month > 12 or (american and day <= 12):
            day, month = month, day
    try:
        whole = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except ValueError:
        return None
    return whole[: 4 if month is None else 7 if day is None else 10]


def _month(word: str, language: str) -> int | None:
    tables = _months()
    return next((own[word] for own in (tables.get(language, {}), *tables.values()) if word in own), None)


@cache
def _months() -> dict[str, dict[str, int]]:
    table = tomllib.loads((files("extractor.records.values") / "months.toml").read_text("utf-8"))
    return {
        language: {name: number for number, forms in enumerate(months, 1) for name in forms.split("|")}
        | {"sept": 9}
        for language, months in table.items()
    }

"""Finding a typed value in a text, and cutting its like out of another."""

import re
from datetime import date
from decimal import Decimal
from functools import lru_cache

from extractor.names import fold

# So many tokens beside a value are kept.
AFFIX_TOKENS = 8
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_TOKEN = re.compile(rf"\s*(?:{_LETTER}+|\d+|\S)\s*")
_WITHIN = re.compile(rf"(?<={_LETTER}){_LETTER}|(?<=\d)[.,]?\d|(?<=\d[.,])\d")
_NUMBER = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*")
# A text that is labelled "Width:" must start so, since "Seat width:" is another.
_LABEL = re.compile(r"(?:[^\W\d]++ ?){1,3}[:：] ?")
_SAVED_NUMBER = re.compile(r"[$€£¥]?(?P<plain>\d+(?:[.,]\d+)*)[€]?|(?P<exponent>\d(?:\.\d+)?e[+-]\d\d)")
_PLAIN = str.maketrans("‘’“”–—−", "''\"\"---")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATE = re.compile(
    r"\d{1,4}[-./年] ?\d\d?[-./月] ?\d{1,4}日?|(?:\d\d?\w{0,2}\.? \w{3,9}\.?|\w{3,9}\.? \d\d?\w{0,2}),? \d{4}"
)

Span = tuple[int, int]


@lru_cache(20_000)
def key(text: str) -> str:
    return fold(text).translate(_PLAIN)


def shape(text: str) -> str:
    """As "$9" for "$9,970", and "a" for any words."""
    return re.sub(r"[^\W\d]+(?:[\s'.,&-]+[^\W\d]+)*\.?", "a", _NUMBER.sub("9", text)).replace(" ", "")


def find(typed: str, text: str) -> Span | None:
    """Where the text has the value, but not within a word or a number."""
    if not (wanted := key(typed)) or wanted not in key(text):
        return None
    if wanted == key(text):
        return 0, len(text)
    pieces = list(map(key, text))
    offsets = [n for n, piece in enumerate(pieces) for _ in piece]
    for match in re.finditer(re.escape(wanted), "".join(pieces)):
        start, stop = offsets[match.start()], offsets[match.end() - 1] + 1
        if not (_WITHIN.match(text, start) or _WITHIN.match(text, stop)):
            return start, stop
    return None


def find_resaved(typed: str, text: str) -> Span | None:
    """Where the text has what a spreadsheet would save as this number or date."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        return next((match.span() for match in _DATE.finditer(text) if _is_day(typed, match[0])), None)
    if saved := _SAVED_NUMBER.fullmatch(key(typed)):
        wanted = Decimal(saved[0]) if saved["exponent"] else _number(saved["plain"])
        for match in _NUMBER.finditer(text):
            number = _number(match[0])
            if number == wanted or (text.startswith("%", match.end()) and number == 100 * wanted):
                return match.span()
    return None


def _number(text: str) -> Decimal:
    """A last mark before other than three digits is the decimal one."""
    *groups, last = re.split(r"\D", text)
    marks = re.findall(r"\D", text)
    is_decimal = bool(groups) and (len(last) != 3 or len(set(marks)) > 1 or groups == ["0"])
    return Decimal("".join(groups) + "." * is_decimal + last)


def _is_day(typed: str, text: str) -> bool:
    try:
        day = date.fromisoformat(typed)
    except ValueError:
        return False
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    numbers += [n for n, month in enumerate(_MONTHS, 1) if month in text.lower()]
    return sorted(numbers) == sorted([day.year, day.month, day.day])


def affixes(text: str, span: Span) -> tuple[str, str]:
    before, after = _TOKEN.findall(text[: span[0]]), _TOKEN.findall(text[span[1] :])
    return "".join(before[-AFFIX_TOKENS:]), "".join(after[:AFFIX_TOKENS])


def cut(text: str, prefix: str, value: str, suffix: str) -> tuple[str, float]:
    """The part of a text that is like the value, and the share of its two ends that the affixes confirm.

    An affix may hold other values, so as much of it counts as is found, from the value outwards.
    """
    start, sure = 0, 1.0
    alike = _like(value)
    if _LABEL.fullmatch(prefix) and not key(text).startswith(key(prefix)):
        return "", 0.0
    if prefix:
        tokens = _TOKEN.findall(prefix)
        tails = ("".join(tokens[n:]).strip() for n in range(len(tokens)))
        tail = next((tail for tail in tails if _places(tail, text)), "")
        is_worded = any(map(str.isalpha, tail))
        if prefix.rstrip().endswith((":", "：")) and not is_worded and any(map(str.isalpha, prefix)):
            return "", 0.0
        if tail:
            places = _places(tail, text)
            start = places[min(len(places), max(1, len(_places(tail, prefix)))) - 1][1]
            sure = 1.0 if is_worded or tail == prefix.strip() else 0.7
        elif alike and (match := alike.search(text)):
            start, sure = match.start(), 0.4
        else:
            return "", 0.0
    rest = text[start:].strip()
    if not suffix:
        return rest, sure
    tokens = _TOKEN.findall(suffix)
    for head in ("".join(tokens[:n]).strip() for n in range(len(tokens), 0, -1)):
        is_worded = any(map(str.isalpha, head))
        # A dash between spaces is not the one in a name.
        mark = " " + head if suffix[0] == " " and not is_worded else head
        if places := [place for place in _places(mark, rest) if place[0]]:
            stop = places[min(len(places) - 1, len(_places(mark, value)))][0]
            return rest[:stop].strip(), sure * (1.0 if is_worded or head == suffix.strip() else 0.7)
    if alike and (match := alike.match(rest)):
        return match[0], sure * 0.6
    if suffix.strip()[:1].isalnum():
        return " ".join(rest.split()[: len(value.split())]), sure * 0.3
    return rest, sure * 0.4


def _places(affix: str, text: str) -> list[Span]:
    spans = (match.span() for match in _pattern(affix).finditer(text))
    return [(a, b) for a, b in spans if not (_WITHIN.match(text, a) or _WITHIN.match(text, b))]


@lru_cache(4096)
def _pattern(affix: str) -> re.Pattern[str]:
    return re.compile(re.escape(affix), re.IGNORECASE)


@lru_cache(1024)
def _like(value: str) -> re.Pattern[str] | None:
    """A pattern for values of this shape, if it has numbers to go by."""
    if not any(map(str.isdigit, value)) or len(_TOKEN.findall(value)) > AFFIX_TOKENS:
        return None
    return re.compile(r"\d+(?:[.,]\d+)*".join(map(re.escape, _NUMBER.split(value))))

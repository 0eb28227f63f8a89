"""The kinds of field. Each parses, compares and renders its own values. A new one goes only here."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from extractor.names import fold, has_han, tidy
from extractor.records.candidates import Value
from extractor.records.values.codes import code_of, declared_code, gtin_of, isbn_of
from extractor.records.values.currencies import currency_of
from extractor.records.values.dates import iso_date
from extractor.records.values.locales import Locale
from extractor.records.values.money import is_free, machine_money, money_of
from extractor.records.values.people import people_of

_STEP = re.compile(r"\t|[>›»＞→|]|\s/\s|::|(?<=[㐀-鿿]) ?-> ?")
_ITEM = re.compile(r"[\t\n;；，、|·•／]|(?<!\d),|,(?!\d)|\s/|/\s|(?<=\w{3})/|(?<=[㐀-鿿])/")
_MORE = re.compile(r"(?:and|&|more|(?:see|show) (?:all|more)|更多)\W*", re.I)
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:[.,]\d+)?|(?<=[㐀-鿿])\d+(?:\.\d+)?")


class RawValue(NamedTuple):
    """Text to parse, with its page's locale and its field's choices."""

    text: str
    locale: Locale
    choices: Mapping[str, Sequence[str]]
    in_metadata: bool


class ParsedValue(NamedTuple):
    """`value` is None or empty if the text holds none."""

    value: Value | None
    currency: str | None = None


@dataclass(frozen=True)
class FieldKind:
    parse: Callable[[RawValue], ParsedValue]
    # The values of `layout` that a field of this kind may have.
    layouts: tuple[str, ...] = ()
    # What joins the parts in a cell. Only a kind whose values are lists has one.
    separator: str = ""
    # Each part narrows the one before it.
    is_hierarchy: bool = False
    is_amount: bool = False
    has_choices: bool = False
    # It is the currency of the record's price, so the pack need not say how to find it.
    comes_with_price: bool = False
    may_be_url: bool = False
    # It cannot be mistaken for running text.
    is_self_evident: bool = False
    # No two things share a value.
    identifies: bool = False
    # A guess that is the same all over a site is part of its template.
    guesses_vary: bool = False
    # Its words find an item in the catalogue.
    is_searched: bool = True

    @property
    def is_list(self) -> bool:
        return bool(self.separator)

    def parts(self, value: Value) -> list[str]:
        """A variant is one part: its values in a row."""
        if isinstance(value, str):
            return [value]
        return [one if isinstance(one, str) else " ".join(filter(None, one.values())) for one in value]

    def key(self, value: Value) -> str:
        """Equal for two readings of one value."""
        return fold("\0".join(self.parts(value)))

    def match_text(self, value: Value) -> str:
        """What shops are compared by. A list goes by its first part: Hesse, Hermann is Hermann Hesse."""
        first = self.parts(value)[0]
        if not self.is_list or has_han(first):
            return first
        return " ".join(sorted(first.casefold().replace(",", " ").split()))

    def render(self, value: Value | None) -> str | Decimal | None:
        """As a spreadsheet's cell."""
        if value is None:
            return None
        text = (self.separator or "; ").join(self.parts(value))
        return Decimal(text) if self.is_amount and re.fullmatch(r"\d+\.\d+", text) else text


def path_of(text: str) -> list[str]:
    steps = (step.strip(" /\\-–,:：·") for step in _STEP.split(text))
    return list(dict.fromkeys(step for step in steps if any(map(str.isalnum, step))))


def _text(raw: RawValue) -> ParsedValue:
    text = tidy(raw.text).strip(" :：,，;；|/")
    return ParsedValue(text if any(map(str.isalnum, text)) else None)


def _price(raw: RawValue) -> ParsedValue:
    money = (machine_money if raw.in_metadata else money_of)(raw.text.strip(), raw.locale)
    if money and (money.amount or is_free(raw.text)):
        return ParsedValue(money.value, money.currency)
    return ParsedValue(None)


def _list(raw: RawValue) -> ParsedValue:
    items = (tidy(item).strip(" :：/").removeprefix("and ") for item in _ITEM.split(raw.text))
    kept = {fold(item): item for item in items if any(map(str.isalnum, item)) and not _MORE.fullmatch(item)}
    return ParsedValue(list(kept.values()))


def _number(raw: RawValue) -> ParsedValue:
    found = _NUMBER.search(raw.text)
    return ParsedValue(found and re.sub(r",(?=\d{3}(?!\d))", "", found[0]).replace(",", "."))


def _choice(raw: RawValue) -> ParsedValue:
    said = fold(re.split("schema(?:.org/|:)", raw.text)[-1].replace("_", " "))
    return ParsedValue(next((c for c, words in raw.choices.items() if said in _folded(c, *words)), None))


@lru_cache(256)
def _folded(*words: str) -> frozenset[str]:
    return frozenset(map(fold, words))


def _code(raw: RawValue) -> ParsedValue:
    return ParsedValue((declared_code if raw.in_metadata else code_of)(raw.text))


def _identifier(parse: Callable[[RawValue], ParsedValue]) -> FieldKind:
    return FieldKind(parse, layouts=("address",), is_self_evident=True, identifies=True)


KINDS = {
    "text": FieldKind(_text, layouts=("title", "maker"), may_be_url=True),
    "people": FieldKind(
        lambda raw: ParsedValue(people_of(raw.text, raw.locale)),
        layouts=("name",),
        separator="; ",
        guesses_vary=True,
    ),
    "date": FieldKind(
        lambda raw: ParsedValue(iso_date(raw.text, raw.locale)),
        is_self_evident=True,
        guesses_vary=True,
        is_searched=False,
    ),
    "price": FieldKind(
        _price,
        layouts=("price", "struck"),
        is_amount=True,
        is_self_evident=True,
        guesses_vary=True,
        is_searched=False,
    ),
    "currency": FieldKind(
        lambda raw: ParsedValue(currency_of(raw.text, raw.locale)), comes_with_price=True, is_searched=False
    ),
    "number": FieldKind(_number, is_self_evident=True),
    "isbn": _identifier(lambda raw: ParsedValue(isbn_of(raw.text))),
    "gtin": _identifier(lambda raw: ParsedValue(gtin_of(raw.text))),
    "code": _identifier(_code),
    # The maker's number. Unlike a code, it may be the same for all sizes.
    "model": FieldKind(lambda raw: ParsedValue(code_of(raw.text)), is_self_evident=True),
    "list": FieldKind(_list, separator="; "),
    # No text has them. `declared` takes them whole from the metadata.
    "variants": FieldKind(lambda _: ParsedValue(None), separator="; "),
    "path": FieldKind(
        lambda raw: ParsedValue(path_of(raw.text)),
        layouts=("breadcrumb",),
        separator=" > ",
        is_hierarchy=True,
    ),
    "choice": FieldKind(_choice, has_choices=True, may_be_url=True),
}

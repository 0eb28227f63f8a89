"""Reading raw text as a value of a field's kind."""

import re

from extractor.markup import UnreadablePage
from extractor.names import fold, tidy
from extractor.records.candidates import Candidate, Stage, Value
from extractor.records.pack import PATTERN_SECONDS, Field, compiled
from extractor.records.values.codes import code_of, gtin_of, isbn_of
from extractor.records.values.dates import iso_date
from extractor.records.values.locales import Locale
from extractor.records.values.money import currency_of, machine_money, money_of
from extractor.records.values.people import people_of

MAX_TEXT = 2000
_STEP = re.compile(r"\t|[>›»＞→|]|\s/\s|::|(?<=[㐀-鿿]) ?-> ?")
_NUMBER = re.compile(r"(?<![\w.])-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:[.,]\d+)?|(?<=[㐀-鿿])\d+(?:\.\d+)?")


def read_value(
    field: Field, raw: str, locale: Locale, stage: Stage, confidence: float, at: int | None = None
) -> Candidate | None:
    text = raw = raw[:MAX_TEXT]
    if field.drop:
        try:
            text = compiled(field.drop).sub("", raw, timeout=PATTERN_SECONDS)
        except TimeoutError:
            raise UnreadablePage(f"the pattern {field.drop[:40]} is too slow") from None
    if field.kind == "price":
        money = (machine_money if stage == "metadata" else money_of)(text.strip(), locale)
        return (
            Candidate(money.value, raw, stage, confidence, at, money.currency)
            if money and money.amount
            else None
        )
    value = _value(field, text, locale)
    return Candidate(value, raw, stage, confidence, at) if value else None


def path_of(text: str) -> list[str]:
    steps = (step.strip(" /\\-–,:：·") for step in _STEP.split(text))
    return list(dict.fromkeys(step for step in steps if any(map(str.isalnum, step))))


def _value(field: Field, raw: str, locale: Locale) -> Value | None:
    match field.kind:
        case "people":
            return people_of(raw, locale)
        case "path":
            return path_of(raw)
        case "date":
            return iso_date(raw, locale)
        case "currency":
            return currency_of(raw, locale)
        case "isbn":
            return isbn_of(raw)
        case "gtin":
            return gtin_of(raw)
        case "code":
            return code_of(raw)
        case "number":
            found = _NUMBER.search(raw)
            return found and re.sub(r",(?=\d{3}(?!\d))", "", found[0]).replace(",", ".")
        case "choice":
            said = fold(raw.rpartition("schema.org/")[2])
            return next((c for c, words in field.choices.items() if said in map(fold, [c, *words])), None)
    text = tidy(raw).strip(" :：,，;；|/")
    return text if any(map(str.isalnum, text)) else None

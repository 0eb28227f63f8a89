"""Raw text as a candidate for a field."""

from extractor.markup import UnreadablePage
from extractor.records.candidates import Candidate, Stage
from extractor.records.pack import PATTERN_SECONDS, Field, compiled
from extractor.records.values.kinds import RawValue
from extractor.records.values.locales import Locale

MAX_TEXT = 2000


def read_value(
    field: Field, raw: str, locale: Locale, stage: Stage, confidence: float, at: int | None = None
) -> Candidate | None:
    text = raw = raw[:MAX_TEXT]
    if field.drop:
        try:
            text = compiled(field.drop).sub("", raw, timeout=PATTERN_SECONDS)
        except TimeoutError:
            raise UnreadablePage(f"the pattern {field.drop[:40]} is too slow") from None
    value, currency = field.type.parse(RawValue(text, locale, field.choices, stage == "metadata"))
    return Candidate(value, raw, stage, confidence, at, currency) if value else None

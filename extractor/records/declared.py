"""Candidates from a page's metadata."""

from collections.abc import Iterator

from extractor.records.candidates import Candidate
from extractor.records.metadata import Metadata, Thing
from extractor.records.pack import Field
from extractor.records.parsing import read_value
from extractor.records.values.locales import Locale

# Confidence by the first path in the pack that the page has, and what each later one keeps of that.
DECLARED, EACH_LATER = 0.88, 0.85
# Scripts hold prices in cents and other values that are not meant to be shown.
IN_STATE = 0.5
# What a shop calls a category in its metadata is seldom the whole path.
_ONE_STEP = 0.6


def values(
    field: Field, things: list[Thing], metadata: Metadata | None, locale: Locale
) -> Iterator[Candidate]:
    confidence = DECLARED
    if field.kind == "variants":
        if variants := next(filter(None, (thing.properties.get("variants") for thing in things)), None):
            yield Candidate(variants, str(field.type.render(variants)), "metadata", confidence)
        return
    for path in field.metadata:
        texts = metadata.texts(path, things) if metadata else [text for t in things for text in t.texts(path)]
        texts = [text for text in texts if field.type.may_be_url or "://" not in text]
        if field.type.is_list:
            texts = ["\t".join(texts)]
        found = [
            one for text in texts[:20] if (one := read_value(field, text, locale, "metadata", confidence))
        ]
        if found:
            # Where several things are declared, the first of the choices wins.
            order = list(field.choices)
            best = min(found, key=lambda one: order.index(str(one.value))) if order else found[0]
            yield best.scaled(_ONE_STEP) if field.type.is_hierarchy and len(best.value) == 1 else best
            confidence *= EACH_LATER


def in_state(field: Field, things: list[Thing], locale: Locale) -> Iterator[Candidate]:
    return (one.scaled(IN_STATE / DECLARED) for one in values(field, things, None, locale))

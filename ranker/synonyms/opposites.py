"""Terms that an affix makes opposites: wired and wireless, 有线 and 无线."""

import re

from ranker.synonyms.terms import squeezed

_NEGATED = re.compile(r"\b(?:un|non|anti|dis)[- ]?([a-z]{3,})|([a-z]{3,})[- ]?(?:less|free)\b|[无不非](\w)")
# What may follow the root in the word that affirms it.
_ENDINGS = ("", "s", "d", "ed", "ful")


def affirmed(term: str) -> set[str]:
    """The ways to write what a term denies, without spaces. It must be in simplified characters."""
    forms = set()
    for found in _NEGATED.finditer(term):
        prefixed, suffixed, character = found.groups()
        if suffixed:
            roots = [suffixed + ending for ending in _ENDINGS] + [f"{suffixed}{suffixed[-1]}ed"]
        else:
            roots = [prefixed] if prefixed else [character, f"有{character}"]
        forms |= {squeezed(term[: found.start()] + root + term[found.end() :]) for root in roots}
    return forms

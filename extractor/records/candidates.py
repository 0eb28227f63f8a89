"""Values that a field might have, and the records that hold them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple, Self

# A list holds texts, or else variants, each a dict of texts.
Value = str | list[Any]
# How many records a page has.
Records = Literal["auto", "one", "many"]
Stage = Literal["rule", "layout", "metadata", "page title", "assumed"]

# Below this, no value is better than the value.
MIN_CONFIDENCE, MAX_CONFIDENCE = 0.25, 0.99
# The runners-up serve when the best turns out to be the same on all of a site's pages.
CANDIDATES_KEPT = 3
# A second witness closes this much of the gap to certainty, times its own confidence, and a third less.
AGREEMENT = 0.5


class Candidate(NamedTuple):
    """`at` is the fragment that shows it, if one does. Only prices have a `currency`.

    `features` has what each gave it, in log-odds. `place` marks where it stands in its page's template.
    """

    value: Value
    raw: str
    stage: Stage
    confidence: float
    at: int | None = None
    currency: str | None = None
    features: tuple[tuple[str, float], ...] = ()
    place: int = 0

    def scaled(self, factor: float) -> "Candidate":
        return Candidate(self.value, self.raw, self.stage, self.confidence * factor, *self[4:])


Slots = dict[str, list[Candidate]]


@dataclass(frozen=True)
class Draft:
    """A record with each field's candidates, best first. Only one in a list has a `text`."""

    slots: Slots
    text: str | None = None
    url: str | None = None

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        slots = {name: [Candidate(*one) for one in found] for name, found in data["slots"].items()}
        return cls(slots, data["text"], data["url"])


def ranked(candidates: Iterable[Candidate], key: Callable[[Value], str]) -> list[Candidate]:
    """The best few values that differ by `key`. One that two witnesses give gains by it."""
    alike: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=_doubt):
        if candidate.confidence > MIN_CONFIDENCE / 2:
            alike.setdefault(key(candidate.value), []).append(candidate)
    pooled = sorted(map(_pooled, islice(alike.values(), 2 * CANDIDATES_KEPT)), key=_doubt)
    return [one for one in pooled[:CANDIDATES_KEPT] if one.confidence >= MIN_CONFIDENCE]


def _doubt(candidate: Candidate) -> float:
    return -candidate.confidence


def _pooled(alike: list[Candidate]) -> Candidate:
    best = alike[0]
    if len(alike) == 1:
        return best._replace(confidence=min(MAX_CONFIDENCE, best.confidence))
    witnesses = {(one.at, one.stage): one.confidence for one in reversed(alike)}
    confidence = best.confidence
    for number, other in enumerate(sorted(witnesses.values(), reverse=True)[1:3], 1):
        confidence += (1 - confidence) * AGREEMENT**number * other
    return best._replace(
        confidence=min(MAX_CONFIDENCE, confidence),
        at=next((one.at for one in alike if one.at is not None), None),
        currency=next((one.currency for one in alike if one.currency), None),
    )

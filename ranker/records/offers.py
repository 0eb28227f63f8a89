"""What two sightings of one offer say together."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar, cast

from extractor.records.pack import Pack
from ranker.records.sightings import Point, Sighting, identifiers_of, spells_of

Timed = TypeVar("Timed", bound=tuple[Any, ...])

# So many of an offer's latest addresses, crawls and absences are kept.
MAX_KEPT = 20


def combined(pack: Pack, known: Sighting, new: Sighting) -> Sighting:
    """The later one wins, whichever came in first. A line in a list brings a new price, but does not replace
    what the offer's own page said.
    """
    older, newer = sorted((known, new), key=lambda one: (one.seen, not one.listed))
    before, now = identifiers_of(pack, older), identifiers_of(pack, newer)
    shared: dict[str, Any] = {
        "id": known.id,
        "gone": known.gone or new.gone,
        "absences": sorted({*map(tuple, known.absences), *map(tuple, new.absences)}, key=lambda one: one[0]),
        "starts": list(dict.fromkeys([*newer.starts, *older.starts]))[:MAX_KEPT],
    }
    if before and now and not before & now:
        return replace(newer, **shared)  # the address has passed to another product
    shared |= {"history": _ends([*older.history, *newer.history]), "since": min(older.since, newer.since)}
    shared |= {
        "spells": _spells(pack, older, newer) if older.seen != newer.seen else newer.spells or older.spells
    }
    shared |= {"addresses": list(dict.fromkeys([*newer.addresses, *older.addresses]))[:MAX_KEPT]}
    shared |= {"listing": newer.listing or older.listing}
    if newer.listed and not older.listed and not _prices_the_page(pack, newer, older):
        newer, shared["history"], shared["spells"] = older, older.history, older.spells
    elif newer.listed and not older.listed:
        own = {name for name in newer.fields if name in pack.fields and pack.fields[name].per_offer}
        fields = {
            name: value for name, value in older.fields.items() if name not in (*pack.prices, *older.relayed)
        }
        newer = replace(
            older,
            seen=newer.seen,
            fields=fields | {name: newer.fields[name] for name in own},
            confidence=older.confidence | {name: newer.confidence[name] for name in own},
            price=newer.price,
            currency=newer.currency,
            relayed=sorted(own),
        )
    return replace(newer, **shared)


def moved(pack: Pack, known: Sighting, new: Sighting) -> Sighting:
    """The offer at its new address, even if only a card has shown it there."""
    offer = combined(pack, _absent_until(known, new), _absent_until(new, known))
    if new.listed and new.url and not offer.listed and new.seen >= known.seen:
        return replace(offer, source=new.url, url=new.url, page=new.address, asked=new.address)
    return offer


def _absent_until(offer: Sighting, other: Sighting) -> Sighting:
    """It was not away once it had been seen as the `other`."""
    absences = [
        (start, min(stop or other.seen, max(start, other.since)) if other.seen > start else stop)
        for start, stop in offer.absences
    ]
    return replace(offer, absences=absences)


def _prices_the_page(pack: Pack, card: Sighting, page: Sighting) -> bool:
    """A card may ask the price of the cheapest variant, where the page asks that of another."""
    variants = (one for name in pack.of_kind("variants") for one in page.fields.get(name, ()))
    others = {one.get("current_price") for one in variants if isinstance(one, dict)} - {page.price}
    return bool(card.price) and card.price not in others and (not card.is_lowest or card.price == page.price)


def judged(offer: Sighting, missing: float, now: float) -> Sighting:
    """The offer, given the last time at which it was proved to be `missing`."""
    gone = missing > offer.seen
    if gone == offer.gone:
        return offer
    ended = [(start, stop or now) for start, stop in offer.absences]
    return replace(offer, gone=gone, absences=[*ended, *[(now, None)] * gone][-MAX_KEPT:])


def _spells(pack: Pack, older: Sighting, newer: Sighting) -> dict[str, list[Point]]:
    """Those of a variant that the newer page lacks are dropped. A line in a list knows of no variants."""
    before, now = spells_of(pack, older), spells_of(pack, newer)
    if newer.listed and "availability" not in newer.fields and not newer.spells:
        return before
    codes = before | now if newer.listed else now
    return {code: _ends([*before.get(code, ()), *now.get(code, ())]) for code in codes}


def _ends(points: Iterable[Timed]) -> list[Timed]:
    """The first and the last point of each spell of equal values. Of two at one time, the later counts."""
    ordered = sorted({point[0]: cast(Timed, tuple(point)) for point in points}.values(), key=itemgetter(0))
    spells = (list(spell) for _, spell in groupby(ordered, key=lambda point: point[1:]))
    return [point for spell in spells for point in dict.fromkeys((spell[0], spell[-1]))]

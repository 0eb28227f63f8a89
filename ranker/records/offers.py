"""What two sightings of one offer say together."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from extractor.records.pack import Pack
from ranker.records.sightings import Sighting, identifiers_of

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
    shared |= {"history": _history(older, newer), "since": min(older.since, newer.since)}
    shared |= {"addresses": list(dict.fromkeys([*newer.addresses, *older.addresses]))[:MAX_KEPT]}
    shared |= {"listing": newer.listing or older.listing}
    if newer.listed and not older.listed and not _prices_the_page(pack, newer, older):
        newer, shared["history"] = older, older.history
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


def _history(older: Sighting, newer: Sighting) -> list[tuple[float, str, str | None]]:
    points = {time: (time, price, currency) for time, price, currency in (*older.history, *newer.history)}
    spells = (list(spell) for _, spell in groupby(sorted(points.values()), key=lambda point: point[1:]))
    return [point for spell in spells for point in dict.fromkeys((spell[0], spell[-1]))]

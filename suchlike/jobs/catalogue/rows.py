"""How an item is stored so that it can be searched."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from extractor.records.pack import Pack
from ranker.records.matching import merged
from ranker.records.sightings import Sighting
from ranker.words import words_of
from suchlike.store.database import Row

MAX_WORDS = 2000
NO_PRICE = "~"


def rank_of(price: Decimal) -> str:
    """Text that sorts as prices do."""
    return f"{price:019.2f}"


def in_field(name: str, word: str) -> str:
    return f"{name.lower()}§{word}"


def rows_of(pack: Pack, item: str, sightings: list[Sighting]) -> Iterator[Row]:
    """A row for each currency that the item can be bought in. That of most offers is the `main` one."""
    values = merged(pack, sightings)
    prices = [(one.price, one.currency) for one in sightings if one.state == "offered"]
    offers = Counter(currency or "" for price, currency in prices if price)
    currencies = sorted(offers, key=lambda currency: (-offers[currency], currency)) or [""]
    data = {
        "pack": pack.name,
        "fields": {
            n: values[n][0] if n in values else None for n, own in pack.fields.items() if not own.per_offer
        },
        "sources": {name: source for name, (_, source) in values.items()},
        "per_offer": [name for name, own in pack.fields.items() if own.per_offer],
    }
    shared = {
        "item": item,
        "pack": pack.name,
        "date": next((values[name][0] for name in pack.of_kind("date") if name in values), None),
        "words": " ".join(_words(pack, sightings)),
    }
    for currency in currencies:
        lowest = min(
            (Decimal(price) for price, own in prices if price and (own or "") == currency), default=None
        )
        rank = f"{NO_PRICE if lowest is None else rank_of(lowest)} {item}"
        own = {"currency": currency, "main": int(currency == currencies[0]), "rank": rank}
        yield shared | own | {"id": f"{item}/{currency}", "data": data | {"currency": currency or None}}


def _words(pack: Pack, sightings: list[Sighting]) -> list[str]:
    """From every shop's values, so that any of their spellings finds the item."""
    texts = {
        (name, " ".join(pack.fields[name].type.parts(value)))
        for sighting in sightings
        for name, value in sighting.fields.items()
        if name in pack.fields and pack.fields[name].type.is_searched
    }
    words = (
        form
        for name, text in sorted(texts)
        for word in words_of(text)
        for form in (word, in_field(name, word))
    )
    return list(dict.fromkeys(words))[:MAX_WORDS]

"""Whether two records of one shop are of the same product. Across shops, `matching` and `linking` decide.

A clue, such as a redirect or an equal code, only says which two to compare. Their content must bear it out,
and the weaker the clue, the more must agree.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from extractor.names import keys_of
from extractor.records.pack import Pack
from ranker.records.sightings import Sighting


@dataclass(frozen=True)
class Identity:
    """What tells a record from others.

    `codes` are by field, and `details` such fields as author and brand.
    """

    title: str
    codes: Mapping[str, object]
    price: str | None
    is_card: bool
    has_identifier: bool = False
    details: Mapping[str, object] = field(default_factory=dict)


def identity_of(pack: Pack, one: Sighting) -> Identity:
    codes = {
        name: one.fields[name]
        for name in (pack.identifier, *pack.of_kind("code"))
        if name and name in one.fields
    }
    details = {name: one.fields[name] for name in pack.match[1:] if name in one.fields}
    title = str(one.fields.get(pack.title, ""))
    return Identity(title, codes, one.price, one.listed, pack.identifier in codes, details)


class Comparison:
    """What two records agree in. A value that either lacks neither agrees nor differs."""

    def __init__(self, one: Identity, other: Identity) -> None:
        shared = one.codes.keys() & other.codes.keys()
        self.codes_differ = any(one.codes[name] != other.codes[name] for name in shared)
        self.same_code = bool(shared) and not self.codes_differ
        self.same_identifier = self.same_code and one.has_identifier and other.has_identifier
        self.same_price = one.price == other.price
        self.prices_differ = bool(one.price and other.price) and not self.same_price
        self.details_differ = any(other.details.get(name, own) != own for name, own in one.details.items())

        title, other_title = keys_of([one.title, other.title])
        self.same_title = bool(title) and title == other_title
        self.titles_nest = bool(title and other_title) and (title in other_title or other_title in title)
        self.has_card = one.is_card or other.is_card
        shorter, longer = (one, other) if title in other_title else (other, one)
        self.card_shortens = self.titles_nest and shorter.is_card and not longer.is_card
        words, others = set(one.title.casefold().split()), set(other.title.casefold().split())
        self.is_reworded = words <= others or others <= words


Clue = Literal["copy", "translation", "view", "link", "spelling", "redirect", "succession", "ending"]
_RULES: dict[Clue, Callable[[Comparison], bool]] = {
    # They were taken for one before, or stand at one address in two languages.
    "copy": lambda c: not c.codes_differ,
    "translation": lambda c: not c.codes_differ,
    # They are views of one page. Another variant has another code.
    "view": lambda c: c.same_title,
    # One claims the other's address, by a canonical link or a card's.
    "link": lambda c: (
        not c.codes_differ and (c.same_identifier or c.same_title or (c.titles_nest and c.has_card))
    ),
    # Their addresses differ only in spelling.
    "spelling": lambda c: not c.codes_differ and (c.same_code or c.same_title),
    # A shop also sends the visitors of a withdrawn product to its successor, or to any other.
    "redirect": lambda c: (
        not c.codes_differ and (c.same_code or c.same_title or (c.is_reworded and c.same_price))
    ),
    # One has gone, and the other has come with its code or title.
    "succession": lambda c: c.same_code or not (c.codes_differ or c.details_differ),
    # Their addresses end alike, as under two categories.
    "ending": lambda c: (
        c.same_code and c.titles_nest
        if c.same_code or c.codes_differ
        else (c.same_title or c.card_shortens) and not c.prices_differ
    ),
}


def is_same_product(clue: Clue, one: Identity, other: Identity) -> bool:
    return _RULES[clue](Comparison(one, other))

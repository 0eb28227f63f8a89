"""An offer as it was last seen."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from extractor.records.candidates import Value
from extractor.records.pack import Pack

# A time, the price then, and whether it was sold out.
Point = tuple[float, str | None, bool]
# The spells of so many of an offer's variants are kept.
MAX_FOLLOWED = 50


@dataclass(frozen=True)
class Sighting:
    """One shop's record of something, as last seen, and what it then asked: `price` in `currency`.

    It stood on the `page` that the request for `asked` led to. `addresses` are known to lead to it, its own
    first, and `canonical` is one that it only claims. `history` has the time, price and currency of the first
    and last sighting at each price. `listing` is the last list that showed it, and `relayed` are the fields
    that it has from there. `starts` name the crawls that reached it. It is known `since` the start of the
    run that first saw it, so the order of one run's pages makes no offer another's successor.

    It is `gone` if that was proved after it was last seen. `absences` are the times at which the catalogue
    learnt so, each with when it learnt of its return. A list's price `is_lowest` if it says "from".

    `spells` has the first and last `Point` of each spell of each variant, by its code, and under "" those of
    the offer's stock. It is empty for an offer that was seen once.
    """

    id: str
    site: str
    source: str
    url: str | None
    listed: bool
    seen: float
    fields: dict[str, Value]
    confidence: dict[str, float]
    price: str | None
    currency: str | None
    page: str
    asked: str
    addresses: list[str]
    canonical: str | None = None
    history: list[tuple[float, str, str | None]] = field(default_factory=list)
    gone: bool = False
    listing: str | None = None
    relayed: list[str] = field(default_factory=list)
    starts: list[str] = field(default_factory=list)
    since: float = 0.0
    absences: list[tuple[float, float | None]] = field(default_factory=list)
    is_lowest: bool = False
    spells: dict[str, list[Point]] = field(default_factory=dict)

    @property
    def address(self) -> str:
        """Where it was last read, or else where its list leads. Only what is said there can end it."""
        return self.addresses[0] if self.listed else self.page

    @property
    def own_url(self) -> str | None:
        return self.url if self.listed else self.source

    def was_gone(self, when: float) -> bool:
        return any(start <= when and (stop is None or when < stop) for start, stop in self.absences)

    @property
    def state(self) -> Literal["offered", "sold out", "gone"]:
        return (
            "gone"
            if self.gone
            else "sold out"
            if self.fields.get("availability") == "OutOfStock"
            else "offered"
        )


def variants_of(pack: Pack, one: Sighting) -> dict[str, dict[str, str | None]]:
    """The first few that have a code or a name, by that."""
    variants = (variant for name in pack.of_kind("variants") for variant in one.fields.get(name, ()))
    named = (variant for variant in islice(variants, MAX_FOLLOWED) if isinstance(variant, dict))
    return {code: one for one in named if (code := one.get("gtin") or one.get("sku") or one.get("name"))}


def spells_of(pack: Pack, one: Sighting) -> dict[str, list[Point]]:
    if one.spells:
        return one.spells
    spells: dict[str, list[Point]] = {"": [(one.seen, None, one.fields.get("availability") == "OutOfStock")]}
    for code, variant in variants_of(pack, one).items():
        spells[code] = [(one.seen, variant.get("current_price"), variant.get("availability") == "OutOfStock")]
    return spells


def identifiers_of(pack: Pack, one: Sighting) -> set[str]:
    """Its own and those of its variants, any of which may be the one on show."""
    variants = (variant for name in pack.of_kind("variants") for variant in one.fields.get(name, ()))
    codes = [variant["gtin"] for variant in variants if isinstance(variant, dict)]
    return {str(code) for code in (one.fields.get(pack.identifier or ""), *codes) if code}

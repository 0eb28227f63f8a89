"""Bringing the stored offers up to date with new sightings, and with proof that they have moved or gone."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crawler.urls import normalised
from extractor.records.pack import Pack
from ranker.records.identity import Comparison, identity_of, is_same_product
from ranker.records.offers import combined, judged, moved
from ranker.records.sightings import Sighting
from suchlike.store import Store
from suchlike.store.catalogue import Catalogue, StoredOffer
from suchlike.store.serialisation import digest
from suchlike.store.visits import Visit

# Pages that ask different prices this close together in one run are variants, whatever their canonical link.
SAME_TIME_SECONDS = 3600.0


class Move(NamedTuple):
    """These `offers` are one, which the `sighting` shows at its new address. The first keeps its id."""

    offers: list[str]
    sighting: Sighting


def address_of(pack: str, url: str) -> str:
    """Each pack has its own offers, so an address is one for each pack."""
    return digest(pack, normalised(url))


def offers_at(catalogue: Catalogue, addresses: Iterable[str]) -> dict[str, Sighting]:
    """The offer that each of these addresses last led to."""
    aliases = catalogue.aliases(addresses := set(addresses))
    found = {one.id: Sighting(**one.data) for one in catalogue.offers("id", {*addresses, *aliases.values()})}
    ids = {address: address if address in found else aliases.get(address) for address in addresses}
    return {address: found[id_] for address, id_ in ids.items() if id_ in found}


class Changes:
    """`before` has the offers as stored, `after` those to save, and `absorbed` those that joined another."""

    def __init__(self, store: Store, pack: Pack) -> None:
        self._catalogue, self._visits = store.catalogue, store.visits
        self._pack = pack
        self.before: dict[str, StoredOffer] = {}
        self.after: dict[str, Sighting] = {}
        self.absorbed: set[str] = set()
        self.aliases: dict[str, str] = {}
        self.aliases_before: dict[str, str] = {}

    def read_for(self, sightings: list[Sighting]) -> None:
        addresses = {address for one in sightings for address in _claims(one)}
        self.aliases_before = self._catalogue.aliases(addresses)
        self._load("id", {*addresses, *self.aliases_before.values()})
        further = {address for offer in self.before.values() for address in _claims(Sighting(**offer.data))}
        self.aliases_before |= self._catalogue.aliases(further - addresses)

    def take_sightings(self, sightings: list[Sighting]) -> None:
        """After `read_for`. They touch only their own addresses, and the offers that those lead to."""
        stored = self.aliases_before
        # Those that have an offer of their own go first, so that a variant cannot take it from them.
        for one in sorted(sightings, key=lambda one: one.id not in self.before):
            reached = {*_claims(one), *(self.aliases.get(a) or stored.get(a, a) for a in _claims(one))}
            own = self._current(one.id)
            others = filter(None, map(self._current, sorted(reached - {one.id})))
            same = [*filter(None, [own]), *(other for other in others if self._is_one(other, one, own))]
            offer = one
            for known in same:
                offer = combined(self._pack, known, offer)
            for known in same[:-1]:
                self.after.pop(known.id, None)
                self.absorbed.add(known.id)
            self.absorbed.discard(offer.id)
            self.after[offer.id] = offer
            joined = {known.id for known in same[:-1]}
            for address in set(_claims(offer)) - {offer.id}:
                if (
                    address in _claims(one)
                    or (self.aliases.get(address) or stored.get(address, address)) in joined
                ):
                    self.aliases[address] = offer.id
        self.aliases = {
            address: offer for address, offer in self.aliases.items() if stored.get(address) != offer
        }
        self.after = {one.id: one for one in self._judged(list(self.after.values()))}

    def take_visits(self, visits: list[Visit]) -> None:
        """The visits must be stored already."""
        missing = {visit.id for visit in visits if visit.missing}
        self.judge([*missing, *self._catalogue.aliases(missing).values()])

    def take_moves(self, moves: list[Move]) -> None:
        self._load("id", (id_ for move in moves for id_ in move.offers))
        known = (
            *(Sighting(**offer.data) for offer in self.before.values()),
            *(one.sighting for one in moves),
        )
        self.aliases_before = self._catalogue.aliases(
            {*(a for one in known for a in _claims(one)), *self.before}
        )
        for (first, *others), sighting in moves:
            if not (offer := self._current(first)):
                continue
            absorbed = list(filter(None, map(self._current, others)))
            for other in (*absorbed, sighting):
                offer = moved(self._pack, offer, other)
                self.aliases |= dict.fromkeys({other.id, *other.addresses} - {first}, first)
            self.absorbed |= {other.id for other in absorbed}
            self.after[first] = offer
        self.after = {one.id: one for one in self._judged(list(self.after.values()))}

    def judge(self, ids: list[str]) -> None:
        """Work out again whether these offers are gone."""
        self._load("id", ids)
        offers = self._judged([Sighting(**offer.data) for offer in self.before.values()])
        self.after = {one.id: one for one in offers if one.gone != self.before[one.id].data["gone"]}

    def is_overtaken(self) -> bool:
        """Whether a visit that was stored meanwhile changes which offers are gone."""
        return any(one.gone != self.after[one.id].gone for one in self._judged(list(self.after.values())))

    def _load(self, column: str, values: Iterable[str]) -> None:
        self.before |= {offer.id: offer for offer in self._catalogue.offers(column, values)}

    def _current(self, id_: str) -> Sighting | None:
        if id_ in self.after or id_ in self.absorbed or id_ not in self.before:
            return self.after.get(id_)
        return Sighting(**self.before[id_].data)

    def _is_one(self, known: Sighting, new: Sighting, own: Sighting | None) -> bool:
        """A redirect needs the same product at its end. A canonical link also needs its price, or a code."""
        if new.id == known.address:
            return True
        both = identity_of(self._pack, known), identity_of(self._pack, new)
        if set(_claims(known)).isdisjoint(_claims(new)) or not is_same_product("link", *both):
            return False
        if known.listed or new.listed or {known.page, known.asked} & {new.page, new.asked}:
            return True
        side_by_side = known.id in self.after and abs(known.seen - new.seen) < SAME_TIME_SECONDS
        return known.price == new.price or (Comparison(*both).same_code and not (own or side_by_side))

    def _judged(self, offers: list[Sighting]) -> Iterator[Sighting]:
        visits = self._visits.of({one.address for one in offers})
        missing = {address: visit.missing for address, visit in visits.items()}
        return (judged(one, missing.get(one.address, 0.0), time.time()) for one in offers)


def _claims(sighting: Sighting) -> list[str]:
    return [*sighting.addresses, *filter(None, [sighting.canonical])]

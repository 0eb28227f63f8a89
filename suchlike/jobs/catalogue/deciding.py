"""A user's word on which offers are one item. It is kept for each offer, and no later run overrules it."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, get_args

from extractor.messages import _, joined
from suchlike.errors import require
from suchlike.jobs.catalogue.links import BOOK, PRODUCT, stored_pack
from suchlike.jobs.catalogue.merging import Merging
from suchlike.jobs.catalogue.offers import address_of
from suchlike.jobs.catalogue.search import item_by_id
from suchlike.results import DoubtfulMatch
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.leases import new_holder
from suchlike.store.matches import REMOVED

Decision = Literal["join", "split", "apart", "remove", "restore", "reset"]
_OF_ANY = ("remove", "restore", "reset")
MAX_NAMED = 1000


def decide(store: Store, decision: Decision, names: Sequence[str]) -> list[str]:
    """`names` are ids of items or offers, or offers' addresses. Return the items that their offers are now
    in.
    """
    require(decision in get_args(Decision), f"A decision is one of {', '.join(get_args(Decision))}.")
    least = 2 if decision in ("join", "apart") else 1
    names = list(dict.fromkeys(name.strip() for name in names))
    require(
        least <= len(names) <= MAX_NAMED,
        _("Choose from {least} to {most} items or offers.", least=least, most=f"{MAX_NAMED:,}"),
    )
    named = [offers_named(store, name) for name in names]
    offers = [offer for own in named for offer in own]
    require(
        decision in _OF_ANY or all(o.item for o in offers),
        _("That offer is removed. Reset it first."),
    )
    mates = store.catalogue.offers("item", {offer.item for offer in offers} - {REMOVED})
    packs = {name: stored_pack(store, name) for name in sorted({offer.pack for offer in (*offers, *mates)})}
    can_mix = decision != "join" or len(packs) == 1 or packs.keys() == {BOOK, PRODUCT}
    require(
        can_mix,
        _("Items of the packs {packs} cannot be joined.", packs=joined(packs, "{first} and {second}")),
    )
    items = _items(decision, named, mates)
    # A split separates the offers of one item, and says nothing of those of another.
    token = secrets.token_hex(4)
    separations = {
        mate.id: token + mate.item[:8] * (decision == "split")
        for mate in mates
        if decision in ("apart", "split")
    }
    of_pack: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for offer in (offer for offer in (*offers, *mates) if offer.id in items):
        of_pack[offer.pack][offer.id] = items[offer.id]
    for name, pack in packs.items():
        (merging := Merging(store, pack, new_holder())).begin()
        merging.ask_for_links(offer.id for offer in (*offers, *mates) if offer.pack == name)
        store.matches.decide(name, of_pack[name], separations)
        if decision == "reset":
            store.matches.forget(offer.id for offer in offers)
        elif decision == "restore":
            store.matches.restore(offer.id for offer in offers if offer.pack == name)
        merging.finish()
    now = {offer.id: offer.item for offer in store.catalogue.offers("id", {offer.id for offer in offers})}
    return list(dict.fromkeys(now[offer.id] for offer in offers if now.get(offer.id)))


def doubtful_matches(store: Store, limit: int, skip: int = 0) -> list[DoubtfulMatch]:
    rows = (
        (item_by_id(store, row["a"]), item_by_id(store, row["b"]), row)
        for row in store.matches.doubts(limit, skip)
    )
    return [DoubtfulMatch(a, b, round(row["chance"], 2), row["reason"]) for a, b, row in rows if a and b]


def _items(decision: Decision, named: list[list[StoredOffer]], mates: list[StoredOffer]) -> dict[str, str]:
    """The item for each offer that the decision touches. What stays behind keeps the item's id."""
    offers = [offer for own in named for offer in own]
    if decision in _OF_ANY:
        return {offer.id: REMOVED for offer in offers if decision == "remove"}
    items = {mate.id: mate.item for mate in mates}
    if decision == "join":
        return dict.fromkeys(items, offers[0].item)
    leaving = {offer.id for offer in offers}
    taken = {mate.item for mate in mates if mate.id not in leaving} if decision == "split" else set()
    for own in [[offer] for offer in offers] if decision == "split" else named:
        if own[0].item in taken:
            items |= dict.fromkeys((offer.id for offer in own), secrets.token_hex(16))
        taken.add(own[0].item)
    return items


def offers_named(store: Store, name: str) -> list[StoredOffer]:
    catalogue = store.catalogue
    ids = [address_of(pack, name) for pack in catalogue.kinds()] if "://" in name else [name]
    found = catalogue.offers("id", {*ids, *catalogue.aliases(ids).values()}) or catalogue.offers(
        "item", filter(None, ids)
    )
    require(
        bool(found),
        _("The catalogue has no item or offer {name}. Give its id, or an offer's address.", name=repr(name)),
    )
    return found

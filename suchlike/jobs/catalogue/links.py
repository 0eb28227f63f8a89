"""Giving offers their items: by what users decided, by shared codes, and by likeness.

Only the neighbourhood of what has changed is read. Its items are taken apart and joined again, and all the
others stay as they are.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain

from extractor.records.pack import Pack, pack_of
from ranker.records.linking import DOUBTFUL, LikelyPair, Linking, reason_for, starting_groups
from ranker.records.matching import DECIDED, SAME_CODE, code_key
from ranker.records.overlap import USUAL_SHARE, Shops, chances_of, shares_of
from ranker.records.pairs import OfferPair
from suchlike.errors import require
from suchlike.jobs.catalogue.indexing import IndexedOffers, holders_of
from suchlike.store import Store
from suchlike.store.catalogue import StoredOffer
from suchlike.store.database import Row
from suchlike.store.matches import REMOVED
from suchlike.store.pairs import PairRow
from suchlike.store.serialisation import digest

BOOK, PRODUCT = "book", "product"

# A pack this small is compared whole, since each offer moves the rarity of its words, and it costs little.
SMALL_PACK = 200
# So is one with at most this many offers for each that has changed, which keeps the cost linear.
OFFERS_PER_CHANGE = 3
# The shops' shares are estimated again from at most this many pairs, and this many for each changed offer.
SHARE_PAIRS, SHARE_PAIRS_PER_CHANGE = 500, 40


def stored_pack(store: Store, name: str) -> Pack:
    """The pack as it last added to the catalogue."""
    if values := store.catalogue.definition(name):
        return Pack.model_validate(values)
    require(name in (BOOK, PRODUCT), f"Extract or import with the pack {name!r} once more, then try again.")
    return pack_of(name)


class Relinking:
    """Links the offers that are `due`, and the offers, items and match keys that `keys` name.

    `moves` are the offers that must change, each after the item that it leaves. Once they have, `save`.
    Until then the stored pairs are the old ones, so a second attempt finds the same neighbourhood.
    """

    def __init__(self, store: Store, pack: Pack, due: Collection[str], keys: Collection[str]) -> None:
        self._store, self._pack, self._keys = store, pack, keys
        self._offers = IndexedOffers(store, pack)
        self._sizes = store.catalogue.shop_sizes(pack.name)
        self._separations = store.matches.separations(pack.name)
        self._offers.update_index(changed := {*due, *keys})
        is_whole = self._sizes.total() <= SMALL_PACK + OFFERS_PER_CHANGE * len(due)
        self._compared = changed.union(store.catalogue.ids_of_pack(pack.name) if is_whole else ())
        self._old = {OfferPair(*row) for row in store.pairs.of_offers(self._compared)}
        self._new = self._offers.pairs_of(self._compared)
        self._weigh_rivals()
        self._shares, rejudged = self._estimated_shares(is_whole, len(due))
        touched = {*self._compared, *_ends([*self._old, *self._new, *rejudged])}
        self._free = self._with_mates(touched, keys)
        while True:
            linking, doubts, joined = self._linked()
            if not joined:
                break
            self._free |= joined
        items = self._items(linking)
        self.moves = list(self._moves(linking, items))
        traits = self._offers.traits
        self._doubts: list[Row] = [
            {"a": items[a], "b": items[b], "chance": chance, "reason": reason_for(traits[a], traits[b])}
            for a, b, chance in doubts
        ]

    def save(self) -> None:
        stored, name = self._offers.stored, self._pack.name
        left = (stored[offer].item for offer in self._free)
        items = {*self._keys, *left, *(offer.item for _, offer in self.moves)} - {REMOVED}
        self._store.matches.replace_doubts(name, items, self._doubts)
        self._store.pairs.replace(name, self._old, self._new)
        self._store.pairs.save_shares(name, self._shares)

    def products(self) -> set[str]:
        """The offers of products that may join these books, or leave them."""
        if self._pack.name != BOOK or not self._store.catalogue.shop_sizes(PRODUCT):
            return set()
        traits = self._offers.traits
        keys = {(code, traits[o].condition) for o in self._free & traits.keys() for code in traits[o].codes}
        return {
            *holders_of(self._store, PRODUCT, {code for code, _ in keys}),
            # These have no postings yet if an earlier release stored them.
            *self._store.catalogue.ids("match_key", (digest(PRODUCT, code_key(*key)) for key in keys)),
            *(offer.id for offer in self._offers.of_other_packs.values() if offer.pack == PRODUCT),
        }

    def _weigh_rivals(self) -> None:
        """Words have grown less rare since a stored pair was weighed, which would give it an unfair lead."""
        contested = {end for pair in self._new for end in pair.sides if end[0] not in self._compared}
        stored = self._kept(self._store.pairs.of_offers({offer for offer, _ in contested}))
        rivals = {pair for pair in stored if not contested.isdisjoint(pair.sides)}
        self._old |= rivals
        self._new += self._offers.weighed({(pair.a, pair.b) for pair in rivals})

    def _estimated_shares(self, is_whole: bool, changes: int) -> tuple[dict[Shops, float], list[OfferPair]]:
        """The shares that have moved, and the pairs that were judged by them.

        Two shops with many pairs keep their share until a run is large enough to move it.
        """
        name, traits, new = self._pack.name, self._offers.traits, _across_shops(self._new)
        sites = {traits[offer].site for offer in self._compared & traits.keys()}
        known = self._store.pairs.shares(name, sites.union(*(pair.shops for pair in self._old)))
        shops = {pair.shops for pair in (*new, *_across_shops(self._old))}
        shops |= {own for own in known if not sites.isdisjoint(own)}
        pairs = new
        if not is_whole:
            counts = Counter(self._store.pairs.counts(name, shops))
            room = SHARE_PAIRS + SHARE_PAIRS_PER_CHANGE * changes
            shops = {
                own
                for own in sorted(shops, key=lambda s: (counts[s], s))
                if (room := room - counts[own]) >= 0
            }
            pairs = [
                *self._kept(self._store.pairs.of_shops(name, shops)),
                *(p for p in new if p.shops in shops),
            ]
        shares = dict.fromkeys(shops, USUAL_SHARE) | shares_of(sorted(pairs), self._sizes)
        moved = {own: share for own, share in shares.items() if share != known.get(own)}
        return moved, [pair for pair in pairs if pair.shops in moved]

    def _kept(self, rows: Iterable[PairRow]) -> list[OfferPair]:
        return [OfferPair(*row) for row in rows if row not in self._old]

    def _pairs_of(self, offers: set[str]) -> set[OfferPair]:
        kept = self._kept(self._store.pairs.of_offers(offers - self._compared))
        return {*kept, *(pair for pair in self._new if pair.a in offers or pair.b in offers)}

    def _with_mates(self, ids: Iterable[str], names: Iterable[str] = ()) -> set[str]:
        """These offers, and all that are or may start in one group with them, or have its name."""
        catalogue, offers, decided = self._store.catalogue, self._offers, defaultdict(list)
        for offer, item in offers.chosen.items():
            decided[item].append(offer)
        found, asked, new, names = set[str](), {REMOVED}, set(ids), set(names)
        while new or names:
            offers.read(new)
            found |= (new := new & offers.stored.keys())
            names |= {
                name for offer in new for name in (offers.stored[offer].item, offers.stored[offer].match_key)
            }
            names |= {offers.chosen[offer] for offer in new & offers.chosen.keys()}
            names |= {_renamed(name) for name in names if name in decided}
            names -= asked
            new = catalogue.ids("item", names) | catalogue.ids("match_key", names)
            new = new.union(*(decided.get(name, ()) for name in names)) - found
            asked, names = asked | names, set()
        return found

    def _linked(self) -> tuple[Linking, list[LikelyPair], set[str]]:
        """The groups, the doubts, and the offers beyond the free ones that a group has drawn in."""
        offers, free = self._offers, self._free & self._offers.traits.keys()
        near = self._pairs_of(free)
        pairs = sorted(near | self._pairs_of(_ends(near) - free))
        across = _across_shops(pairs)
        sites = {site for pair in across for site in pair.shops}
        chances = chances_of(across, self._store.pairs.shares(self._pack.name, sites) | self._shares)
        likely = [
            LikelyPair(p.a, p.b, chance) for p, chance in zip(across, chances, strict=True) if p in near
        ]
        reached = _ends(pair for pair in likely if pair.chance >= DOUBTFUL) | _ends(near - set(across))
        fixed = self._with_mates(reached - free) & offers.traits.keys() - free
        decided = (offer for offer in offers.of_other_packs.values() if offer.reason == DECIDED)
        taken = {offers.chosen[o] for o in free & offers.chosen.keys()} | {offer.item for offer in decided}
        match_keys = {offer: offers.stored[offer].match_key for offer in free}
        groups = starting_groups(offers.traits, match_keys, offers.chosen, taken, _renamed)
        groups |= {offer: offers.stored[offer].item for offer in fixed}
        linking = Linking(offers.traits, groups, self._separations)
        linking.join_by_codes()
        needs_person = not set(self._pack.match).isdisjoint(self._pack.of_kind("people"))
        usable = (pair for pair in likely if pair.a in groups and pair.b in groups)
        doubts = linking.join_by_pairs(usable, self._sizes, needs_person)
        drawing = {linking.groups[offer] for offer in free}
        return linking, doubts, {offer for offer in fixed if linking.groups[offer] in drawing}

    def _items(self, linking: Linking) -> dict[str, str]:
        """Each offer's item is its group, or the book that the group has the ISBN of."""
        books = dict(self._books(linking.groups)) if self._pack.name == PRODUCT else {}
        return {offer: books.get(group, group) for offer, group in linking.groups.items()}

    def _books(self, groups: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        traits, decided = self._offers.traits, set(self._offers.chosen.values())
        match_keys = {
            digest(BOOK, code_key(code, traits[offer].condition)): group
            for offer, group in groups.items()
            for code in traits[offer].codes
            if code.startswith(("978", "979")) and group not in decided
        }
        return (
            (match_keys[book.match_key], book.item)
            for book in self._store.catalogue.offers("match_key", match_keys)
            if book.item
        )

    def _moves(self, linking: Linking, items: Mapping[str, str]) -> Iterator[tuple[str, StoredOffer]]:
        for offer in map(self._offers.stored.__getitem__, sorted(self._free)):
            if offer.id not in items:
                item, reason = REMOVED, offer.reason
            else:
                item = items[offer.id]
                by_isbn = SAME_CODE if item != linking.groups[offer.id] else ""
                reason = (
                    DECIDED if offer.id in self._offers.chosen else linking.reasons.get(offer.id, by_isbn)
                )
            if (item, reason) != (offer.item, offer.reason):
                yield offer.item, offer._replace(item=item, reason=reason)


def _renamed(match_key: str) -> str:
    return digest(match_key, "apart")


def _ends(pairs: Iterable[OfferPair | LikelyPair]) -> set[str]:
    return set(chain.from_iterable((pair.a, pair.b) for pair in pairs))


def _across_shops(pairs: Iterable[OfferPair]) -> list[OfferPair]:
    """Within a shop, only a code makes a pair."""
    return [pair for pair in pairs if pair.site_a != pair.site_b]

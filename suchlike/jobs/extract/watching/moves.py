"""Which offers that a run did not find at their addresses stand at others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set

from crawler.urls import host, without_session
from extractor.names import fold
from extractor.records.pack import Pack
from ranker.records.identity import Clue, identity_of, is_same_product
from ranker.records.sightings import Sighting
from suchlike.jobs.catalogue.offers import Move, offers_at
from suchlike.jobs.extract.shop.addresses import address_parts
from suchlike.jobs.extract.watching.watch import Verdict, Watch

# A way of knowing an offer, and its value.
Key = tuple[str, ...]
# The surest first.
_WAYS = ("at", "address", "redirect", "code", "title")


def moves_of(
    watch: Watch, sighted: Set[str], sightings: Iterable[Sighting], copies: Mapping[str, str]
) -> list[Move]:
    """The run's `sightings` are at the addresses `sighted`, and not yet in the catalogue.

    `copies` gives the address that is kept for each page that repeats a product.
    """
    wanted = defaultdict[Key, list[Sighting]](list)
    for offer in watch.offers():
        if offer.address not in sighted:
            for key in _keys_sought(watch, offer, copies):
                wanted[key].append(offer)
        elif offer.id != offer.address:
            # A run that was stopped halfway through its move has left two offers there.
            wanted["at", offer.address].append(offer)
    found = _found(watch.pack, wanted.keys(), sightings) if wanted else {}
    latest = {one.address: one for own in found.values() for one in own}
    stored = offers_at(watch.store.catalogue, latest)
    current = latest | {at: one for at, one in stored.items() if one.address in sighted or one.id == at}
    moving, taken = defaultdict[str, list[Sighting]](list), set[str]()
    for way in _WAYS:
        for key in sorted(key for key in found if key[0] == way):
            news = {current[one.address].id: current[one.address] for one in found[key]}
            olds = [old for old in wanted[key] if old.id not in taken and old.id not in news]
            pairs = [
                (old, new) for old in olds for new in news.values() if _is_move(watch.pack, way, old, new)
            ]
            # A code or a title tells nothing if several offers have it.
            is_clear = len({new.id for _, new in pairs}) == 1 and (
                way in ("at", "address") or (len(pairs) == 1 and pairs[0][1].id not in moving)
            )
            for old, new in pairs if is_clear else ():
                moving[new.id].append(old)
                taken.add(old.id)
    shown = {current[address].id: one for address, one in sorted(latest.items())}
    return [
        Move([*(one.id for one in sorted(olds, key=lambda one: (one.since, one.id))), id_], shown[id_])
        for id_, olds in sorted(moving.items())
    ]


def _found(pack: Pack, wanted: Set[Key], sightings: Iterable[Sighting]) -> dict[Key, list[Sighting]]:
    """A card is left out where its page was read."""
    found = defaultdict[Key, list[Sighting]](list)
    for one in sightings:
        for key in wanted & {*_keys(pack, one), ("at", one.address), ("redirect", one.address)}:
            found[key].append(one)
    read = {
        address
        for own in found.values()
        for o in own
        if not o.listed
        for address in (*o.addresses, o.canonical)
    }
    return {
        key: sorted(
            (o for o in own if not (o.listed and o.address in read)), key=lambda one: (one.seen, one.source)
        )
        for key, own in sorted(found.items())
    }


def _keys(pack: Pack, offer: Sighting) -> Iterator[Key]:
    if host(url := offer.own_url or ""):
        yield "address", address_parts(without_session(url, doubtful=True)).neutral
    identity = identity_of(pack, offer)
    yield from (("code", offer.site, name, str(identity.codes[name])) for name in sorted(identity.codes))
    yield "title", offer.site, fold(identity.title)


def _keys_sought(watch: Watch, offer: Sighting, copies: Mapping[str, str]) -> Iterator[Key]:
    """A code or a title is followed only from an address that has lost the offer, or from none."""
    verdict, page = watch.verdict(offer), watch.at.get(offer.address)
    if offer.address in copies:
        yield "at", copies[offer.address]
    elif page and verdict is Verdict.ELSEWHERE:
        yield "redirect", watch.address(page.url)
    is_lost = offer.gone or verdict in (Verdict.GONE, Verdict.ELSEWHERE)
    is_unplaced = offer.listed and (page is None or verdict is Verdict.BLANK)
    is_unlinked = page is None or page.entry.role == "recheck"
    for key in _keys(watch.pack, offer):
        if is_lost or (is_unlinked if key[0] == "address" else is_unplaced):
            yield key


def _is_move(pack: Pack, way: str, old: Sighting, new: Sighting) -> bool:
    """Offers that were on sale side by side are two, unless only their addresses' spelling differs."""
    clues: list[Clue] = ["translation"] if _language(old) != _language(new) else []
    if way == "at":
        urls = [one.own_url or "" for one in (old, new)]
        is_view = all(map(host, urls)) and len({address_parts(url).goods for url in urls}) == 1
        clues = ["copy", "view"] if is_view else ["copy"]
    elif way == "address":
        clues.append("spelling")
    elif new.since <= old.seen:
        return False
    else:
        clues = [*clues, "redirect"] if way == "redirect" else ["succession"]
    return any(is_same_product(clue, identity_of(pack, old), identity_of(pack, new)) for clue in clues)


def _language(offer: Sighting) -> str:
    return address_parts(offer.source).language if host(offer.source) else ""

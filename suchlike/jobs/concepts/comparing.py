"""Which entities of two answers are the same, and how their values differ. Time is linear in both."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from extractor.names import fold
from suchlike.jobs.entities import Entity
from suchlike.results import ChangedValue

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_OF_A_VARIANT = ("current_price", "availability")
# These follow whichever variant is on show.
_OF_THE_SHOWN = ("sku", "gtin", "mpn", "list_price", "title")
_WAYS: tuple[Callable[[Entity], Iterable[Hashable]], ...] = (
    lambda one: filter(None, [one.offer]),
    lambda one: one.addresses,
    lambda one: one.codes,
    lambda one: [(one.name, *one.values.items())],
    lambda one: [(fold(one.name), *one.traits.items())],
    lambda one: [fold(one.name)],
    lambda one: map(fold, one.aliases),
)
_SURE_WAYS = 3


@dataclass(frozen=True)
class Pairing:
    """`renamed` entities are new ones without a partner, that share a name with an old one."""

    pairs: list[tuple[Entity, Entity]]
    lost: list[Entity]
    gained: list[Entity]
    renamed: list[Entity]


def paired(before: Sequence[Entity], after: Sequence[Entity]) -> Pairing:
    """Entities go by their offer or address, then their code, and last by a name that leaves no doubt."""
    old, new, pairs = dict(enumerate(before)), dict(enumerate(after)), {}
    for step, way in enumerate(_WAYS):
        olds, news = _by_key(old, way), _by_key(new, way)
        for key, numbers in news.items():
            # Up to the way of all values, entities with one key are alike, so any of them will do.
            if step > _SURE_WAYS and (len(numbers), len(olds.get(key, ()))) != (1, 1):
                continue
            for was, now in zip(olds.get(key, ()), numbers, strict=False):
                if was in old and now in new and (step < _SURE_WAYS or _may_be_one(old[was], new[now])):
                    pairs[now] = old.pop(was), new.pop(now)
    gained = _unknown_to(before, new.values())
    strangers = set(map(id, gained))
    renamed = [one for one in new.values() if id(one) not in strangers]
    return Pairing(
        [pairs[number] for number in sorted(pairs)], _unknown_to(after, old.values()), gained, renamed
    )


def _by_key(
    entities: Mapping[int, Entity], way: Callable[[Entity], Iterable[Hashable]]
) -> dict[Hashable, list[int]]:
    found = defaultdict(list)
    for number, one in entities.items():
        for key in dict.fromkeys(way(one)):
            found[key].append(number)
    return found


def _may_be_one(old: Entity, new: Entity) -> bool:
    return all(new.traits.get(name, value) == value for name, value in old.traits.items())


def _unknown_to(others: Sequence[Entity], entities: Iterable[Entity]) -> list[Entity]:
    """A row that merely goes by another of its names has not moved."""
    known = {fold(name) for one in others for name in one.aliases}
    return [one for one in entities if known.isdisjoint(map(fold, one.aliases))]


def differences(old: Entity, new: Entity) -> Iterator[ChangedValue]:
    """Only of values that both runs read, and in the same way: a list words them unlike an own page."""
    if old.listed and not new.listed and old.own:
        old = Entity(**old.own)
    if old.listed != new.listed:
        return
    skipped = set() if old.values.keys() == new.values.keys() else {*old.shifting}
    if old.language != new.language:
        is_converted = old.values.get("currency") != new.values.get("currency")
        skipped |= {*new.values, *old.values} - {"availability"} if is_converted else {*new.worded}
    variants = _variants(old), _variants(new)
    if len(old.variants) != len(new.variants) and any("#1" in each for each in variants):
        variants = {}, {}  # their places have shifted
    elif variants[0].keys().isdisjoint(variants[1]):
        variants = {}, {}
    if all(variants):
        skipped |= {name for name in _OF_A_VARIANT if _is_a_variants(old, name) and _is_a_variants(new, name)}
    if (old.variants or new.variants) and old.codes != new.codes:
        skipped |= {*_OF_THE_SHOWN}
    for name in dict.fromkeys([*new.values, *new.absent]):
        before, after = old.values.get(name), new.values.get(name)
        comes_or_goes = (after and name in old.absent) or (before and name in new.absent)
        if name not in skipped and (comes_or_goes or _differ(before, after)):
            yield ChangedValue(new.name, new.url, name, before, after)
    for code in variants[0] | variants[1] if all(variants) else ():
        was, now = (each.get(code) for each in variants)
        if was is None or now is None:
            yield ChangedValue(
                new.name, new.url, "variants", code if was else None, code if now else None, code
            )
            continue
        for name in _OF_A_VARIANT:
            if _differ(was.get(name), now.get(name)):
                yield ChangedValue(new.name, new.url, name, was[name], now[name], code)


def updated(old: Entity, new: Entity) -> Entity:
    """The new reading of an entity, with the last known values of whatever it could not read."""
    if new.listed and not old.listed:
        return replace(new, own=vars(old))
    if old.listed and not new.listed:
        return updated(Entity(**old.own), new) if old.own else new
    own = None if old.own is None else dict(old.own)
    if own:
        # What a list has told must not be told again by the page.
        told = {one.field: one.new for one in differences(old, new) if one.field not in new.worded}
        own["values"] = {name: value for name, value in (own["values"] | told).items() if value}
    unread = (
        old.values.keys() - {*new.values, *new.absent, *old.shifting} if old.language == new.language else ()
    )
    values = {**new.values, **{name: old.values[name] for name in sorted(unread)}}
    absent = [name for name in dict.fromkeys([*new.absent, *old.absent]) if name not in values]
    rests_on = {**{name: old.rests_on[name] for name in unread if name in old.rests_on}, **new.rests_on}
    return replace(new, values=values, absent=absent, rests_on=rests_on, own=own)


def _variants(one: Entity) -> dict[str, Mapping[str, str | None]]:
    """By whichever code tells them all apart, or else by place."""
    for name in ("gtin", "sku"):
        coded = {code: variant for variant in one.variants if (code := variant.get(name))}
        if len(coded) == len(one.variants):
            return coded
    return {f"#{place}": variant for place, variant in enumerate(one.variants, 1)}


def _is_a_variants(one: Entity, name: str) -> bool:
    return any(variant.get(name) == one.values.get(name) for variant in one.variants)


def _differ(old: str | None, new: str | None) -> bool:
    if not (old and new):
        return False
    if _NUMBER.fullmatch(old) and _NUMBER.fullmatch(new):
        return Decimal(old) != Decimal(new)
    return old.casefold().split() != new.casefold().split()

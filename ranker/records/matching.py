"""Which offers are of one item, and what that item's values are."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from extractor.names import keys_of
from extractor.records.candidates import Value
from extractor.records.pack import Pack
from ranker.records.qualifiers import NEW
from ranker.records.sightings import Sighting
from ranker.records.traits import condition_of, differ, is_placeholder, traits_of

Signature = tuple[str, ...]
# Why an offer is in its item.
SAME_CODE, SAME_DESCRIPTION, DECIDED = "same code", "same description", "your decision"


def signature(pack: Pack, sighting: Sighting) -> Signature:
    """The keys of the fields to match by, with "" for a missing one."""
    texts = [pack.fields[name].type.match_text(sighting.fields.get(name, "")) for name in pack.match]
    return tuple(keys_of([text if not (n and is_placeholder(text)) else "" for n, text in enumerate(texts)]))


def block_of(own: Signature) -> str:
    """Only sightings of one block can match. One with nothing but a title has none."""
    return own[0] if any(own[1:]) else ""


def code_key(code: str, condition: str) -> str:
    """A used thing keeps the code of the new one, and is another item."""
    return f"identifier {code}" + f" {condition}" * (condition != NEW)


def alone(pack: Pack, sighting: Sighting, own: Signature) -> str:
    """The key of a sighting's item, as far as it can tell by itself."""
    if identifier := sighting.fields.get(pack.identifier or ""):
        return code_key(str(identifier), condition_of(pack, sighting))
    return "like " + "\0".join(own) if block_of(own) else f"only {sighting.id}"


def items_of(pack: Pack, block: Sequence[tuple[Sighting, Signature]]) -> list[str]:
    """The key of each sighting's item, whatever their order.

    One without an identifier joins the only identified item that it agrees with or, if it agrees with none,
    the only fuller description. Where there are several, it stays apart, as do descriptions that only
    look equal, such as 1.5 L and 15 L.
    """
    keys = [alone(pack, *member) for member in block]
    identified = {
        (key, own) for key, (_, own) in zip(keys, block, strict=True) if key.startswith("identifier")
    }
    described = {own: key for key, (_, own) in zip(keys, block, strict=True) if key.startswith("like")}
    fullest = [own for own in described if not any(_is_fuller(other, own) for other in described)]

    def joined(own: Signature) -> str:
        homes = {key for key, other in identified if _agree(own, other)}
        fuller = [other for other in fullest if _is_fuller(other, own)]
        if len(fuller) > 1 or len(homes) > 1:
            return described[own]
        return homes.pop() if homes else joined(fuller[0]) if fuller else described[own]

    homes = {key: joined(own) for own, key in described.items()}
    items = [homes.get(key, key) for key in keys]
    # A shop that gives two of them different codes of its own holds them to be different things.
    codes = defaultdict(set)
    for item, (sighting, _) in zip(items, block, strict=True):
        for name in pack.of_kind("code"):
            if code := sighting.fields.get(name):
                codes[item, sighting.site, name].add(str(code))
    doubtful = {item for (item, _, _), own in codes.items() if len(own) > 1}
    members = defaultdict(list)
    for item, (sighting, _) in zip(items, block, strict=True):
        members[item].append(sighting)
    doubtful |= {item for item in set(homes.values()) if _any_differ(pack, members[item])}
    return [
        f"only {sighting.id}" if item in doubtful and key in homes else item
        for item, key, (sighting, _) in zip(items, keys, block, strict=True)
    ]


def merged(pack: Pack, sightings: Sequence[Sighting]) -> dict[str, tuple[Value, str]]:
    """For each field of the item itself, the value that the shops are surest of together, and its source."""
    values = {}
    for name in (name for name, own in pack.fields.items() if not own.per_offer):
        given = sorted(
            (one for one in sightings if name in one.fields), key=lambda o: (-o.confidence[name], o.id)
        )
        if any(one.fields[name] != given[0].fields[name] for one in given):
            keys = keys_of(["".join(one.fields[name]) for one in given])
            votes: defaultdict[str, dict[str, float]] = defaultdict(dict)
            for key, one in zip(keys, given, strict=True):
                votes[key].setdefault(one.site, one.confidence[name])
            given = [given[keys.index(max(votes, key=lambda key: sum(votes[key].values())))]]
        if given:
            values[name] = (given[0].fields[name], given[0].source)
    return values


def _any_differ(pack: Pack, sightings: Sequence[Sighting]) -> bool:
    """In what their signatures do not show."""
    telling = (pack.title, "condition", *pack.of_kind("date"), *pack.of_kind("model"))
    unlike = {str([one.fields.get(name) for name in telling]): one for one in sightings}
    if len(unlike) < 2:
        return False
    every = (replace(traits_of(pack, one), maker="", person=frozenset()) for one in unlike.values())
    distinct = {(one.quantities, str(one.stated), one.condition, one.date, one.mpn): one for one in every}
    return any(
        differ(a, b) or not (a.mpn in b.mpn or b.mpn in a.mpn) for a, b in combinations(distinct.values(), 2)
    )


def _agree(one: Signature, other: Signature) -> bool:
    """Beyond the title, they share a field and differ in none. Suhrkamp may be Suhrkamp Verlag."""
    both = [sorted(pair, key=len) for pair in zip(one[1:], other[1:], strict=True) if all(pair)]
    return bool(both) and all(
        short == long or (len(short.encode()) > 5 and long.startswith(short)) for short, long in both
    )


def _is_fuller(one: Signature, other: Signature) -> bool:
    return (
        one != other and _agree(one, other) and all(len(a) >= len(b) for a, b in zip(one, other, strict=True))
    )

"""Reading a page with a wrapper. Each witness names the location that is most like its own, and they vote."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from extractor.records.example.locations import Location, LocationIndex
from extractor.records.example.texts import cut, key, shape
from extractor.records.example.wrapper import LearntField, Witness, Wrapper

# What each locator adds to a location's likeness. They sum to 1.
PATH, NAMES, BEFORE, AFTER, AFFIXES = 0.25, 0.35, 0.22, 0.08, 0.1
# These only choose between locations that are alike enough.
POSITION, SHAPE = 0.08, 0.06
MIN_LIKENESS, MARGIN = 0.42, 0.02
# "Director" and "Directors" are one label; "Width" and "Weight" are not.
MAX_LABEL_ENDING = 3
# The example's own value may be a menu's entry, which is the same on every page.
UNCHANGED = 0.5
# A value needs this share of the weight of its field's best witness.
QUORUM = 0.2
# A page with fewer of the landmarks has another template.
MIN_LANDMARKS = 0.6


class Reading(NamedTuple):
    value: str
    location: Location
    confidence: float


def likeness(witness: Witness, location: Location) -> float:
    """From 0 to 1. It is 0 under another label or heading, whatever else agrees."""
    if not location.span or not witness.names:
        return float(location.path == witness.path)
    if (witness.prefix or witness.suffix) and location.multiline and not witness.multiline:
        return 0.0
    is_named = bool(witness.own_name) and witness.own_name in location.names[0].split()
    same_before = _same_label(witness.label or witness.before, location.before)
    if witness.column:
        if not (same_before := _same_label(witness.column, location.column)) and not is_named:
            return 0.0
    elif witness.label and not (same_before or is_named):
        return 0.0
    score = _kinship(witness.path, tuple(witness.names), location.path, location.names)
    score += BEFORE * same_before + AFTER * (key(witness.after) == key(location.after))
    if score + AFFIXES < MIN_LIKENESS:
        return 0.0
    value, sure = cut(location.text, witness.prefix, witness.value, witness.suffix)
    return score + AFFIXES * sure if any(map(str.isalnum, value)) or value == witness.value else 0.0


@lru_cache(50_000)
def _kinship(path: str, names: tuple[str, ...], other_path: str, other_names: tuple[str, ...]) -> float:
    steps, others = path.split("/"), other_path.split("/")
    paths = (Indel.normalized_similarity(steps, others) + (steps[-1] == others[-1]) + (steps == others)) / 3
    weights = [0.6**n for n in range(len(names))]
    levels = sum(w * shared(a, b) for w, a, b in zip(weights, names, other_names, strict=False)) / sum(
        weights
    )
    return PATH * paths + NAMES * (0.7 * levels + 0.3 * shared(" ".join(names), " ".join(other_names)))


def shared(names: str, others: str) -> float:
    one, other = set(names.split()), set(others.split())
    return len(one & other) / len(one | other) if one or other else 1.0


@lru_cache(50_000)
def _same_label(one: str, other: str) -> bool:
    short, long = sorted((key(one).strip(":"), key(other).strip(":")), key=len)
    return short == long or (
        len(short) > MAX_LABEL_ENDING
        and long.startswith(short)
        and long[len(short) :] in ("s", "es", "(s)", "n", "en")
    )


def testimony(witness: Witness, locations: Sequence[Location]) -> Reading | None:
    """A location must be more alike than the example's other locations were, or else be told from them."""
    best, most, form = None, 0.0, shape(witness.value)
    is_number = 2 * sum(map(str.isdigit, witness.value)) >= len(witness.value)
    for location in locations:
        if (score := likeness(witness, location)) < max(MIN_LIKENESS, witness.rival - MARGIN):
            continue
        value, sure = cut(location.text, witness.prefix, witness.value, witness.suffix)
        if not value or (is_number and not witness.label and not any(map(str.isdigit, value))):
            continue
        if _is_next_label(witness, location):
            continue
        in_place, in_shape = location.position == witness.position, shape(value) == form
        is_told = in_shape if witness.own_shape else in_place and location.siblings == witness.siblings
        if score <= witness.rival + MARGIN and not is_told and (location.span or not in_place):
            continue
        if (rank := score + POSITION * in_place + SHAPE * in_shape) > most:
            best, most = Reading(value, location, sure * rank / (1 + POSITION + SHAPE)), rank
    return best


def _is_next_label(witness: Witness, location: Location) -> bool:
    """What follows a label whose value is empty."""
    if not witness.label or witness.value.endswith((":", "：")):
        return False
    is_other_cell = (
        location.path.rpartition("/")[2] != witness.path.rpartition("/")[2]
        or location.position[-1:] != witness.position[-1:]
    )
    return location.text.endswith((":", "：")) or (
        bool(witness.after) and is_other_cell and key(location.text).startswith(key(witness.after))
    )


def _elected(field: LearntField, locations: Sequence[Location]) -> Reading | None:
    votes = defaultdict[str, list[tuple[float, Reading]]](list)
    for witness in field.witnesses:
        if found := testimony(witness, locations):
            votes[key(found.value)].append((witness.weight * found.confidence, found))
    typed = {key(witness.value) for witness in field.witnesses}
    # Witnesses that agree are often copies of each other, so each counts for less than the last.
    sums = {
        value: sum(vote / n for n, vote in enumerate(sorted((v for v, _ in own), reverse=True), 1))
        for value, own in votes.items()
    }
    winner = max(sums, key=lambda value: sums[value] * (UNCHANGED if value in typed else 1), default=None)
    if winner is None or sums[winner] < QUORUM * max(witness.weight for witness in field.witnesses):
        return None
    found = max(votes[winner], key=lambda vote: vote[0])[1]
    return found._replace(confidence=min(0.99, found.confidence * sums[winner] / (sum(sums.values()) or 1)))


def read_fields(fields: Mapping[str, LearntField], locations: Sequence[Location]) -> dict[str, Reading]:
    """Of two fields that differed in the example and claim one text, the less sure has none."""
    found = {name: one for name, field in fields.items() if (one := _elected(field, locations))}
    return {
        name: one
        for name, one in found.items()
        if not any(
            other.location is one.location
            and other.value == one.value
            and other.confidence > one.confidence
            and key(fields[name].witnesses[0].value) != key(fields[rival].witnesses[0].value)
            for rival, other in found.items()
        )
    }


def entries(index: LocationIndex, path: str, names: str) -> list[int]:
    """A list's entries. Each shares a name with the example's, if that had one."""
    like = (element for element, own in index.paths.items() if own == path)
    return [e for e in like if not names or not index.names[e] or shared(names, index.names[e])]


def records(wrapper: Wrapper, index: LocationIndex) -> Iterator[tuple[int, dict[str, Reading]]]:
    """Each record with its element, 0 for the page. One field of many makes none: any page has a heading."""
    for root in entries(index, wrapper.record, wrapper.record_names) if wrapper.record else [0]:
        found = read_fields(wrapper.fields, index.locations(root) if root else index.whole)
        if len(found) > (len(wrapper.fields) > 2):
            yield root, found


def is_alike(wrapper: Wrapper, index: LocationIndex) -> bool:
    return len(set(wrapper.landmarks) & set(index.landmarks())) >= MIN_LANDMARKS * len(wrapper.landmarks)

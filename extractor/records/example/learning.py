"""Learning a wrapper from pages and the values that they show."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extractor.messages import _, joined
from extractor.parsed import ParsedPage
from extractor.records.example.locations import Location, LocationIndex
from extractor.records.example.texts import Span, affixes, cut, find, find_resaved, key, shape
from extractor.records.example.voting import MARGIN, entries, likeness, read_fields, testimony
from extractor.records.example.wrapper import MAX_LANDMARKS, MAX_WITNESSES, LearntField, Witness, Wrapper

# So many of a value's places on one page are weighed, and so many kept.
MAX_PLACES, KEPT = 40, 8
# What a witness keeps of its weight if it is a part of a text, metadata, one of many, or wrong elsewhere.
PART, METADATA, UNMARKED, WRONG = 0.45, 0.7, 0.7, 0.1
# A witness with less of the best one's weight is a coincidence.
MIN_WEIGHT = 0.25
# A list has at least so many entries, and this many are tried.
MIN_ENTRIES, TRIED = 3, 8
# Names that go with a row's place, not with what it holds.
_STRIPES = re.compile("first|last|odd|even|alt|active|selected", re.IGNORECASE)


class TypedPage(NamedTuple):
    page: str
    markup: str
    values: Mapping[str, str]


class NotLearnt(Exception):
    """Its message is for the user."""


def learn(examples: Sequence[TypedPage], records: str = "auto") -> Wrapper:
    """`records` is one or many if the user says whether the pages are lists."""
    indexes = {one.page: LocationIndex(ParsedPage(one.markup)) for one in examples}
    first = indexes[examples[0].page]
    faults = [
        fault
        for one in examples
        for name, typed in one.values.items()
        if (fault := _fault(one.page, name, typed, indexes[one.page].whole))
    ]
    if faults:
        raise NotLearnt(joined([*faults[:5], _("Type each value as the page shows it.")]))
    roots = [0 if records == "one" else _entry(indexes[one.page], one.values, records) for one in examples]
    if not all(roots):
        if records == "many":
            raise NotLearnt(
                _("The example's values are not in one entry of a list. Leave out --records many.")
            )
        roots = [0] * len(roots)
    scenes = [
        (indexes[one.page].locations(root) if root else indexes[one.page].whole, one.values)
        for one, root in zip(examples, roots, strict=True)
    ]
    others = [set(index.landmarks()) for index in indexes.values()]
    landmarks = [name for name in first.landmarks() if all(name in own for own in others)]
    return Wrapper(
        learnt_from=[page[:2000] for page in indexes],
        record=first.paths[roots[0]] if roots[0] else "",
        record_names=first.names[roots[0]] if roots[0] else "",
        landmarks=landmarks[:: len(landmarks) // MAX_LANDMARKS + 1],
        fields=_fields(scenes),
    )


def _fault(page: str, name: str, typed: str, locations: Sequence[Location]) -> str:
    if not (places := _places(typed, locations)):
        return _("The {name} {value} is not on {page}.", name=name, value=repr(typed), page=page)
    forms = sorted(
        {key(location.text[a:b]): location.text[a:b] for location, (a, b) in places if location.span}.values()
    )
    if len(forms) > 1 and key(typed) not in map(key, forms) and len({*map(_digits, forms)}) > 1:
        either = joined(map(repr, forms[:3]), "{first} or {second}")
        return _(
            "The {name} {value} could be {forms} on {page}.",
            name=name,
            value=repr(typed),
            forms=either,
            page=page,
        )
    return ""


def _digits(form: str) -> tuple[str, ...]:
    """Equal for 9,970 and 9,970.00, but not for 3/5/2024 and 5/3/2024."""
    numbers = re.findall(r"\d+", form)
    return tuple(number.strip("0") for number in numbers if number.strip("0"))


def _places(typed: str, locations: Sequence[Location]) -> list[tuple[Location, Span]]:
    """The smallest locations that have the value, first those that have least besides."""
    plain_text = html.unescape(typed)
    found = [
        (location, span)
        for location in locations
        if (span := find(typed, location.text) or find(plain_text, location.text))
    ]
    if not any(location.span and span == (0, len(location.text)) for location, span in found):
        plain = {id(location) for location, _ in found}
        found += [
            (s, span) for s in locations if id(s) not in plain and (span := find_resaved(typed, s.text))
        ]
    places: list[tuple[Location, Span]] = []
    for location, span in sorted(found, key=lambda one: (len(one[0].text), -one[0].element)):
        if len(places) < MAX_PLACES and not any(location.overlaps(other) for other, _ in places):
            places.append((location, span))
    return places


def _fields(scenes: Sequence[tuple[Sequence[Location], Mapping[str, str]]]) -> dict[str, LearntField]:
    fields = {}
    for name in dict.fromkeys(name for _locations, values in scenes for name in values):
        shown = [(locations, values[name]) for locations, values in scenes if name in values]
        witnesses = []
        for locations, typed in shown:
            own = [_witness(location, span, locations) for location, span in _places(typed, locations)]
            for witness in sorted(own, key=lambda one: -one.weight)[:KEPT]:
                wrong = sum(_errs(witness, *other) for other in shown if other[0] is not locations)
                witnesses.append(witness.model_copy(update={"weight": witness.weight * WRONG**wrong}))
        witnesses.sort(key=lambda one: -one.weight)
        best = witnesses[0].weight
        fields[name] = LearntField(
            witnesses=[
                one.model_copy(update={"weight": round(one.weight / best, 2)})
                for one in witnesses[:MAX_WITNESSES]
                if one.weight >= MIN_WEIGHT * best
            ]
        )
    return fields


def _errs(witness: Witness, locations: Sequence[Location], typed: str) -> bool:
    found = testimony(witness, locations)
    return bool(found and key(found.value) != key(typed) and not find_resaved(typed, found.value))


def _witness(location: Location, span: Span, locations: Sequence[Location]) -> Witness:
    value, (prefix, suffix) = location.text[span[0] : span[1]], affixes(location.text, span)
    others = [other for other in locations if not location.overlaps(other)]
    taken = Counter(name for other in others if other.span for name in other.names[0].split())
    own_names = location.names[0].split() if location.span and not location.path.endswith("()") else []
    witness = Witness(
        value=value,
        path=location.path,
        names=list(location.names),
        position=location.position,
        siblings=location.siblings,
        label=location.label,
        column=location.column,
        before="" if location.label else location.before,
        after=location.after,
        prefix=prefix,
        suffix=suffix,
        multiline=location.multiline,
        own_name=next((name for name in own_names if not taken[name] and not _STRIPES.search(name)), ""),
    )
    scores = [(likeness(witness, other), other) for other in others if not find(value, other.text)]
    rival = max((score for score, _ in scores), default=0.0)
    shapes = {shape(cut(o.text, prefix, value, suffix)[0]) for s, o in scores if s and s >= rival - MARGIN}
    twins = sum(other.path == location.path and other.names == location.names for other in others)
    is_marked = location.label or location.column or witness.own_name or prefix.rstrip().endswith((":", "："))
    weight = 1.0 if is_marked or "h1" in location.path.split("/") else UNMARKED / (1 + twins) ** 0.5
    weight = weight if location.span else METADATA / (1 + twins) ** 0.5
    if any(map(str.isalnum, prefix + suffix)) and not prefix.rstrip().endswith((":", "：")):
        is_delimited = not (prefix.strip()[-1:].isalnum() or suffix.strip()[:1].isalnum())
        weight *= PART if is_delimited else PART**2
    if key(cut(location.text, prefix, value, suffix)[0]) != key(value):
        weight *= WRONG
    own_shape = "9" in shape(value) and shape(value) not in shapes
    return witness.model_copy(update={"rival": round(rival, 3), "own_shape": own_shape, "weight": weight})


def _entry(index: LocationIndex, values: Mapping[str, str], records: str) -> int:
    """The entry of a list that holds all the values, or 0. A page that is headed by one of them is no
    list.
    """
    places = [
        [location for location, _ in _places(typed, index.whole) if location.span]
        for typed in values.values()
    ]
    headings = {"title", "h1"} if len(index.stream.by_tag("h1")) == 1 else {"title"}
    longest = max(values.values(), key=len)
    if records == "auto" and (
        any(
            headings & set(location.path.split("/"))
            and (typed == longest or 2 * len(typed) > len(location.text))
            for typed, own in zip(values.values(), places, strict=True)
            for location in own
        )
        or (len(places) == 1 and any(location.label for location in places[0]))
    ):
        return 0
    for location in min(places, key=len)[:KEPT]:
        root = location.element
        while root and not all(any(index.stream.contains(root, s.span.start) for s in own) for own in places):
            root = index.parents[root]
        for _level in range(KEPT):
            if root and _repeats(index, root, values, 2 if records == "many" else MIN_ENTRIES):
                return root
            root = index.parents[root]
    return 0


def _repeats(index: LocationIndex, root: int, values: Mapping[str, str], least: int) -> bool:
    like = [e for e in entries(index, index.paths[root], index.names[root]) if e != root]
    locations = index.locations(root) if len(like) + 1 >= least else []
    if not all(_places(typed, locations) for typed in values.values()):
        return False
    fields = _fields([(locations, values)])
    nearest = sorted(like, key=lambda element: abs(element - root))[:TRIED]
    full = sum(3 * len(read_fields(fields, index.locations(e))) >= 2 * len(fields) for e in nearest)
    return full + 1 >= least

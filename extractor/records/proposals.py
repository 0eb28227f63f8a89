"""Generous proposals for the records of a page: any elements that are alike in place or in name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import pairwise
from statistics import median_low

from extractor.records.stream import Stream

# Each record's first tag, and the tag at which it stops.
Spans = tuple[tuple[int, int], ...]
# A record may be this many siblings in a row, such as a heading and two paragraphs.
MAX_SIBLINGS = 8
MAX_CLASSES = 6
# A table's cell with more tags than this may be a card of a grid.
MIN_CELL_TAGS = 5
_NEVER_RECORDS = frozenset(["option", "optgroup", "td", "th", "b", "i", "em", "strong", "label"])


def classes_of(stream: Stream, element: int) -> tuple[str, ...]:
    """Without their numbers, which tell one record from the next."""
    return _without_numbers(stream.page.attributes[element].partition(' class="')[2].partition('"')[0])


@lru_cache(1 << 12)
def _without_numbers(classes: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.sub(r"\d+", "", classes).split()))


def proposed(stream: Stream, elements: list[int]) -> Iterator[Spans]:
    """Groups among the `elements` that show text: siblings, cousins in a grid, and runs of siblings."""
    tags, ends, paths = stream.page.tags, stream.ends, stream.tree.path.tolist()
    children, places = defaultdict[int, list[int]](list), {}
    siblings = defaultdict[tuple[object, ...], list[int]](list)
    cousins = defaultdict[tuple[object, ...], list[int]](list)
    classes_at = cache(partial(classes_of, stream))
    family_sizes = Counter(map(stream.parents.__getitem__, elements))
    for element in elements:
        parent, tag, classes = stream.parents[element], tags[element], classes_at(element)
        if tag == "tr" and (tags[parent] == "thead" or "td" not in tags[element : ends[element]]):
            continue
        places[element] = len(children[parent])
        children[parent].append(element)
        if tag == "td" and ends[element] - element > MIN_CELL_TAGS:
            cousins[paths[element], classes].append(element)
        if family_sizes[parent] > 1 and (tag in ("b", "strong") or tag not in _NEVER_RECORDS):
            first = (tags[element + 1], tags[min(element + 2, len(tags) - 1)])
            for mark in (None, classes, ("starts", first), *classes[:MAX_CLASSES]):
                siblings[parent, tag, mark].append(element)
        if tag not in _NEVER_RECORDS:
            cousins[paths[element], "in", classes_at(parent)[:1], classes[:1]].append(element)
            for name in classes[:MAX_CLASSES]:
                cousins[paths[element], name].append(element)
                cousins[tag, name].append(element)
    for alike in dict.fromkeys(tuple(own) for own in (*siblings.values(), *cousins.values()) if len(own) > 1):
        if all(ends[one] < other for one, other in pairwise(alike)):
            yield tuple((element, ends[element]) for element in alike)
    for leaders in dict.fromkeys(tuple(own) for own in siblings.values() if len(own) > 1):
        family = children[stream.parents[leaders[0]]]
        yield from _runs(stream, family, [places[leader] for leader in leaders])


def _runs(stream: Stream, family: list[int], leaders: list[int]) -> Iterator[Spans]:
    """Records that each go from one of the like siblings up to the next, or are a fixed number of them."""
    gaps = [other - one for one, other in pairwise(leaders)]
    if 1 < (usual := median_low(gaps)) <= MAX_SIBLINGS:
        stops = [min(other, one + MAX_SIBLINGS) for one, other in pairwise(leaders)]
        stops.append(min(len(family), leaders[-1] + usual))
        yield tuple((family[a], stream.ends[family[b - 1]]) for a, b in zip(leaders, stops, strict=True))

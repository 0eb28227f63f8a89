"""Generous proposals for the records of a page: any elements that are alike in place or in name."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import lt
from statistics import median_low

from extractor.stream import Stream

# Each record's first tag, and the tag at which it stops.
Spans = tuple[tuple[int, int], ...]
# A record may be this many siblings in a row, such as a heading and two paragraphs.
MAX_SIBLINGS = 8
MAX_CLASSES = 6
# A table's cell with more tags than this may be a card of a grid.
MIN_CELL_TAGS = 5
_NEVER_RECORDS = frozenset(["option", "optgroup", "td", "th", "b", "i", "em", "strong", "label"])


def proposed(stream: Stream, elements: list[int]) -> Iterator[Spans]:
    """Groups among the `elements` that show text: siblings, the cards of a grid, and runs of siblings."""
    tags, ends, parents = stream.page.tags, stream.ends, stream.parents
    elements = [
        e for e in elements if tags[e] != "tr" or (tags[parents[e]] != "thead" and "td" in tags[e : ends[e]])
    ]
    children = defaultdict[int, list[int]](list)
    for element in elements:
        children[parents[element]].append(element)
    siblings = _distinct(_siblings(stream, elements))
    for alike in _distinct([*siblings, *_across_parents(stream, elements)]):
        stops = list(map(ends.__getitem__, alike))
        if all(map(lt, stops, alike[1:])):
            yield tuple(zip(alike, stops, strict=True))
    for starts in siblings:
        row = children[parents[starts[0]]]
        if row[bisect_left(row, starts[0]) + len(starts) - 1] != starts[-1]:
            yield from _runs(stream, row, [bisect_left(row, start) for start in starts])


def _distinct(groups: Iterable[Sequence[int]]) -> list[tuple[int, ...]]:
    return list(dict.fromkeys(tuple(own) for own in groups if len(own) > 1))


def _siblings(stream: Stream, elements: list[int]) -> Iterable[list[int]]:
    """Those of one parent and tag, and those among them that share classes or start alike."""
    tags, last = stream.page.tags, len(stream.page.tags) - 1
    kinds = [(stream.parents[element], tags[element]) for element in elements]
    sizes = Counter(kinds)
    groups = defaultdict[tuple[object, ...], list[int]](list)
    for element, kind in zip(elements, kinds, strict=True):
        if sizes[kind] > 1 and (kind[1] in ("b", "strong") or kind[1] not in _NEVER_RECORDS):
            classes, first = stream.classes(element), (tags[element + 1], tags[min(element + 2, last)])
            for mark in (None, classes, ("starts", first), *classes[:MAX_CLASSES]):
                groups[kind, mark].append(element)
    return groups.values()


def _across_parents(stream: Stream, elements: list[int]) -> Iterable[list[int]]:
    """Those of one path or tag that share a class. Identical ones join their groups together."""
    tags, paths, classes_of = stream.page.tags, stream.tree.path.data, stream.classes
    identical = defaultdict[tuple[int, str, tuple[str, ...], tuple[str, ...]], list[int]](list)
    for e in elements:
        if (tag := tags[e]) not in _NEVER_RECORDS or (tag == "td" and stream.ends[e] - e > MIN_CELL_TAGS):
            identical[paths[e], tag, classes_of(e), classes_of(stream.parents[e])[:1]].append(e)
    groups = defaultdict[tuple[object, ...], list[int]](list)
    for (path, tag, classes, outer), own in identical.items():
        if tag == "td":
            groups[path, classes] += own
            continue
        groups[path, "in", outer, classes[:1]] += own
        for name in classes[:MAX_CLASSES]:
            groups[path, name] += own
            groups[tag, name] += own
    return map(sorted, groups.values())


def _runs(stream: Stream, row: list[int], starts: list[int]) -> Iterator[Spans]:
    """Records that each go from one of the like siblings up to the next, or are a fixed number of them."""
    gaps = [other - one for one, other in pairwise(starts)]
    if 1 < (usual := median_low(gaps)) <= MAX_SIBLINGS:
        stops = [min(other, one + MAX_SIBLINGS) for one, other in pairwise(starts)]
        stops.append(min(len(row), starts[-1] + usual))
        yield tuple((row[a], stream.ends[row[b - 1]]) for a, b in zip(starts, stops, strict=True))

"""Lists of the texts that have one tag path: on the whole page, and within each element around them."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from extractor.lists.seeded_page import MIN_ENTRIES, SIBLING, Entries, SeededPage
from extractor.page import Indices

MAX_CLIMB = 40
MAX_LEVELS = 5
CLASS_LEVELS = 3
# Enough for a list that is parted by initial letters.
MAX_SIBLINGS = 26
_NUMBERS = re.compile(r"\d+")


def lists(seeded: SeededPage) -> Iterator[Entries]:
    for members in groups(seeded, seeded.tree.path):
        for level in levels(seeded, members, seeded.tree.owner[members]):
            yield from parted(seeded, members, level)


def by_class(seeded: SeededPage) -> Iterator[Entries]:
    """As `lists`, where the nearest elements also agree in their classes."""
    for members in groups(seeded, seeded.tree.path):
        chain = [seeded.tree.owner[members]]
        while len(chain) < CLASS_LEVELS:
            chain.append(seeded.tree.parent[chain[-1]])
        elements, back = np.unique(chain, return_inverse=True)
        classes = [_NUMBERS.sub("", seeded.page.attribute(element, "class")) for element in elements.tolist()]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(classes))}
        codes = np.array(list(map(numbers.__getitem__, classes)))[back.reshape(CLASS_LEVELS, -1)]
        for entries in parted(seeded, members, len(numbers) ** np.arange(CLASS_LEVELS) @ codes):
            yield entries
            yield from _siblings(seeded, np.array(entries.positions))


def _siblings(seeded: SeededPage, members: Indices) -> Iterator[Entries]:
    """The lists without an anchor that are built like one that has one, each in its own container."""
    anchored = np.isin(members, seeded.anchored)
    for level in levels(seeded, members, seeded.tree.owner[members])[:-1]:
        _, containers, sizes = np.unique(level, return_inverse=True, return_counts=True)
        if sizes[containers[anchored]].max() >= MIN_ENTRIES:
            sizes[containers[anchored]] = 0
            for container in np.flatnonzero(sizes >= MIN_ENTRIES)[:MAX_SIBLINGS]:
                yield seeded.entries(members[containers == container].tolist())._replace(kind=SIBLING)
            return


def groups(seeded: SeededPage, paths: NDArray[np.uint64]) -> Iterator[Indices]:
    """For each path that an anchor has, the texts that have it."""
    filled = seeded.filled
    order = filled[np.argsort(paths[filled], kind="stable")]
    wanted, ordered = np.unique(paths[seeded.anchored]), paths[order]
    for start, stop in zip(ordered.searchsorted(wanted), ordered.searchsorted(wanted, "right"), strict=True):
        if stop - start >= MIN_ENTRIES:
            yield order[start:stop]


def levels(seeded: SeededPage, members: Indices, elements: Indices) -> list[Indices]:
    """Each member's ancestor at every height where some members come together, ending with the page."""
    found, count = [members], len(members)
    for _ in range(MAX_CLIMB):
        if (distinct := 1 + int(np.count_nonzero(elements[1:] != elements[:-1]))) == 1:
            break
        if distinct < count:
            found.append(elements)
        elements, count = seeded.tree.parent[elements], distinct
    return [*found[1 : MAX_LEVELS + 1], np.zeros_like(members)]


def parted(seeded: SeededPage, members: Indices, labels: Indices) -> Iterator[Entries]:
    """The members of each label that an anchor has."""
    anchored = seeded.anchored.take(seeded.anchored.searchsorted(members), mode="clip") == members
    order = np.argsort(labels, kind="stable")
    wanted, ordered = np.unique(labels[anchored]), labels[order]
    for start, stop in zip(ordered.searchsorted(wanted), ordered.searchsorted(wanted, "right"), strict=True):
        if stop - start >= MIN_ENTRIES:
            yield seeded.entries(members[order[start:stop]].tolist())

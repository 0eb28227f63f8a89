"""Tandem repeats: stretches of a sequence in which one unit follows itself."""

from typing import NamedTuple

import numpy as np

from extractor.page import Indices

# Longer units mostly span several unrelated tables (Zhang and Sui, section 5.2).
MAX_UNIT = 100
MIN_REPEATS = 4


class Repeat(NamedTuple):
    """`sequence[start:stop]` has period `unit`. It may end with part of a unit."""

    start: int
    stop: int
    unit: int

    @property
    def whole_stop(self) -> int:
        return self.stop - (self.stop - self.start) % self.unit


def tandem_repeats(
    sequence: Indices, min_unit: int, max_unit: int = MAX_UNIT, min_repeats: int = MIN_REPEATS
) -> list[Repeat]:
    """The repeats that can be extended neither way, keeping the shortest unit for each start.

    One vector comparison for each unit length makes the time linear in the sequence.
    """
    found: dict[int, Repeat] = {}
    for unit in range(min_unit, min(max_unit, len(sequence) // min_repeats) + 1):
        same = np.concatenate(([False], sequence[:-unit] == sequence[unit:], [False]))
        edges = np.flatnonzero(same[1:] != same[:-1])
        starts, stops = edges[::2], edges[1::2] + unit
        enough = stops - starts >= min_repeats * unit
        for start, stop in zip(starts[enough].tolist(), stops[enough].tolist(), strict=True):
            found.setdefault(start, Repeat(start, stop, unit))
    return sorted(found.values())

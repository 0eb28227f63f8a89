"""Deep parallel structures (Zhang and Sui, section 3): a seed's slot in every unit of a tag repeat."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from extractor.lists.repeats import tandem_repeats
from extractor.page import Page


def parallel_slots(page: Page, seed_positions: Sequence[int], min_unit: int) -> Iterator[range]:
    """For each repeat and each slot of its unit that holds a seed, that slot's positions."""
    for repeat in tandem_repeats(page.symbols, min_unit):
        inside = seed_positions[
            bisect_left(seed_positions, repeat.start) : bisect_left(seed_positions, repeat.whole_stop)
        ]
        for slot in sorted({(position - repeat.start) % repeat.unit for position in inside}):
            yield range(repeat.start + slot, repeat.whole_stop, repeat.unit)

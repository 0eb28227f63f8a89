"""Deep parallel structures (Zhang and Sui, section 3): a seed's slot in every unit of a tag repeat."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence

from extractor.lists.mined import MinedList
from extractor.names import tidy
from extractor.page import Page
from extractor.repeats import tandem_repeats

PAPER_MIN_UNIT = 4


def mine_as_published(page: Page, seeds: Collection[str]) -> list[MinedList]:
    """The paper's structures and candidates. `seeds` are folded."""
    positions = [position for position, key in enumerate(page.keys) if key in seeds]
    slots = parallel_slots(page, positions) if positions else ()
    return [MinedList("tags", [tidy(page.texts[at]) for at in slot if page.keys[at]]) for slot in slots]


def parallel_slots(page: Page, seed_positions: Sequence[int]) -> Iterator[range]:
    """For each repeat and each slot of its unit that holds a seed, that slot's positions.

    The paper's units have four tags or more, which takes every other item of a plain list, and it drops a
    last unit that is cut short.
    """
    for repeat in tandem_repeats(page.symbols, PAPER_MIN_UNIT):
        start, stop = repeat.start, repeat.whole_stop
        inside = seed_positions[bisect_left(seed_positions, start) : bisect_left(seed_positions, stop)]
        for slot in sorted({(position - start) % repeat.unit for position in inside}):
            yield range(start + slot, stop, repeat.unit)

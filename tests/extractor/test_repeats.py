import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extractor.repeats import Repeat, tandem_repeats

symbols = st.integers(0, 2)
stretches = st.builds(lambda unit, times: unit * times, st.lists(symbols, max_size=6), st.integers(1, 9))
sequences = st.lists(stretches, max_size=4).map(lambda parts: [s for part in parts for s in part])


def brute_force(sequence, min_unit, max_unit):
    found = []
    for start in range(len(sequence)):
        for unit in range(min_unit, max_unit + 1):
            if sequence[start : start + 4 * unit] != sequence[start : start + unit] * 4:
                continue
            if start + 4 * unit > len(sequence) or (
                start and sequence[start - 1] == sequence[start - 1 + unit]
            ):
                continue
            stop = start + unit
            while stop < len(sequence) and sequence[stop] == sequence[stop - unit]:
                stop += 1
            found.append(Repeat(start, stop, unit))
            break
    return found


@given(sequences, st.integers(1, 4), st.integers(4, 12))
def test_agrees_with_brute_force(sequence, min_unit, max_unit):
    assert tandem_repeats(np.array(sequence), min_unit, max_unit) == brute_force(sequence, min_unit, max_unit)


def test_keeps_only_the_shortest_unit_of_a_start():
    assert tandem_repeats(np.array([1, 2, 3, 4] * 50), 4) == [Repeat(0, 200, 4)]


def test_needs_more_than_three_repeats_of_at_most_a_hundred_tags():
    assert tandem_repeats(np.array([1, 2, 3, 4] * 3), 4) == []
    assert tandem_repeats(np.tile(np.arange(100), 4), 4) == [Repeat(0, 400, 100)]
    assert tandem_repeats(np.tile(np.arange(101), 4), 4) == []

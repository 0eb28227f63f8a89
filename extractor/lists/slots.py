"""Repeats that need not be exact: the same slot of each record, whatever else a record has or lacks.

A slot is the nth text of its path within the record. Links and emphasis are no part of the path.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from extractor.lists.paths import groups, levels, parted
from extractor.lists.seeded_page import Entries, SeededPage

# Records with more texts of one path are lists themselves.
MAX_SLOTS = 12


def lists(seeded: SeededPage) -> Iterator[Entries]:
    tree = seeded.tree
    for members in groups(seeded, tree.block_path):
        heights = levels(seeded, members, tree.owner[tree.line[members]])
        for records, scopes in combinations(heights, 2):
            starts = np.concatenate(([True], records[1:] != records[:-1]))
            number = np.arange(len(members))
            slots = number - np.maximum.accumulate(number * starts)
            sizes = np.bincount(np.cumsum(starts))[1:]
            usual = np.bincount(sizes).argmax()
            if usual <= MAX_SLOTS:
                # After the first slot, counting holds only among records of the usual size.
                regular = np.count_nonzero(sizes == usual) * 2 > len(sizes)
                kept = slots < (usual if regular else 1)
                yield from parted(seeded, members[kept], (scopes * MAX_SLOTS + slots)[kept])
        if len(heights) > 1 and len(np.unique(tree.path[members])) > 1:
            yield from parted(seeded, members, heights[0])
        elif len(heights) == 1:
            yield seeded.entries(members.tolist())

"""Disjoint sets of numbers."""

import numpy as np

from extractor.page import Indices


class Groups:
    """Each group is known by its least member, whatever the order of joining."""

    def __init__(self, size: int) -> None:
        self._parent = list(range(size))

    def find(self, member: int) -> int:
        while (parent := self._parent[member]) != member:
            self._parent[member] = self._parent[parent]
            member = parent
        return member

    def join(self, one: int, other: int) -> int:
        low, high = sorted((self.find(one), self.find(other)))
        self._parent[high] = low
        return low

    def labels(self) -> Indices:
        labels = np.array(self._parent, np.int64)
        while (labels != (above := labels[labels])).any():
            labels = above
        return labels

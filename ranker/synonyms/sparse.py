"""Operations on the rows of sparse matrices, each bounded by a constant for a row."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from extractor.page import Indices

Matrix = Any  # scipy.sparse.csr_array
Values = NDArray[Any]
# Rows or pairs that are worked on at once, which bounds the memory.
BLOCK = 4000


def matrix(values: Any, rows: Any, columns: Any, shape: tuple[int, int]) -> Matrix:
    """Values at the same place are added."""
    return sparse.csr_array((values, (rows, columns)), shape=shape, dtype=np.float32)


def sizes(rows: Matrix) -> Indices:
    return np.asarray(np.diff(rows.indptr), np.int64)


def owners(rows: Matrix) -> Indices:
    """The row of each stored value."""
    return np.repeat(np.arange(rows.shape[0]), sizes(rows))


def with_values(rows: Matrix, values: Values) -> Matrix:
    return sparse.csr_array((values.astype(np.float32), rows.indices, rows.indptr), shape=rows.shape)


def ones(rows: Matrix) -> Matrix:
    return with_values(rows, np.ones(rows.nnz))


def scaled(rows: Matrix, power: int) -> Matrix:
    """Each row with a sum of 1 if `power` is 1, and with a length of 1 if it is 2."""
    own = owners(rows)
    totals = np.bincount(own, rows.data**power, rows.shape[0]) ** (1 / power)
    return with_values(rows, rows.data / totals[own].clip(min=1e-30))


def largest(rows: Matrix, keep: int, floor: float = 0) -> Matrix:
    """The `keep` largest values above `floor` in each row. Of equal ones, those in the first columns."""
    rows = _only(rows, rows.data > floor)
    if not rows.nnz or sizes(rows).max() <= keep:
        return rows
    rows.sort_indices()
    own = owners(rows)
    # Positive floats sort as their bits do.
    order = np.argsort(own << 32 | ~rows.data.astype(np.float32).view(np.uint32), kind="stable")
    kept = np.zeros(rows.nnz, np.bool_)
    kept[order[np.arange(rows.nnz) - rows.indptr[own] < keep]] = True
    return _only(rows, kept)


def sampled(rows: Matrix, keep: int) -> Matrix:
    """At most `keep` evenly spaced values of each row."""
    own = owners(rows)
    return _only(rows, (np.arange(rows.nnz) - rows.indptr[own]) % -(-sizes(rows)[own] // keep) == 0)


def product(left: Matrix, right: Matrix, keep: int, floor: float = 0) -> Matrix:
    """`largest` of the product, which is never held whole."""
    starts = range(0, max(1, left.shape[0]), BLOCK)
    return sparse.vstack([largest(left[at : at + BLOCK] @ right, keep, floor) for at in starts], "csr")


def meetings(
    few: Matrix, many: Matrix, left: Indices, right: Indices
) -> Iterator[tuple[Indices, Values, Values]]:
    """Where row `left[n]` of `few` and row `right[n]` of `many` share a column: n and their two values.

    The time goes by the rows of `few` alone.
    """
    many.sort_indices()
    places = np.append(owners(many) * many.shape[1] + many.indices, np.iinfo(np.int64).max)
    for at in range(0, len(left), BLOCK):
        block = few[left[at : at + BLOCK]]
        pairs = owners(block) + at
        wanted = right[pairs] * many.shape[1] + block.indices
        found = places.searchsorted(wanted)
        met = places[found] == wanted
        yield pairs[met], block.data[met], many.data[found[met]]


def dots(few: Matrix, many: Matrix, left: Indices, right: Indices) -> Values:
    """The dot product of each pair of rows, or NaN if either is empty."""
    totals = np.zeros(len(left))
    for pairs, one, other in meetings(few, many, left, right):
        np.add.at(totals, pairs, one * other)
    return np.where((sizes(few)[left] > 0) & (sizes(many)[right] > 0), totals, np.nan)


def cosines(rows: Matrix, left: Indices, right: Indices) -> Values:
    unit = scaled(rows, 2)
    return dots(unit, unit, left, right)


def _only(rows: Matrix, kept: NDArray[np.bool_]) -> Matrix:
    starts = np.concatenate(([0], np.cumsum(kept)))[rows.indptr]
    return sparse.csr_array((rows.data[kept], rows.indices[kept], starts), shape=rows.shape)

"""Names for the kinds of array that pass between modules."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def union_of_rows(parts: list[Ints]) -> Ints:
    """Ascending. Gene rows are small numbers, so they are counted rather than sorted."""
    return np.flatnonzero(np.bincount(np.concatenate(parts))).astype(np.int32)


def places_of(rows: Ints, genes: int) -> Ints:
    """Each gene's place among `rows`, or -1. There is one more -1, for gene -1 to read."""
    places = np.full(genes + 1, -1, np.int32)
    places[rows] = np.arange(len(rows))
    return places


class SparseRows(NamedTuple):
    """A CSR matrix as bare arrays: kernels can take it, and a search need not import SciPy."""

    indptr: Ints
    indices: Ints
    data: NDArray[Any]

    @classmethod
    def of(cls, matrix: "csr_array[Any]") -> "SparseRows":
        return cls(matrix.indptr, matrix.indices, matrix.data)

    def columns(self, row: int) -> Ints:
        return self.indices[self.indptr[row] : self.indptr[row + 1]]

    def columns_of(self, rows: Ints) -> Ints:
        """The columns of several rows, end to end."""
        stops = self.indptr[rows + 1]
        counts = stops - self.indptr[rows]
        entries: Ints = np.repeat(stops - counts.cumsum(), counts) + np.arange(counts.sum())
        return self.indices[entries]

    def values(self, row: int) -> NDArray[Any]:
        return self.data[self.indptr[row] : self.indptr[row + 1]]

    def largest_columns(self) -> Ints:
        """For each row, the column of its largest value, or -1."""
        counts = np.diff(self.indptr)
        order = np.lexsort((-self.data, np.repeat(np.arange(len(counts)), counts)))
        columns = np.full(len(counts), -1, np.int32)
        columns[counts > 0] = self.indices[order[self.indptr[:-1][counts > 0]]]
        return columns

    def leading(self, rows: Ints, most: int) -> tuple[Ints, Floats]:
        """Each row's first columns and values, padded with 0. A row past the end has none."""
        starts, stops = self.indptr[np.minimum([rows, rows + 1], len(self.indptr) - 1)]
        entries = starts[:, None] + np.arange(most)
        filled = entries < stops[:, None]
        columns, values = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
        columns[filled], values[filled] = self.indices[entries[filled]], self.data[entries[filled]]
        return columns, values

    def csr(self, columns: int) -> "csr_array[Any]":
        from scipy.sparse import csr_array

        shape = len(self.indptr) - 1, columns
        return csr_array((self.data, self.indices, self.indptr), shape=shape, copy=True)

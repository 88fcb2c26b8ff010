"""Names for the kinds of array that pass between modules."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class SparseRows(NamedTuple):
    """A CSR matrix as bare arrays: kernels can take it, and a search need not import SciPy."""

    indptr: Ints
    indices: Ints
    data: NDArray[Any]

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

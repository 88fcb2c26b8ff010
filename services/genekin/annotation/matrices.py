"""Sparse matrices of who has what: genes by terms, genes by texts, terms by parents."""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from genekin.base.arrays import Ints

Matrix: TypeAlias = "csr_array[Any]"


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Matrix:
    """True at each pair, however often it is listed. A negative number drops its pair."""
    kept = (rows >= 0) & (columns >= 0)
    return csr_array((np.ones(np.count_nonzero(kept), bool), (rows[kept], columns[kept])), shape)

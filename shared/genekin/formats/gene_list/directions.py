"""Which genes of a table go up, and which go down."""

import re
from collections.abc import Sequence

import numpy as np

from genekin.base.arrays import Floats
from genekin.base.errors import InputError
from genekin.formats.gene_list.columns import SIGNS, Column
from genekin.formats.gene_list.contrasts import Contrast, is_fold_change
from genekin.formats.layout import column_key

_DIRECTION_TITLE = re.compile(r"ratio|direction|regulation|sign")


def signed_columns(columns: Sequence[Column], contrast: Contrast) -> list[Column]:
    """The columns that give the genes a direction, the comparison's own first."""
    own = [contrast.fold] if contrast.fold else list(filter(is_fold_change, columns))
    worded = [column for column in columns if _DIRECTION_TITLE.fullmatch(column_key(column.title))]
    return [
        column
        for column in own + worded
        # Ratios and logarithms look alike where none is negative.
        if -1 in signs_of(column, contrast) or _log2_folds(column, contrast) is not None
    ]


def signs_of(column: Column, contrast: Contrast, *, strict: bool = False) -> Floats:
    """1, -1 or 0 for each row. `strict` refuses numbers that only seem to go up."""
    if not column.is_numeric:
        signs = [SIGNS.get(cell.lower().replace("-r", "r"), 0) for cell in contrast.cells(column)]
        if any(signs) or not strict:
            return np.array(signs, float)
    folds = _log2_folds(column, contrast)
    values = contrast.numbers(column) if folds is None else folds
    logged = folds is not None or re.search("log|lfc", column.title.lower())
    if strict and not logged and np.any((values > 0) & (values < 1)) and not np.any(values < 0):
        raise InputError(
            f"Column {column.label} is never negative, so it holds ratios or p-values. "
            "Choose one with log fold changes."
        )
    return np.nan_to_num(np.sign(values))


def _log2_folds(column: Column, contrast: Contrast) -> Floats | None:
    return contrast.log2_folds if column is contrast.fold else None

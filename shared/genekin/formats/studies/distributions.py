"""How the values of each column are distributed, and which columns are alike in that."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask

LEAST_VALUES = 6
# Libraries differ in depth, but seldom by this much.
_SCALE = 30
_CHANCE = 1e-4


@dataclass(frozen=True)
class Distributions:
    """One entry a column. Zeros count only in `ranks`, since any kind of column has them."""

    # Too few values to say anything, or nearly all the same.
    blank: Mask
    count: Ints
    negative: Floats
    whole: Mask
    # All from 0 to 1, as p-values are.
    fractions: Mask
    # Percentiles 5, 50 and 95 of the magnitudes.
    low: Floats
    middle: Floats
    high: Floats
    # Rows by columns, centred and of unit length.
    ranks: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        given = np.isfinite(values) & (values != 0)
        count = given.sum(axis=0)
        sizes = np.sort(np.where(given, abs(values), np.inf), axis=0)
        places = np.rint(np.outer([0.05, 0.5, 0.95], np.maximum(count - 1, 0))).astype(int)
        low, middle, high = np.take_along_axis(sizes, places, axis=0)
        negative = (values < 0).sum(axis=0) / np.maximum(count, 1)
        whole = ~(given & (values != np.rint(values))).any(axis=0)
        fractions = ~whole & ~(values < 0).any(axis=0) & ~(values > 1).any(axis=0)
        # Among many columns, some look odd by chance.
        least = max(LEAST_VALUES, 2 * np.log2(values.shape[1]))
        constant = (count > 0.95 * np.isfinite(values).sum(axis=0)) & (abs(negative - 0.5) > 0.45)
        blank = (count < least) | ((low == high) & constant)
        return cls(blank, count, negative, whole, fractions, low, middle, high, _ranks(values))

    def unlike(self, place: int) -> Mask:
        """The columns that could not be on one scale with this one."""
        return self._exceeds(place, slice(None)) | self._exceeds(slice(None), place)

    def families(self, places: Ints) -> list[Ints]:
        """These columns in groups, largest first. A chain of alike columns is one group."""
        families, left = [], np.isin(np.arange(len(self.blank)), places)
        while left.any():
            family = [int(left.argmax())]
            left[family] = False
            for member in family:
                if left.any():
                    joining = np.flatnonzero(left & ~self.unlike(member))
                    left[joining] = False
                    family += joining.tolist()
            families.append(np.sort(family))
        return sorted(families, key=len, reverse=True)

    def following(self, family: Ints) -> Floats:
        """Each column's rank correlation with the mean of the family's other columns."""
        inside = np.isin(np.arange(len(self.blank)), family)
        others = self.ranks[:, family].sum(axis=1, keepdims=True) - self.ranks * inside
        return np.asarray((self.ranks * others).sum(axis=0) / _lengths(others))

    def differs_in_depth_only(self, place: int, family: Ints) -> bool:
        if self.negative[place] > 0.05 or np.median(self.negative[family]) > 0.05:
            return False
        tails = np.log(self.high[[place, *family]] / self.middle[[place, *family]])
        counts = self.whole[place] and self.whole[family].all()
        return bool(counts or 0.5 < tails[0] / max(np.median(tails[1:]), 1e-9) < 1.5)

    def _exceeds(self, one: int | slice, other: int | slice) -> Mask:
        signed = (self.negative[one] > 0.1) & (self.negative[other] > 0.1)
        high = self.high[one]
        # That a column with the one's share of negatives would show none.
        chance = (1 - np.minimum(self.negative[one], 0.5)) ** self.count[other] * len(self.count)
        return np.asarray(
            ((self.negative[one] > 0.1) & (self.negative[other] == 0) & (chance < _CHANCE))
            | (high / np.where(signed, 10 * _SCALE, _SCALE) > self.high[other])
            | (self.fractions[other] & (high > 3))
            | ((self.low[one] > self.high[other]) & (high > 3 * self.high[other]) & ~signed)
        )


def _ranks(values: Floats) -> Floats:
    """Ties share their mean place, and a missing value stands in the middle."""
    columns = np.ascontiguousarray(values.T)
    ranks = np.empty(columns.shape)
    counts = np.count_nonzero(~np.isnan(columns), axis=1)
    for place, (column, ordered) in enumerate(zip(columns, np.sort(columns), strict=True)):
        ranks[place] = ordered.searchsorted(column) + ordered.searchsorted(column, "right")
    centred = np.where(np.isnan(columns), 0, ranks - counts[:, None]).T
    return np.asarray(centred / _lengths(centred))


def _lengths(columns: Floats) -> Floats:
    return np.asarray(np.maximum(np.linalg.norm(columns, axis=0), 1e-9))

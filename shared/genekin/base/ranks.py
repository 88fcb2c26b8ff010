"""Places in a list of scores. High scores are best, and tied scores share their mean place."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel


@kernel
def place_among(scores: Floats, score: float) -> float:
    """How many scores beat `score`, a tie counting as half. NaN never counts.

    One vector pass for each place beats sorting, up to thousands of places.
    """
    twice = np.int32(0)
    for i in range(len(scores)):
        twice = np.int32(twice + np.int32(scores[i] > score) + np.int32(scores[i] >= score))
    return twice / 2


@kernel
def places_among(scores: Floats, of: Floats) -> Floats:
    places = np.empty(len(of))
    for i in range(len(of)):
        places[i] = place_among(scores, of[i])
    return places


def ascending_ranks(values: Floats) -> Floats:
    """Along each row, ranks from 1 for the lowest value; infinity marks a value to leave as NaN."""
    return _spread_ranks(values, np.argsort(values, axis=1))


@kernel
def _spread_ranks(values: Floats, order: Ints) -> Floats:
    ranks = np.empty(values.shape, np.float32)
    width = values.shape[1]
    for row in range(len(values)):
        start = 0
        while start < width:
            value = values[row, order[row, start]]
            stop = start + 1
            while stop < width and values[row, order[row, stop]] == value:
                stop += 1
            for tied in range(start, stop):
                ranks[row, order[row, tied]] = (start + stop + 1) / 2 if value < np.inf else np.nan
            start = stop
    return ranks

"""Places in a list of scores. High scores are best, and tied scores share their mean place."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel

_DIGITS = 2**11
# As many as the fastest cache holds.
_CACHED_SCORES = 4096
_WORTH_BINNING = 50
# A float's sign, its exponent and four bits more: 16 bins to each doubling.
_BIN_BITS = 13


@kernel
def place_among(scores: Floats | Ints, score: float) -> float:
    """How many scores beat `score`, a tie counting as half. NaN never counts.

    One vector pass for each place beats sorting, up to hundreds of places.
    """
    twice = np.int32(0)
    for i in range(len(scores)):
        twice = np.int32(twice + np.int32(scores[i] > score) + np.int32(scores[i] >= score))
    return twice / 2


@kernel
def places_among(scores: Floats | Ints, of: Floats | Ints) -> Floats:
    """`place_among` for each of several."""
    places = np.zeros(len(of))
    if len(of) < _WORTH_BINNING:
        for start in range(0, len(scores), _CACHED_SCORES):
            block = scores[start : start + _CACHED_SCORES]
            for i in range(len(of)):
                places[i] += place_among(block, of[i])
        return places
    # A counting sort into bins, after which a score need only be compared with its own bin.
    starts, binned = np.zeros(2**_BIN_BITS + 1, np.uint32), np.empty_like(scores)
    for score in scores:
        starts[_bin(score)] += 1
    for number in range(1, len(starts)):
        starts[number] += starts[number - 1]
    for score in scores:
        own = _bin(score)
        starts[own] -= 1
        binned[starts[own]] = score
    for i in range(len(of)):
        first, stop = starts[_bin(of[i])], starts[_bin(of[i]) + np.uint32(1)]
        places[i] = first + place_among(binned[first:stop], of[i])
    return places


@kernel
def _bin(score: float) -> np.uint32:
    """From 0 for the highest scores. NaN has the last bin."""
    bits = np.float32(np.float32(score) + np.float32(0)).view(np.uint32)
    falling = bits if bits >> 31 else bits ^ 0x7FFFFFFF
    return np.uint32((falling if score == score else 0xFFFFFFFF) >> 32 - _BIN_BITS)


def largest(scores: Floats, count: int) -> Ints:
    """The indices of the `count` largest scores and of any that tie with them, ascending."""
    indices = np.arange(len(scores))
    groups = 4 * count
    if len(scores) >= 2 * groups:
        # The leaders of `count` groups reach this bound, which leaves few to select from.
        leaders = scores[: len(scores) // groups * groups].reshape(-1, groups).max(axis=0)
        indices = np.flatnonzero(scores >= np.partition(leaders, -count)[-count])
    kept = scores[indices]
    return indices[kept >= np.partition(kept, -count)[-count]] if count < len(kept) else indices


def ascending_ranks(values: Floats) -> Floats:
    """Along each row, ranks from 1 for the lowest value. NaN stays NaN."""
    # Adding 0 turns -0 into 0, and makes the copy that the kernel needs.
    return _radix_ranks(np.add(values, 0, dtype=np.float32, order="C").view(np.int32))


@kernel
def _radix_ranks(bits: Ints) -> Floats:
    """Sorts by a float's bits in three passes, several times as fast as a comparison sort."""
    rows, width = bits.shape
    ranks = np.full((rows, width), np.nan, np.float32)
    # A key above its column, so that one array carries both.
    entries, spare = np.empty(width, np.int64), np.empty(width, np.int64)
    starts = np.empty((3, _DIGITS), np.int32)
    for row in range(rows):
        starts[:], count = 0, 0
        for column in range(width):
            value = np.int64(bits[row, column])
            if value & 0x7FFFFFFF <= 0x7F800000:
                key = value + 2**31 if value >= 0 else ~value
                entries[count] = key << 31 | column
                count += 1
                for digit in range(3):
                    starts[digit, np.uint64(key >> 11 * digit & _DIGITS - 1)] += 1
        for digit in range(3):
            start, below = starts[digit], 0
            for i in range(_DIGITS):
                start[i], below = below, below + start[i]
            for i in range(count):
                bucket = np.uint64(entries[i] >> 31 + 11 * digit & _DIGITS - 1)
                spare[np.uint32(start[bucket])] = entries[i]
                start[bucket] += 1
            entries, spare = spare, entries
        first = 0
        for last in range(count):
            if last + 1 == count or entries[last + 1] >> 31 != entries[last] >> 31:
                for tied in range(first, last + 1):
                    ranks[row, np.uint64(entries[tied] & 0x7FFFFFFF)] = (first + last) / 2 + 1
                first = last + 1
    return ranks

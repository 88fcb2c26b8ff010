"""`network` in one species: every gene's inner product with the query, over whitened factors.

The arithmetic is on integers, so a score depends on neither the threads nor the other fits.
"""

from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import in_parallel, kernel

# A full-scale weight times a full-scale code, over 512 factors, still fits 32 bits.
_LARGEST_WEIGHT = 32767
_LARGEST_CODE = 127
# Fits scored in one pass over a gene's codes: a search's list and its five folds.
_FITS_AT_ONCE = 6
# Fewer products than this take less time than waking a thread.
_GRAIN = 8_000_000


class Factors(NamedTuple):
    """Genes by factors, as codes times a scale for each gene."""

    codes: Ints
    scales: Floats


def quantise(factors: Floats) -> Factors:
    scales = np.abs(factors).max(axis=1, initial=1e-12) / _LARGEST_CODE
    return Factors(np.rint(factors / scales[:, None]).astype(np.int8), scales.astype(np.float32))


def score(factors: Factors, rows: Ints, weights: Floats) -> Floats:
    """Z (Z' y) for each fit y: fits by genes."""
    centroids, steps = _centroids(*factors, rows, weights)
    scores = np.empty((len(centroids), len(factors.codes)), np.float32)
    in_parallel(
        lambda start, stop: _products(*factors, centroids, steps, scores, start, stop),
        len(factors.codes),
        grain=_GRAIN // max(centroids.size, 1),
    )
    return scores[: len(weights)]


@kernel
def _centroids(codes: Ints, scales: Floats, rows: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Each fit's summed factors in 16 bits, and their step, padded to whole passes."""
    fits = -(-len(weights) // _FITS_AT_ONCE) * _FITS_AT_ONCE
    centroids = np.zeros((fits, codes.shape[1]), np.int16)
    steps = np.zeros(fits, np.float32)
    for fit in range(len(weights)):
        total = np.zeros(codes.shape[1])
        for gene in range(len(rows)):
            if weights[fit, gene]:
                scale = weights[fit, gene] * np.float64(scales[rows[gene]])
                for k in range(len(total)):
                    total[k] += scale * codes[rows[gene], k]
        step = 1e-30
        for value in total:
            step = max(step, abs(value) / _LARGEST_WEIGHT)
        steps[fit] = step
        for k in range(len(total)):
            centroids[fit, k] = round(total[k] / step)
    return centroids, steps


@kernel
def _products(
    codes: Ints, scales: Floats, centroids: Ints, steps: Floats, out: Floats, start: int, stop: int
) -> None:
    # Six named sums stay in registers, and the casts let LLVM use 16-bit multiply-adds.
    for gene in range(start, stop):
        row = codes[gene]
        for fit in range(0, len(centroids), _FITS_AT_ONCE):
            w = centroids[fit : fit + _FITS_AT_ONCE]
            a = b = c = d = e = f = np.int32(0)
            for k in range(len(row)):
                code = np.int32(row[k])
                a = np.int32(a + code * w[0, k])
                b = np.int32(b + code * w[1, k])
                c = np.int32(c + code * w[2, k])
                d = np.int32(d + code * w[3, k])
                e = np.int32(e + code * w[4, k])
                f = np.int32(f + code * w[5, k])
            for offset, product in enumerate((a, b, c, d, e, f)):
                out[fit + offset, gene] = np.float32(product) * scales[gene] * steps[fit + offset]

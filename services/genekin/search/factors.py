"""`network` in one species: every gene's inner product with the query, over whitened factors.

The arithmetic is on integers, so a score depends on neither the threads nor the other fits.
"""

from typing import Any

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import in_parallel, kernel
from genekin.base.lanes import LANES, aligned, load_terms, store
from genekin.corpus.assays import Factors
from genekin.search.lanes import multiply_add, prefetch, totals, zero_sums

# A full-scale weight times a full-scale code, over 512 factors, still fits 32 bits.
_LARGEST_WEIGHT = 32767
# Fits scored in one pass over a gene's codes: a search's list and its five folds.
_FITS_AT_ONCE = 6
# Fewer products than this take less time than waking a thread.
_GRAIN = 50_000_000
# Genes whose products are scaled together.
_CHUNK = 256
# In bytes. The processor does not read ahead across pages by itself.
_LOOK_AHEAD = 8192


def padded(factors: Factors) -> Factors:
    """Widened to whole vectors, as `score` needs; a copy only if they are not."""
    spare = -factors.codes.shape[1] % (2 * LANES)
    if not spare:
        return factors
    codes = np.pad(factors.codes, ((0, 0), (0, spare)))
    # Like a mapped array, so that each kernel is compiled once.
    codes.flags.writeable = False
    return Factors(codes, factors.scales)


def score(factors: Factors, rows: Ints, weights: Floats) -> Floats:
    """Z (Z' y) for each fit y: fits by genes. The factors are `padded`, and row -1 is no gene."""
    fits = -(-len(weights) // _FITS_AT_ONCE) * _FITS_AT_ONCE
    scores = np.empty((fits, len(factors.codes)), np.float32)
    in_parallel(
        lambda start, stop: _products(*factors, rows, weights, scores, start, stop),
        len(factors.codes),
        grain=_GRAIN // (fits * factors.codes.shape[1] or 1),
    )
    return scores[: len(weights)]


@kernel
def _centroids(
    codes: Ints, scales: Floats, rows: Ints, weights: Floats, fits: int
) -> tuple[Ints, Floats]:
    """Each fit's summed factors in 16 bits, and their step, padded to `fits`."""
    centroids = aligned(fits * codes.shape[1], np.int16).reshape(fits, codes.shape[1])
    centroids[:] = 0
    steps = np.zeros(fits, np.float32)
    for fit in range(len(weights)):
        summed = np.zeros(codes.shape[1])
        for gene in range(len(rows)):
            if weights[fit, gene] and rows[gene] >= 0:
                scale = weights[fit, gene] * np.float64(scales[rows[gene]])
                row = codes[rows[gene]]
                for k in range(len(summed)):
                    summed[k] += scale * row[k]
        step = 1e-30
        for value in summed:
            step = max(step, abs(value) * (1 / _LARGEST_WEIGHT))
        steps[fit] = step
        for k in range(len(summed)):
            centroids[fit, k] = np.rint(summed[k] / step)
    return centroids, steps


@kernel
def _products(
    codes: Ints, scales: Floats, rows: Ints, weights: Floats, out: Floats, start: int, stop: int
) -> None:
    centroids, steps = _centroids(codes, scales, rows, weights, len(out))
    sums = aligned(_FITS_AT_ONCE * LANES * LANES, np.int32)
    products = np.empty((_FITS_AT_ONCE, _CHUNK), np.int32)
    for first in range(start, stop, _CHUNK):
        genes, own_scales = min(_CHUNK, stop - first), scales[first:]
        for fit in range(0, len(centroids), _FITS_AT_ONCE):
            six = centroids[fit:]
            for group in range(0, genes, LANES):
                _sum_group(codes, first + group, six, sums)
                for i in range(_FITS_AT_ONCE):
                    store(products, i * _CHUNK + group, totals(sums, i * LANES * LANES))
            for i in range(_FITS_AT_ONCE):
                into, step = out[fit + i, first:], steps[fit + i]
                for gene in range(genes):
                    into[gene] = np.float32(products[i, gene]) * own_scales[gene] * step


@kernel
def _sum_group(codes: Ints, first: int, weights: Ints, sums: Ints) -> None:
    """A vector of partial sums for each of six fits and LANES genes; the last gene fills up."""
    width, last, zero = codes.shape[1], len(codes) - 1, zero_sums()
    # Two genes share each load of a weight, and their twelve sums stay in registers.
    for gene in range(0, LANES, 2):
        one = other = zero, zero, zero, zero, zero, zero
        at, other_at = min(first + gene, last) * width, min(first + gene + 1, last) * width
        for k in range(0, width, 2 * LANES):
            prefetch(codes, at + 2 * k + _LOOK_AHEAD)
            one = _add_fits(one, load_terms(codes, at + k), weights, k, width)
            other = _add_fits(other, load_terms(codes, other_at + k), weights, k, width)
        for fit in range(_FITS_AT_ONCE):
            store(sums, (fit * LANES + gene) * LANES, one[fit])
            store(sums, (fit * LANES + gene + 1) * LANES, other[fit])


@kernel
def _add_fits(sums: Any, terms: Any, weights: Ints, k: int, width: int) -> Any:
    return (
        multiply_add(sums[0], terms, load_terms(weights, k)),
        multiply_add(sums[1], terms, load_terms(weights, k + width)),
        multiply_add(sums[2], terms, load_terms(weights, k + 2 * width)),
        multiply_add(sums[3], terms, load_terms(weights, k + 3 * width)),
        multiply_add(sums[4], terms, load_terms(weights, k + 4 * width)),
        multiply_add(sums[5], terms, load_terms(weights, k + 5 * width)),
    )

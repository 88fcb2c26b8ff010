"""`msgr` in one species: the GeneRecommender of Owen et al. 2003, as Chen et al. 2007 use it.

Ranks are int8 in tiles, [block of genes][sample][gene], and 0 stands for a missing value.
"""

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import in_parallel, kernel
from genekin.base.lanes import (
    LANES,
    load_sums,
    multiply_add,
    prefetch,
    repeat_pair,
    store_sums,
    zip_terms,
)
from genekin.base.ranks import ascending_ranks

TILE = 256
_FULL_SCALE = 127
_MIN_MEASURED = 5
_FIRST_CUTOFF = 5
# Samples added to a running sum in one step, which spreads the cost of loading and storing it.
_STEP = 8
_CACHE_LINE = 64
_LOOK_AHEAD = 64 * TILE
_GRAIN = 8_000_000


def rank_codes(values: Floats) -> Ints:
    """Each gene's values as ranks spread evenly over (-127, 127); NaN becomes 0."""
    missing = np.isnan(values)
    seen = np.float32(values.shape[1]) - missing.sum(axis=1, keepdims=True, dtype=np.float32)
    ranks = ascending_ranks(values)
    ranks -= (seen + 1) / 2
    ranks *= _FULL_SCALE * 2 / np.maximum(seen, 1)
    codes = np.rint(ranks)
    # A middle rank moves by one step, so that it does not read as missing.
    np.copysign(1, ranks, out=codes, where=codes == 0)
    codes[missing] = 0
    return codes.astype(np.int8)


def score(tiles: Ints, genes: int, rows: Ints, signs: Ints, usable: Mask) -> Floats:
    """Score each gene on the informative samples of each fit: fits by genes."""
    means, strengths = _sample_scores(tiles, rows, signs, usable)
    cutoffs = _cutoffs(tiles.shape[1])
    segments, samples, weights, norms = _schedule(
        _as_integers(means), strengths, np.argsort(-strengths, axis=1), cutoffs
    )
    sums = np.empty((len(signs), len(cutoffs), len(tiles) * TILE), np.int32)
    in_parallel(
        lambda start, stop: _scan(tiles, segments, samples, weights, sums, start, stop),
        len(tiles),
        grain=_GRAIN // max(samples.size * TILE, 1),
    )
    return _best_cutoffs(sums, genes, rows, signs, norms)


def _as_integers(means: Floats) -> Ints:
    """16-bit weights, as large as 32-bit sums allow. A score does not depend on their scale."""
    sizes = np.abs(means, dtype=float) + 1e-30
    scales = np.minimum((2**15 - 1) / sizes.max(axis=1), 2e9 / _FULL_SCALE / sizes.sum(axis=1))
    weights: Ints = np.rint(means * scales[:, None]).astype(np.int16)
    return weights


def _cutoffs(samples: int) -> Ints:
    """5, 10, 20, ... up to the first that takes in every sample."""
    return _FIRST_CUTOFF << np.arange(((samples - 1) // _FIRST_CUTOFF).bit_length() + 1)


@kernel
def _sample_scores(tiles: Ints, rows: Ints, signs: Ints, usable: Mask) -> tuple[Floats, Floats]:
    """For each fit and sample, the query's mean rank and |E|, which is -1 for a sample not used."""
    fits, samples = len(signs), tiles.shape[1]
    counts = np.zeros((fits, samples), np.int32)
    totals = np.zeros((fits, samples), np.int32)
    squares = np.zeros((fits, samples), np.int32)
    sizes = np.zeros(fits, np.int32)
    ranks = np.empty(samples, np.int32)
    for gene, row in enumerate(rows):
        for sample in range(samples):
            ranks[sample] = tiles[row // TILE, sample, row % TILE]
        for fit in range(fits):
            sign = np.int32(signs[fit, gene])
            if sign != 0:
                sizes[fit] += 1
                for sample in range(samples):
                    counts[fit, sample] += ranks[sample] != 0
                    totals[fit, sample] += sign * ranks[sample]
                    squares[fit, sample] += ranks[sample] * ranks[sample]
    means = np.zeros((fits, samples), np.float32)
    strengths = np.full((fits, samples), -1.0)
    floor = 1 / (3 * np.count_nonzero(usable) ** 2)
    for fit in range(fits):
        for sample in range(samples):
            k = counts[fit, sample]
            if usable[sample] and k >= max(1, min(_MIN_MEASURED, sizes[fit])):
                mean = totals[fit, sample] / (k * _FULL_SCALE)
                variance = max(squares[fit, sample] / (k * _FULL_SCALE**2) - mean**2, 0)
                means[fit, sample] = mean
                strengths[fit, sample] = abs(mean) * np.sqrt(k / (variance + floor))
    return means, strengths


@kernel
def _schedule(
    means: Ints, strengths: Floats, order: Ints, cutoffs: Ints
) -> tuple[Ints, Ints, Ints, Floats]:
    """Steps that each add a few samples to one segment: the samples between two cutoffs of a fit.

    Steps follow the samples' order in memory, so that a tile is read once for all fits. Also
    returns each cutoff's sum of squared means.
    """
    fits, samples = means.shape
    segment_of = np.full((samples, fits), -1, np.int32)
    norms = np.zeros((fits, len(cutoffs)))
    for fit in range(fits):
        cutoff = 0
        for place, sample in enumerate(order[fit]):
            cutoff += place == cutoffs[cutoff]
            if strengths[fit, sample] >= 0:
                segment_of[sample, fit] = fit * len(cutoffs) + cutoff
                norms[fit, cutoff] += np.float64(means[fit, sample]) ** 2
        for cutoff in range(1, len(cutoffs)):
            norms[fit, cutoff] += norms[fit, cutoff - 1]
    most = fits * (samples // _STEP + len(cutoffs))
    segments = np.zeros(most, np.int32)
    members = np.zeros((most, _STEP), np.int32)
    weights = np.zeros((most, _STEP), np.int16)
    filled = np.zeros(norms.size, np.int32)
    open_step = np.zeros(norms.size, np.int32)
    steps = 0
    for sample in range(samples):
        for fit in range(fits):
            segment = segment_of[sample, fit]
            if segment < 0:
                continue
            slot = filled[segment] % _STEP
            if slot == 0:
                open_step[segment], segments[steps] = steps, segment
                steps += 1
            members[open_step[segment], slot] = sample
            weights[open_step[segment], slot] = means[fit, sample]
            filled[segment] += 1
    return segments[:steps], members[:steps], weights[:steps], norms


@kernel
def _scan(
    tiles: Ints, segments: Ints, samples: Ints, weights: Ints, sums: Ints, start: int, stop: int
) -> None:
    """Fill `sums[fit, cutoff, gene]` for some tiles."""
    fits, cutoffs, _ = sums.shape
    stride = min(tiles[0].size // max(len(segments), 1), _STEP * TILE)
    for block in range(start, stop):
        tile = tiles[block]
        running = np.zeros((fits * cutoffs, TILE), np.int32)
        for step in range(len(segments)):
            # Steps hop about, which hides from the processor that a tile is read front to back.
            for offset in range(0, stride, _CACHE_LINE):
                prefetch(tile, _LOOK_AHEAD + step * stride + offset)
            s, at = samples[step], segments[step] * TILE
            x0, x1, x2, x3 = s[0] * TILE, s[1] * TILE, s[2] * TILE, s[3] * TILE
            x4, x5, x6, x7 = s[4] * TILE, s[5] * TILE, s[6] * TILE, s[7] * TILE
            w0, w2 = repeat_pair(weights, step * _STEP), repeat_pair(weights, step * _STEP + 2)
            w4, w6 = repeat_pair(weights, step * _STEP + 4), repeat_pair(weights, step * _STEP + 6)
            for g in range(0, TILE, LANES):
                total = load_sums(running, at + g)
                total = multiply_add(total, zip_terms(tile, x0 + g, x1 + g), w0)
                total = multiply_add(total, zip_terms(tile, x2 + g, x3 + g), w2)
                total = multiply_add(total, zip_terms(tile, x4 + g, x5 + g), w4)
                total = multiply_add(total, zip_terms(tile, x6 + g, x7 + g), w6)
                store_sums(running, at + g, total)
        for segment in range(fits * cutoffs):
            out = sums[segment // cutoffs, segment % cutoffs, block * TILE :]
            if segment % cutoffs:
                for g in range(TILE):
                    running[segment, g] += running[segment - 1, g]
            for g in range(TILE):
                out[g] = running[segment, g]


def _best_cutoffs(sums: Ints, genes: int, rows: Ints, signs: Ints, norms: Floats) -> Floats:
    """Keep the cutoff with the fewest genes above the median query gene; on a tie, the larger."""
    scores = np.zeros((len(signs), genes), np.float32)
    for fit, fit_signs in enumerate(signs):
        members = np.flatnonzero(fit_signs)
        if len(members) and norms[fit, -1] > 0:
            query = np.sort(sums[fit][:, rows[members]] * fit_signs[members], axis=1)
            above = _count_above(sums[fit], genes, query[:, len(members) // 2].copy())
            above[norms[fit] == 0] = genes + 1
            best = len(above) - 1 - np.argmin(above[::-1])
            scale = np.float32(1 / (_FULL_SCALE * np.sqrt(norms[fit, best] / 3)))
            np.multiply(sums[fit, best, :genes], scale, out=scores[fit], dtype=np.float32)
    return scores


@kernel
def _count_above(sums: Ints, genes: int, medians: Ints) -> Ints:
    counts = np.zeros(len(medians), np.int32)
    for cutoff, median in enumerate(medians):
        count = np.int32(0)
        for gene in range(genes):
            count = np.int32(count + np.int32(sums[cutoff, gene] > median))
        counts[cutoff] = count
    return counts

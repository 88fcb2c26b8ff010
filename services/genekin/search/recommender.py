"""`msgr` in one species: the GeneRecommender of Owen et al. 2003, as Chen et al. 2007 use it.

Ranks are int8 in tiles, [block of genes][sample][gene], and 0 stands for a missing value.
"""

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import in_parallel, kernel
from genekin.base.ranks import ascending_ranks

TILE = 256
_FULL_SCALE = 127
_MIN_MEASURED = 5
_FIRST_CUTOFF = 5
# Samples added to a running sum in one step, which spreads the cost of loading and storing it.
_STEP = 8
_GRAIN = 2_000_000


def rank_codes(values: Floats) -> Ints:
    """Each gene's values as ranks spread evenly over (-127, 127); NaN becomes 0."""
    missing = np.isnan(values)
    seen = np.float32(values.shape[1]) - missing.sum(axis=1, keepdims=True, dtype=np.float32)
    ranks = ascending_ranks(np.where(missing, np.float32(np.inf), values))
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
        means, strengths, np.argsort(-strengths, axis=1), cutoffs
    )
    sums = np.empty((len(signs), len(cutoffs), len(tiles) * TILE), np.float32)
    in_parallel(
        lambda start, stop: _scan(tiles, segments, samples, weights, sums, start, stop),
        len(tiles),
        grain=_GRAIN // max(samples.size * TILE, 1),
    )
    return _best_cutoffs(sums, genes, rows, signs, norms)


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
    means: Floats, strengths: Floats, order: Ints, cutoffs: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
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
                norms[fit, cutoff] += means[fit, sample] ** 2
        for cutoff in range(1, len(cutoffs)):
            norms[fit, cutoff] += norms[fit, cutoff - 1]
    most = fits * (samples // _STEP + len(cutoffs))
    segments = np.zeros(most, np.int32)
    members = np.zeros((most, _STEP), np.int32)
    weights = np.zeros((most, _STEP), np.float32)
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
    tiles: Ints, segments: Ints, samples: Ints, weights: Floats, sums: Floats, start: int, stop: int
) -> None:
    """Fill `sums[fit, cutoff, gene]` for some tiles."""
    fits, cutoffs, _ = sums.shape
    for block in range(start, stop):
        tile = tiles[block]
        running = np.zeros((fits * cutoffs, TILE), np.float32)
        for step in range(len(segments)):
            total, s, w = running[segments[step]], samples[step], weights[step]
            x0, x1, x2, x3 = tile[s[0]], tile[s[1]], tile[s[2]], tile[s[3]]
            x4, x5, x6, x7 = tile[s[4]], tile[s[5]], tile[s[6]], tile[s[7]]
            w0, w1, w2, w3, w4, w5, w6, w7 = w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]
            for g in range(TILE):
                first = total[g] + w0 * x0[g] + w1 * x1[g] + w2 * x2[g] + w3 * x3[g]
                total[g] = first + w4 * x4[g] + w5 * x5[g] + w6 * x6[g] + w7 * x7[g]
        for segment in range(fits * cutoffs):
            out = sums[segment // cutoffs, segment % cutoffs, block * TILE :]
            if segment % cutoffs:
                for g in range(TILE):
                    running[segment, g] += running[segment - 1, g]
            for g in range(TILE):
                out[g] = running[segment, g]


def _best_cutoffs(sums: Floats, genes: int, rows: Ints, signs: Ints, norms: Floats) -> Floats:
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
            np.multiply(sums[fit, best, :genes], scale, out=scores[fit])
    return scores


@kernel
def _count_above(sums: Floats, genes: int, medians: Floats) -> Ints:
    counts = np.zeros(len(medians), np.int32)
    for cutoff, median in enumerate(medians):
        count = np.int32(0)
        for gene in range(genes):
            count = np.int32(count + np.int32(sums[cutoff, gene] > median))
        counts[cutoff] = count
    return counts

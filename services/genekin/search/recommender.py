"""`msgr` in one species: the GeneRecommender of Owen et al. 2003, as Chen et al. 2007 use it.

Ranks are int8 in tiles, [block of genes][sample][gene], and 0 stands for a missing value.
"""

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import in_parallel, kernel
from genekin.base.lanes import CACHE_LINE, LANES, aligned, store
from genekin.base.ranks import ascending_ranks
from genekin.search.lanes import (
    RUN,
    load_in_order,
    load_sums,
    multiply_add,
    prefetch,
    repeat_pair,
    zip_runs,
)

TILE = 256
_FULL_SCALE = 127
_MIN_MEASURED = 5
_FIRST_CUTOFF = 5
# Samples added to a running sum in one step, which spreads the cost of loading and storing it.
_STEP = 8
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

    Steps go by the place in memory of their last sample, so that a tile is read once for all fits,
    front to back. Also returns each cutoff's sum of squared means.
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
    first = most
    for sample in range(samples - 1, -1, -1):
        for fit in range(fits):
            segment = segment_of[sample, fit]
            if segment < 0:
                continue
            slot = filled[segment] % _STEP
            if slot == 0:
                first -= 1
                open_step[segment], segments[first] = first, segment
            members[open_step[segment], slot] = sample
            weights[open_step[segment], slot] = means[fit, sample]
            filled[segment] += 1
    return segments[first:], members[first:], weights[first:], norms


@kernel
def _scan(
    tiles: Ints, segments: Ints, samples: Ints, weights: Ints, sums: Ints, start: int, stop: int
) -> None:
    """Fill `sums[fit, cutoff, gene]` for some tiles."""
    fits, cutoffs, _ = sums.shape
    stride = min(tiles[0].size // max(len(segments), 1), _STEP * TILE)
    running = aligned(fits * cutoffs * TILE, np.int32)
    for block in range(start, stop):
        tile = tiles[block]
        running[:] = 0
        for step in range(len(segments)):
            # Steps hop about, which hides from the processor that a tile is read front to back.
            for offset in range(0, stride, CACHE_LINE):
                prefetch(tile, _LOOK_AHEAD + step * stride + offset)
            for run in range(0, TILE, RUN):
                at = segments[step] * TILE + run
                a, b = load_sums(running, at), load_sums(running, at + LANES)
                c, d = load_sums(running, at + 2 * LANES), load_sums(running, at + 3 * LANES)
                for k in range(0, _STEP, 2):
                    one, other = samples[step, k] * TILE + run, samples[step, k + 1] * TILE + run
                    ranks, pair = zip_runs(tile, one, other), repeat_pair(weights, step * _STEP + k)
                    a, b = multiply_add(a, ranks[0], pair), multiply_add(b, ranks[1], pair)
                    c, d = multiply_add(c, ranks[2], pair), multiply_add(d, ranks[3], pair)
                for quarter, total in enumerate((a, b, c, d)):
                    store(running, at + quarter * LANES, total)
        by_segment = running.reshape(-1, TILE)
        for segment in range(fits * cutoffs):
            if segment % cutoffs:
                for gene in range(TILE):
                    by_segment[segment, gene] += by_segment[segment - 1, gene]
            for run in range(0, TILE, RUN):
                ordered = load_in_order(running, segment * TILE + run)
                store(sums, (segment * len(tiles) + block) * TILE + run, ordered)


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

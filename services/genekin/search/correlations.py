"""One gene's Pearson correlation with every other, over all of a species' samples."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.corpus.studies import LARGEST_CODE, MISSING, Study

# A correlation over fewer samples than this says nothing.
FEWEST_SAMPLES = 5


class Correlations(NamedTuple):
    """By measured gene. `r` is NaN where too few samples measure both."""

    r: Floats
    samples: Ints

    def top(self, row: int, percent: float) -> Ints:
        """The rows that follow `row` best, by r times the root of the samples.

        The percentage is of the genes that share at least half of its samples. The others can
        seldom reach the top, so counting them would only add weaker genes to the list.
        """
        strength = self.r * np.sqrt(self.samples)
        strength[row] = np.nan
        rivals = np.count_nonzero(~np.isnan(strength) & (2 * self.samples >= self.samples[row]))
        return np.argsort(-strength)[: math.ceil(rivals * percent / 100)]


def correlate(profile: Iterable[tuple[Study, Floats]], genes: int) -> Correlations:
    """`profile` has one gene's values in each study that measures it."""
    sums = np.zeros((genes, 6))
    for study, values in profile:
        step = float(np.nanmax(np.abs(values))) / LARGEST_CODE
        codes = np.nan_to_num(np.rint(values / step), nan=MISSING).astype(np.int16)
        shift = float(not study.one_channel)
        _add_sums(codes, step, study.rows, study.codes, study.steps, study.medians, shift, sums)
    n, x, y, xx, yy, xy = sums.T
    with np.errstate(invalid="ignore", divide="ignore"):
        spread_x, spread_y = n * xx - x * x, n * yy - y * y
        r = (n * xy - x * y) / np.sqrt(spread_x * spread_y)
    # A gene that is flat in the shared samples has a spread of rounding error alone.
    varies = (spread_x > 1e-9 * n * xx) & (spread_y > 1e-9 * n * yy)
    return Correlations(np.where((n >= FEWEST_SAMPLES) & varies, r, np.nan), n.astype(np.int64))


@kernel
def _add_sums(
    query: Ints,
    query_step: float,
    rows: Ints,
    codes: Ints,
    steps: Floats,
    medians: Floats,
    shift: float,
    sums: Floats,
) -> None:
    """Add n and the sums of x, y, xx, yy and xy, where y = shift * median + step * code.

    The inner loop adds whole codes: unlike a sum of floats, that can be vectorised.
    """
    for gene in range(len(rows)):
        n = x = y = xx = yy = xy = 0
        for sample in range(len(query)):
            both = (query[sample] != MISSING) & (codes[gene, sample] != MISSING)
            a, b = query[sample] * both, codes[gene, sample] * both
            n, x, y, xx, yy, xy = n + both, x + a, y + b, xx + a * a, yy + b * b, xy + a * b
        row, step, base = rows[gene], np.float64(steps[gene]), shift * medians[gene]
        sums[row, 0] += n
        sums[row, 1] += query_step * x
        sums[row, 2] += step * y + base * n
        sums[row, 3] += query_step * query_step * xx
        sums[row, 4] += step * step * yy + 2 * step * base * y + base * base * n
        sums[row, 5] += query_step * (step * xy + base * x)

"""The tests behind every enrichment."""

from math import exp, lgamma, log, log1p

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel


@kernel
def log_hypergeometric_tail(found: Ints, marked: Ints, drawn: int, total: int) -> Floats:
    """For each i, log P(`found[i]` or more of `drawn` are among `marked[i]` of `total`).

    The logarithm still orders results whose probability underflows.
    """
    tails = np.zeros(len(found))
    draws = lgamma(total + 1) - lgamma(drawn + 1) - lgamma(total - drawn + 1)
    for i in range(len(found)):
        k, good = np.int64(found[i]), np.int64(marked[i])
        bad = total - good
        if k <= 0 or k <= drawn - bad:
            continue
        # Sum away from the mean, where terms shrink. P(k or more good) = 1 - P(too many bad).
        flipped = k * total <= good * drawn
        if flipped:
            k, good, bad = drawn - k + 1, bad, good
        first = lgamma(good + 1) - lgamma(k + 1) - lgamma(good - k + 1) - draws
        first += lgamma(bad + 1) - lgamma(drawn - k + 1) - lgamma(bad - drawn + k + 1)
        term = terms = 1.0
        while term > 1e-17 * terms:
            term *= (good - k) * (drawn - k) / ((k + 1) * (bad - drawn + k + 1))
            terms += term
            k += 1
        tails[i] = log1p(-exp(first) * terms) if flipped else first + log(terms)
    return tails


def benjamini_hochberg(p_values: Floats, tests: int | None = None) -> Floats:
    """q-values. `tests` also counts the tests that are left out because their p-value is 1."""
    order = np.argsort(-p_values)
    scaled = p_values[order] * (tests or len(order)) / np.arange(len(order), 0, -1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum(np.minimum.accumulate(scaled), 1)
    return q_values

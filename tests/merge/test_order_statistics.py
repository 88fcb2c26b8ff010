import math
from fractions import Fraction

import numpy as np
import pytest

from genekin.merge.order_statistics import (
    code_ratios,
    merge_ratios,
    merge_with_ranking,
    rank_ratios,
)


def q(ratios):
    lines = np.uint32([[line * (ratio > 0)] for line, ratio in enumerate(ratios, 1)])
    return 10 ** -merge_ratios(np.float32([[0, *ratios]]), lines).item()


def published_q(ratios):
    """The paper's alternating recursion, in exact fractions."""
    r, volumes = sorted(map(Fraction, ratios)), [Fraction(1)]
    for k in range(1, len(r) + 1):
        terms = ((-r[-k]) ** i * volumes[k - i] / math.factorial(i) for i in range(1, k + 1))
        volumes.append(-sum(terms))
    return float(math.factorial(len(r)) * volumes[-1])


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ((0.1, 0.2, 0.3), 0.016),
        ((0.9, 0.01, 0.5), 0.019231),
        ((0.05, 0, 0.1), 0.0075),
        ((0.3,), 0.3),
        ((0.5,) * 40, 0.5**40),
    ],
)
def test_known_values(ratios, expected):
    assert q(ratios) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("lists", [2, 3, 6, 15, 40, 60])
def test_agrees_with_the_published_recursion(lists):
    ratios = np.random.default_rng(lists).random(lists, np.float32).tolist()
    assert q(ratios) == pytest.approx(published_q(ratios), rel=1e-4)


def test_genes_in_different_numbers_of_lists_merge_together():
    rng = np.random.default_rng(0)
    ratios = rng.random((2, 50), np.float32) * (np.arange(50) > 0)
    lines = np.uint32(rng.integers(1, 50, (7, 300)) * (rng.random((7, 300)) < 0.5))
    plain = [[published_q(fit[own[own > 0]].tolist()) for own in lines.T] for fit in ratios]
    np.testing.assert_allclose(10.0 ** -merge_ratios(ratios, lines), plain, rtol=1e-4)


def test_the_best_gene_keeps_a_ratio_above_zero():
    ratios = rank_ratios(np.array([[1, 9, 5, 5]], np.float32))
    assert ratios[0] == pytest.approx([0.8, 0.2, 0.5, 0.5])


def test_being_in_a_random_ranking_is_no_advantage():
    rng = np.random.default_rng(0)
    ranking = rng.permutation(40_000)[:20_000]
    merged = 10 ** -merge_with_ranking(rng.random((1, 40_000), np.float32), ranking)[0]
    levels = [0.01, 0.1, 0.5, 0.9]
    assert np.quantile(merged[ranking], levels) == pytest.approx(levels, rel=0.1)


def test_ratios_of_codes_are_those_of_their_values():
    codes = np.int16([[32767, -32767, 0, 0, 5, 5, 5, -1], [0] * 8])
    np.testing.assert_allclose(code_ratios(codes), rank_ratios(np.float32(codes)), rtol=1e-6)

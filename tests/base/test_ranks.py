import numpy as np
import pytest
from scipy.stats import rankdata

from genekin.base.ranks import ascending_ranks, largest, places_among


def test_ranks_share_ties_and_skip_nan():
    values = np.random.default_rng(0).integers(0, 9, (20, 50)).astype(np.float32)
    values[10:] = np.random.default_rng(1).standard_normal((10, 50)) * 10.0 ** values[10:]
    values[:, ::7], values[:, 1:5] = np.nan, [0.0, -0.0, np.inf, -np.inf]
    ranks = ascending_ranks(values)
    np.testing.assert_array_equal(ranks, rankdata(values, axis=1, nan_policy="omit"))


def test_a_tie_counts_half_and_nan_not_at_all():
    scores = np.array([3, 2, 2, np.nan, 1], np.float32)
    assert places_among(scores, np.array([4, 2, 0], np.float32)).tolist() == [0, 2, 4]


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
@pytest.mark.parametrize("sought", [0, 7, 5000])
def test_places_are_the_plain_count(dtype, sought):
    rng = np.random.default_rng(sought)
    scores = (rng.standard_normal(5000).round(2) * 10.0 ** rng.integers(-2, 4, 5000)).astype(dtype)
    if dtype == np.float32:
        scores[:4] = [0.0, -0.0, np.inf, -np.inf]
    of = scores[:sought].copy()
    if dtype == np.float32:
        scores[100:102] = np.nan, -np.nan
    plain = ((scores > of[:, None]).sum(axis=1) + (scores >= of[:, None]).sum(axis=1)) / 2
    assert np.array_equal(places_among(scores, of), plain)


@pytest.mark.parametrize("count", [1, 7, 100, 999, 1000, 5000])
def test_largest_keeps_ties(count):
    scores = np.random.default_rng(count).integers(0, 700, 1000).astype(np.float32)
    expected = np.flatnonzero(scores >= np.sort(scores)[-count:][0])
    assert np.array_equal(largest(scores, count), expected)

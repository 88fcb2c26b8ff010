import numpy as np
from scipy.stats import rankdata

from genekin.base.ranks import ascending_ranks, places_among


def test_ranks_share_ties_and_skip_infinity():
    values = np.random.default_rng(0).integers(0, 9, (20, 50)).astype(np.float32)
    values[:, ::7] = np.nan
    ranks = ascending_ranks(np.nan_to_num(values, nan=np.inf))
    np.testing.assert_array_equal(ranks, rankdata(values, axis=1, nan_policy="omit"))


def test_a_tie_counts_half_and_nan_not_at_all():
    scores = np.array([3, 2, 2, np.nan, 1], np.float32)
    assert places_among(scores, np.array([4, 2, 0], np.float32)).tolist() == [0, 2, 4]

import numpy as np
import pytest
from scipy.stats import false_discovery_control, hypergeom

from genekin.base.statistics import benjamini_hochberg, log_hypergeometric_tail


@pytest.mark.parametrize(("drawn", "total"), [(1, 1), (3, 5), (50, 300), (2000, 5000)])
def test_the_tail_equals_scipys_over_the_whole_support(drawn, total):
    rng = np.random.default_rng(0)
    marked = rng.integers(total + 1, size=60, dtype=np.int32)
    fewest, most = np.maximum(0, drawn + marked - total), np.minimum(drawn, marked)
    found = rng.integers(fewest, most + 1, dtype=np.int32)
    expected = hypergeom.logsf(found - 1, total, marked, drawn)
    assert log_hypergeometric_tail(found, marked, drawn, total) == pytest.approx(expected, abs=1e-8)


def test_q_values_equal_scipys():
    p_values = np.random.default_rng(0).random(50).round(2) ** 3
    assert benjamini_hochberg(p_values) == pytest.approx(false_discovery_control(p_values))

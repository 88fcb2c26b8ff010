import numpy as np
import pytest

from genekin.corpus.assays import Factors
from genekin.search import factors


@pytest.mark.parametrize(("width", "fits"), [(1, 1), (37, 6), (256, 13)])
def test_kernel_agrees_with_the_plain_product(width, fits):
    rng = np.random.default_rng(0)
    z = rng.standard_normal((900, width)) * rng.random((900, 1))
    rows, signs = np.arange(0, 900, 9, dtype=np.int32), np.float32(rng.integers(-1, 2, (fits, 100)))
    quantised = Factors.of(z)
    padded = factors.padded(quantised)
    scores = factors.score(padded, rows, signs)
    stored = quantised.codes * quantised.scales[:, None].astype(float)
    for version, tolerance in ((stored, 1e-4), (z, 0.02)):
        plain = signs @ version[rows] @ version.T
        np.testing.assert_allclose(scores, plain, atol=tolerance * abs(plain).max())
    assert np.array_equal(scores[-1:], factors.score(padded, rows, signs[-1:]))

import numpy as np

from genekin.base.factorisation import leading_factors


def test_streamed_factors_match_the_exact_ones():
    rng = np.random.default_rng(0)
    signal = rng.standard_normal((500, 8)) @ rng.standard_normal((8, 900))
    features = (signal + 0.3 * rng.standard_normal(signal.shape)).astype(np.float32)
    streamed = leading_factors(lambda: iter(np.hsplit(features, 30)), 900, 8)
    left, singular, _ = np.linalg.svd(features, full_matrices=False)
    exact = left[:, :8] * singular[:8]
    np.testing.assert_allclose(streamed @ streamed.T, exact @ exact.T, atol=0.01 * singular[0])


def test_a_wide_matrix_with_few_genes_keeps_all_of_its_variance():
    features = np.random.default_rng(0).standard_normal((5, 900), np.float32)
    factors = leading_factors(lambda: iter(np.hsplit(features, 9)), 900, 8)
    np.testing.assert_allclose(factors @ factors.T, features @ features.T, atol=0.5)

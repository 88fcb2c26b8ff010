import numpy as np
import pytest
from scipy.stats import rankdata

from genekin.search import recommender
from genekin.search.recommender import TILE
from tests.synthetic import planted


def plain_ranks(values):
    seen = np.isfinite(values).sum(axis=1, keepdims=True)
    return (rankdata(values, axis=1, nan_policy="omit") - (seen + 1) / 2) / (seen / 2)


def plain_scores(ranks, query):
    """The method as the paper states it, in float64."""
    samples, scored = ranks.shape[1], []
    for sample, column in enumerate(ranks[query].T):
        seen = column[np.isfinite(column)]
        if len(seen) >= min(5, len(query)):
            strength = np.sqrt(len(seen) / (seen.var() + 1 / (3 * samples**2))) * abs(seen.mean())
            scored.append((strength, sample, seen.mean()))
    scored.sort(reverse=True)
    best = None
    for size in [5 * 2**i for i in range(20) if 5 * 2**i < len(scored)] + [len(scored)]:
        _, chosen, means = map(np.array, zip(*scored[:size], strict=True))
        scores = np.nan_to_num(ranks[:, chosen]) @ means / np.sqrt((means**2).sum() / 3)
        above = (scores > np.sort(scores[query])[len(query) // 2]).sum()
        if best is None or above <= best[0]:
            best = above, scores
    return best[1]


def tiled(codes):
    padded = np.pad(codes, ((0, -len(codes) % TILE), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, TILE, codes.shape[1]).transpose(0, 2, 1))


def kernel_scores(codes, rows, signs, usable=None):
    usable = np.ones(codes.shape[1], bool) if usable is None else usable
    return recommender.score(tiled(codes), len(codes), np.int32(rows), np.int8(signs), usable)


@pytest.fixture(scope="module")
def values():
    return planted(np.random.default_rng(0), 700, 333, noise=3).astype(np.float32)


def test_rank_codes_are_the_plain_ranks_to_one_step(values):
    codes = recommender.rank_codes(values)
    assert np.array_equal(codes == 0, np.isnan(values))
    assert np.nanmax(abs(codes / 127 - plain_ranks(values))) <= 1 / 127


@pytest.mark.parametrize("samples", [3, 5, 6, 40, 333])
def test_kernel_agrees_with_the_plain_version(values, samples):
    codes = recommender.rank_codes(values[:, -samples:] + np.float32(0))
    if samples < 40:  # distinct strengths, so that no tie decides which samples count
        codes = np.int8(np.random.default_rng(1).choice(np.r_[-127:0, 1:128], codes.shape))
    rows = [*range(40, 52), 300, 699]
    signs = np.ones((4, len(rows)))
    signs[1, ::3] = signs[2, 4:] = signs[3, :7] = 0
    ranks = np.where(codes == 0, np.nan, codes / 127)
    for scores, fit in zip(kernel_scores(codes, rows, signs), signs, strict=True):
        np.testing.assert_allclose(scores, plain_scores(ranks, np.array(rows)[fit != 0]), atol=1e-4)


def test_eight_bit_ranks_keep_the_float_order(values):
    rows = list(range(40, 55))
    scores = kernel_scores(recommender.rank_codes(values), rows, np.ones((1, 15)))[0]
    assert np.corrcoef(scores, plain_scores(plain_ranks(values), rows))[0, 1] > 0.99


def test_unusable_samples_have_no_say(values):
    codes, rows, signs = recommender.rank_codes(values), list(range(10)), np.ones((1, 10))
    masked = kernel_scores(codes, rows, signs, np.arange(333) < 100)
    np.testing.assert_allclose(masked, kernel_scores(codes[:, :100], rows, signs), atol=1e-4)


def test_an_empty_fit_scores_zero(values):
    assert not kernel_scores(recommender.rank_codes(values), [1, 2], np.zeros((1, 2))).any()

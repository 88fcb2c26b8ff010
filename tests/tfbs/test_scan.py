"""The fast scans against a plain one."""

import numpy as np
import pytest

from genekin.tfbs import matrices
from genekin.tfbs.conservation import site_bonus
from genekin.tfbs.scan import NO_SITE, _reaches, scan
from genekin.tfbs.sites import find_sites


def plain_scores(scores, bases):
    """By start, the score of each site that has no unknown base, on its better strand."""
    width = len(scores)
    windows = {start: bases[start : start + width] for start in range(len(bases) - width + 1)}
    return {
        start: max(int(scores[range(width), read].sum()) for read in (site, 3 - site[::-1]))
        for start, site in windows.items()
        if matrices.UNKNOWN not in site
    }


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    lengths = [130, 1, 3, 9, 40, 100, 76]
    bases = rng.choice(5, sum(lengths), p=[0.3, 0.19, 0.19, 0.3, 0.02]).astype(np.uint8)
    bases[-76:] %= 4
    background = matrices.background_of(bases)
    widths = [*range(1, 36), 41, 60, matrices.WIDEST]
    counts = [rng.dirichlet([0.3] * 4, width) * 100 for width in rng.permutation(widths)]
    motifs = [matrices.log_odds(matrix, background) for matrix in counts]
    return motifs, bases, np.cumsum([0, *lengths]), rng.integers(0, 257, len(bases), np.int16)


def test_scan_equals_a_plain_one(problem):
    motifs, bases, starts, bonus = problem
    best, affinity = scan(motifs, bases, starts, bonus)
    for motif, scores in enumerate(motifs):
        for promoter, span in enumerate(map(slice, starts[:-1], starts[1:])):
            sites = plain_scores(scores, bases[span])
            assert best[motif, promoter] == max(sites.values(), default=NO_SITE)
            weights, centre = 2 ** (bonus[span] / matrices.UNIT), _reaches(len(scores))[0]
            odds = sum(weights[at + centre] * 2 ** (s / matrices.UNIT) for at, s in sites.items())
            mean = odds / max(weights[bases[span] != matrices.UNKNOWN].sum(), 1)
            assert affinity[motif, promoter] == pytest.approx(mean, rel=0.065, abs=2**-95)


def test_sites_are_the_matches_merged(problem):
    motifs, bases, starts, _ = problem
    for scores in motifs:
        expected = []
        for promoter, span in enumerate(map(slice, starts[:-1], starts[1:])):
            for start, score in plain_scores(scores, bases[span]).items():
                if score < -200:
                    continue
                if expected and expected[-1][0] == promoter and start < expected[-1][2]:
                    expected[-1][2:] = start + len(scores), max(score, expected[-1][3])
                else:
                    expected.append([promoter, start, start + len(scores), score])
        found = find_sites(scores, -200, bases, starts, np.arange(len(starts) - 1))
        assert found[:, [0, 1, 2, 4]].tolist() == expected


@pytest.mark.parametrize("letter", "AC")
def test_the_widest_motif_cannot_overflow(letter):
    bases = matrices.encode(letter * 200)
    counts = np.tile([0, 1e9, 0, 0], (matrices.WIDEST, 1))
    scores = matrices.log_odds(counts, matrices.background_of(matrices.encode("AT" * 99)))
    best, affinity = scan([scores], bases, np.array([0, 200]), np.full(200, 256, np.int16))
    assert best[0, 0] == max(plain_scores(scores.astype(int), bases).values())
    assert 0 < affinity[0, 0] < np.inf


def test_any_scale_of_conservation_gives_the_same_range_of_weights():
    probabilities = np.repeat(np.float32([0, np.nan, 1, 0.5]), 20)
    phylop = np.repeat(np.float32([-3, np.nan, 6, 3]), 20)
    for track in (probabilities, phylop):
        assert site_bonus(track)[10::20].tolist() == [0, 0, 256, 128]

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chi2

from genekin.merge.confidence import Recovery, chi_square_tail, p_value
from genekin.merge.cross_validation import Validation
from genekin.merge.strata import stratify
from genekin.merge.tree import NodeList


@pytest.mark.parametrize("degrees", [1, 2, 3, 10, 31, 2000])
@pytest.mark.parametrize("ratio", [0.1, 1, 1.2, 2])
def test_chi_square_tail_is_scipys(degrees, ratio):
    expected = chi2.sf(ratio * degrees, degrees)
    assert chi_square_tail(ratio * degrees, degrees) == pytest.approx(expected, rel=1e-9)


def test_recovery_pools_the_folds():
    recovery = Recovery.of(np.array([8.0, 0, 96, 2]), rivals=996)
    assert recovery.precision == pytest.approx([1, 2 / 4, 3 / 11, 4 / 100])
    assert (recovery.half, recovery.chance) == (1, 0.004)
    depths = np.array([0, 1, 9, 396])
    assert recovery.precision_at(depths) == pytest.approx([1, 1 / 2, 3 / 12, 4 / 400])


@pytest.mark.parametrize("seed", range(5))
def test_validation_is_the_plain_count(seed):
    rng = np.random.default_rng(seed)
    scores, labels = np.float32(rng.integers(0, 40, (1, 3, 300))), rng.integers(0, 4, (2, 300))
    everyone = np.arange(300, dtype=np.int32)
    unrivalled = rng.permutation(300)[:30]
    rows, units = np.int32(unrivalled[:12]), np.array([0] * 7 + [1, 1, 2, 3, 4])
    query = SimpleNamespace(rows=rows, units=units, trials=units % 2 + 1, unrivalled=unrivalled)
    found = Validation(NodeList("", "", everyone, (), everyone, labels), scores, query)

    assert not np.isnan(scores).any()
    rival = ~np.isin(everyone, unrivalled)
    own = scores[0, query.trials]
    beats = (1 + np.sign(own - own[range(12), rows, None])) / 2 * rival
    assert found.ranks.tolist() == (beats.sum(axis=1) + 1).astype(int).tolist()
    alike = labels[:, None] == labels[:, rows, None]
    fractions = ((alike * beats).sum(axis=2) + 0.5) / ((alike & rival).sum(axis=2) + 1)
    # A unit counts once, however large.
    by_unit = [-np.log(fractions[:, units == unit]).mean(axis=1) for unit in range(5)]
    assert found.p_value == pytest.approx(p_value(np.mean(by_unit, axis=0).min(), 5))


def test_strata_separate_conserved_genes_and_stay_large():
    rng = np.random.default_rng(0)
    conserved, rare = rng.random(3000) < 0.3, rng.random(3000) < 0.01
    strata = stratify([conserved | rare, rare, *[rng.integers(1, 15, 3000)] * 2])
    assert np.bincount(strata).min() >= 200
    assert set(strata[conserved | rare]).isdisjoint(strata[~conserved & ~rare])
    assert strata.max() >= 5

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from genekin.base.arrays import SparseRows
from genekin.merge.split import _average_linkage, _shared_neighbours


@pytest.mark.parametrize("seed", range(10))
def test_average_linkage_is_scipys(seed):
    points = np.random.default_rng(seed).standard_normal((60, 5))
    similarity = np.corrcoef(points).astype(np.float32)
    tree = linkage(squareform(1 - similarity, checks=False), "average")
    expected, found = fcluster(tree, 0.7, "distance"), _average_linkage(similarity, 0.3)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


def test_shared_neighbours_is_the_plain_product():
    rng = np.random.default_rng(0)
    lists = np.int32([rng.permutation(90)[:30] for _ in range(90)])
    graph = SparseRows(np.arange(91) * 30, lists.ravel(), np.ones(lists.size, np.float32))
    rows, weights = np.arange(0, 90, 3, dtype=np.int32), rng.random(20, np.float32)
    dense = np.zeros((90, 90))
    np.put_along_axis(dense, lists[:, :20], weights, axis=1)
    plain = dense[rows] @ dense[rows].T
    np.fill_diagonal(plain, 0)
    np.testing.assert_allclose(_shared_neighbours(graph, rows, weights), plain, atol=1e-5)

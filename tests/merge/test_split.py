import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from genekin.merge.split import _average_linkage


@pytest.mark.parametrize("seed", range(10))
def test_average_linkage_is_scipys(seed):
    points = np.random.default_rng(seed).standard_normal((60, 5))
    similarity = np.corrcoef(points).astype(np.float32)
    tree = linkage(squareform(1 - similarity, checks=False), "average")
    expected, found = fcluster(tree, 0.7, "distance"), _average_linkage(similarity, 0.3)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)

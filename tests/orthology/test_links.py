import numpy as np
from scipy.sparse import csr_array

from genekin.orthology import links


def table(rows):
    return csr_array(np.array(rows, np.float32))


def test_of_several_genes_with_one_best_target_only_the_best_keeps_it():
    support = table([[5, 3, 0], [9, 0, 0], [0, 0, 0], [0, 2, 1]])
    assert links.best_targets(support).tolist() == [-1, 0, -1, 1]


def test_species_without_a_table_link_along_the_shortest_chain():
    swap, same = table([[0, 1], [1, 0]]), table([[1, 0], [0, 1]])
    tables = {
        "a": {"b": swap, "d": same},
        "b": {"a": swap, "c": same, "d": same},
        "c": {"b": same},
        "d": {"a": same, "b": same},
    }
    chained = links.chain_links("a", tables.__getitem__)
    assert (chained["c"] != swap).nnz == 0
    assert (chained["d"] != same).nnz == 0


def test_paralogs_share_an_ortholog_and_families_chain_them():
    paralogs = links.paralogs([table([[1], [1], [0], [0]]), table([[0], [1], [1], [0]])], 4)
    assert list(zip(*paralogs.nonzero(), strict=True)) == [(0, 1), (1, 0), (1, 2), (2, 1)]
    assert links.families(paralogs).tolist() == [0, 0, 0, 1]

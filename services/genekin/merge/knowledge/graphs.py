"""Turns what is known of a species' genes into a graph that they can vote in."""

from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.base.kernels import shared_out
from genekin.base.ranks import largest
from genekin.corpus.knowledge import Citations, Interactions

Matrix = sparse.csr_array[Any]

_NEIGHBOURS = 300
# A paper about k genes ties each pair by (k - 1) to the minus this.
_DILUTION = 0.75
# A tie is divided by both genes' totals to this power. Each total has a few papers added, so that
# one paper cannot make two obscure genes the closest of all.
_FAME, _UNREAD = 0.6, 10
# Beside a direct interaction, the weight of a shared partner.
_SECOND_STEP = 3
# Only a gene's closest partners pass a vote on, so that hubs cannot make the work quadratic.
_PASSED_ON = 100
_BLOCK = 512


def paper_graph(citations: Citations, genes: int) -> SparseRows:
    """Genes are close when they share papers that name few others, and have few papers besides."""
    ones = np.ones(len(citations.papers.indices), np.float32)
    cited = citations.papers._replace(data=ones).csr(len(citations.pmids))[:genes]
    others = citations.sizes.astype(np.float32) - 1
    weights = others**-_DILUTION
    scaled = _scales(cited @ (weights * others) + _UNREAD, _FAME) @ cited
    edges = _strongest(scaled @ sparse.diags_array(weights), scaled.T.tocsr(), _NEIGHBOURS)
    return edges._replace(data=np.sqrt(edges.data))


def network_graph(interactions: Interactions, genes: int) -> SparseRows:
    """Genes are close when they interact or share partners, and have few partners besides."""
    everyone = len(interactions.partners.indptr) - 1
    pairs = interactions.partners._replace(data=interactions.scores).csr(everyone)[:genes, :genes]
    scales, same = (
        _scales(pairs.sum(axis=1), 0.5),
        sparse.eye_array(genes, dtype=np.float32).tocsr(),
    )
    step = scales @ pairs @ scales
    onward = same + _SECOND_STEP * _strongest(step, same, _PASSED_ON).csr(genes)
    return _strongest(step, onward, _NEIGHBOURS)


def _scales(totals: Floats, power: float) -> Matrix:
    return sparse.diags_array(np.maximum(totals, 1e-9).astype(np.float32) ** -power).tocsr()


def _strongest(left: Matrix, right: Matrix, most: int) -> SparseRows:
    """The largest entries in each row of a product, largest first, without its diagonal."""

    def strongest_from(first: int) -> list[tuple[Ints, Floats]]:
        block, rows = SparseRows.of(left[first : first + _BLOCK] @ right), []
        for row in range(len(block.indptr) - 1):
            others = block.columns(row) != first + row
            weights = block.values(row)[others]
            kept = largest(weights, most)
            kept = kept[np.argsort(-weights[kept], kind="stable")[:most]]
            rows.append((block.columns(row)[others][kept], weights[kept]))
        return rows

    blocks = shared_out(strongest_from, range(0, left.shape[0], _BLOCK))
    columns, values = zip(*chain.from_iterable(blocks), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    return SparseRows(starts, np.concatenate(columns), np.concatenate(values))

"""Divides a query into coherent groups: genes that share their nearest neighbours."""

import numpy as np

from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.base.kernels import kernel

OUTLIER = -1
_NEIGHBOURS = 200
# Two clusters join while the mean similarity between their genes is at least this.
_LEAST_SIMILARITY = 0.1
_LEAST_GROUP = 4
# Every search checks for a mix, so it looks at a sample, and only for sizeable groups.
_SAMPLE = 48
_LEAST_SHARE = 0.2


def split(graph: SparseRows, rows: Ints) -> Ints:
    """Each gene's group, numbered from the largest, or OUTLIER."""
    clusters = _average_linkage(_shared_neighbours(graph, rows), _LEAST_SIMILARITY)
    sizes = np.bincount(clusters)
    labels = np.full(len(rows), OUTLIER)
    least = min(_LEAST_GROUP, len(rows))
    for cluster in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= least)]:
        labels[clusters == cluster] = labels.max() + 1
    return labels


def looks_mixed(graph: SparseRows, rows: Ints) -> bool:
    sample = np.arange(min(len(rows), _SAMPLE)) * len(rows) // min(len(rows), _SAMPLE)
    labels = split(graph, rows[sample])
    return bool(np.count_nonzero(labels == 1) >= _LEAST_SHARE * len(sample))


@kernel
def _shared_neighbours(graph: SparseRows, rows: Ints) -> Floats:
    """The cosine between the genes' strongest edges."""
    similarity = np.zeros((len(rows), len(rows)), np.float32)
    norms = np.zeros(len(rows), np.float32)
    # For each neighbour, a chain through the earlier genes' edges to it.
    latest = np.full(len(graph.indptr) - 1, -1, np.int32)
    earlier = np.empty(len(rows) * _NEIGHBOURS, np.int32)
    strengths = np.empty(len(rows) * _NEIGHBOURS, np.float32)
    for gene, row in enumerate(rows):
        start = graph.indptr[row]
        for k in range(min(_NEIGHBOURS, graph.indptr[row + 1] - start)):
            neighbour, strength = graph.indices[start + k], graph.data[start + k]
            norms[gene] += strength * strength
            edge = gene * _NEIGHBOURS + k
            other = earlier[edge] = latest[neighbour]
            latest[neighbour], strengths[edge] = edge, strength
            while other >= 0:
                similarity[gene, other // _NEIGHBOURS] += strength * strengths[other]
                other = earlier[other]
        for other in range(gene):
            if similarity[gene, other] > 0:
                similarity[gene, other] /= np.sqrt(norms[gene] * norms[other])
                similarity[other, gene] = similarity[gene, other]
    return similarity


@kernel
def _average_linkage(similarity: Floats, least: float) -> Ints:
    """Cluster by a chain of nearest neighbours, in quadratic time. Overwrites `similarity`."""
    count = len(similarity)
    clusters = np.arange(count)
    # 0 for a cluster that has joined another, or that can join none.
    sizes = np.ones(count, np.int64)
    chain = np.empty(count, np.int64)
    for first in range(count):
        length = 0
        while sizes[first]:
            if not length:
                chain[0], length = first, 1
            a = chain[length - 1]
            b = previous = chain[length - 2] if length > 1 else -1
            for other in range(count):
                if (
                    sizes[other]
                    and other != a
                    and (b < 0 or similarity[a, other] > similarity[a, b])
                ):
                    b = other
            if b < 0 or similarity[a, b] < least:
                sizes[a], length = 0, length - 1
            elif b != previous:
                chain[length], length = b, length + 1
            else:
                a, b = min(a, b), max(a, b)
                for other in range(count):
                    mean = sizes[a] * similarity[a, other] + sizes[b] * similarity[b, other]
                    similarity[a, other] = similarity[other, a] = mean / (sizes[a] + sizes[b])
                    if clusters[other] == b:
                        clusters[other] = a
                sizes[a], sizes[b], length = sizes[a] + sizes[b], 0, length - 2
    return clusters

"""Divides a query into coherent groups: genes that share their nearest neighbours."""

import numpy as np

from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.base.kernels import kernel

OUTLIER = -1
# Of a genome of n genes, at most n / 12: longer lists would overlap by chance.
_NEIGHBOURS = 500
# Two clusters join while the mean similarity between their genes is at least this.
_LEAST_SIMILARITY = 0.08
_LEAST_GROUP = 4
# A query that is one group but for this share of its genes stays whole.
_TOLERATED_STRAYS = 0.15
# Every search checks for a mix, so it looks at a sample, and only for a sizeable second group.
_SAMPLE = 32
_LEAST_SHARE = 0.2


def split(graph: SparseRows, rows: Ints) -> Ints:
    """Each gene's group, numbered from the largest, or OUTLIER."""
    if not len(rows):
        return rows
    # A neighbour counts by its place, so that tight and loose modules are judged alike.
    nearest = max(2, min(_NEIGHBOURS, len(graph.indptr) // 12))
    weights = np.log(nearest / np.arange(1, nearest + 1)).astype(np.float32)
    similarity = _shared_neighbours(graph, rows, weights / np.sqrt(np.square(weights).sum()))
    clusters = _average_linkage(similarity.copy(), _LEAST_SIMILARITY)
    sizes = np.bincount(clusters)
    labels = np.full(len(rows), OUTLIER)
    for cluster in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= _LEAST_GROUP)]:
        members, size = clusters == cluster, sizes[cluster]
        # A few genes can be alike by chance, so a small group has to be tighter.
        within = similarity[np.ix_(members, members)].sum() / (size * (size - 1))
        if within >= _LEAST_SIMILARITY + 1 / size:
            labels[members] = labels.max() + 1
    if labels.max() < 0 or (labels.max() == 0 and np.mean(labels < 0) <= _TOLERATED_STRAYS):
        labels[:] = 0
    return labels


def looks_mixed(graph: SparseRows, rows: Ints) -> bool:
    count = min(len(rows), _SAMPLE)
    labels = split(graph, rows[np.arange(count) * len(rows) // count])
    return bool(np.count_nonzero(labels == 1) >= _LEAST_SHARE * count)


@kernel
def _shared_neighbours(graph: SparseRows, rows: Ints, weights: Floats) -> Floats:
    """The cosine between the genes' lists of nearest neighbours; 0 on the diagonal."""
    similarity = np.zeros((len(rows), len(rows)), np.float32)
    # The lists' entries are filed by neighbour, so that only pairs that share one are visited.
    starts = np.zeros(len(graph.indptr), np.uint32)
    for row in rows:
        for neighbour in graph.indices[graph.indptr[row] : graph.indptr[row + 1]][: len(weights)]:
            starts[np.uint32(neighbour)] += 1
    filed = np.uint32(0)
    for neighbour in range(len(starts)):
        starts[neighbour], filed = filed, np.uint32(filed + starts[neighbour])
    stops, owners, entries = starts.copy(), np.empty(filed, np.uint16), np.empty(filed, np.float32)
    for gene, row in enumerate(rows):
        shared = similarity[gene]
        nearest = graph.indices[graph.indptr[row] : graph.indptr[row + 1]][: len(weights)]
        for place in range(len(nearest)):
            neighbour, weight = np.uint32(nearest[place]), weights[place]
            stop = stops[neighbour]
            for entry in range(starts[neighbour], stop):
                shared[owners[entry]] += weight * entries[entry]
            owners[stop], entries[stop], stops[neighbour] = gene, weight, stop + 1
        for other in range(gene):
            similarity[other, gene] = shared[other]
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

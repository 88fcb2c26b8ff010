"""Votes in the neighbour graph: each query gene votes for its neighbours."""

import numpy as np

from genekin.base.arrays import Floats, Ints, SparseRows
from genekin.base.kernels import kernel
from genekin.corpus.corpus import Species


def graph_of(source: Species) -> SparseRows:
    """Each rankable gene's neighbours, strongest first."""
    return (source.folder / "merge").sparse("graph")


@kernel
def cast(graph: SparseRows, rows: Ints, weights: Floats, places: Ints, votes: Floats) -> None:
    """Add each fit's weighted sum of the graph's `rows` to `votes`, at the genes' `places`."""
    for gene, row in enumerate(rows):
        neighbours = graph.indices[graph.indptr[row] : graph.indptr[row + 1]]
        strengths = graph.data[graph.indptr[row] : graph.indptr[row + 1]]
        for fit in range(len(weights)):
            into, weight = votes[fit], weights[fit, gene]
            if weight != 0:
                for edge in range(len(neighbours)):
                    place = places[np.uint32(neighbours[edge])]
                    if place >= 0:
                        into[np.uint32(place)] += weight * strengths[edge]


@kernel
def edges_between(graph: SparseRows, rows: Ints, columns: Ints) -> Floats:
    """The graph's weights from `rows` to `columns`, as a dense block."""
    place = np.full(len(graph.indptr) - 1, -1, np.int32)
    for i, column in enumerate(columns):
        place[column] = i
    block = np.zeros((len(rows), len(columns)), np.float32)
    for i, row in enumerate(rows):
        for edge in range(graph.indptr[row], graph.indptr[row + 1]):
            j = place[np.uint32(graph.indices[edge])]
            if j >= 0:
                block[i, j] = graph.data[edge]
    return block


@kernel
def leading_voters(
    edges: Floats, weights: Floats, sides: Ints, most: int
) -> tuple[Ints, Ints, Floats]:
    """For each column of `edges`: how many rows vote for its side, the leaders, their shares."""
    hits = edges.shape[1]
    counts = np.zeros(hits, np.int32)
    totals = np.zeros(hits)
    leaders = np.zeros((hits, most), np.int32)
    shares = np.zeros((hits, most))
    for voter in range(len(edges)):
        for hit in range(hits):
            vote = edges[voter, hit] * weights[voter] * sides[hit]
            if vote <= 0:
                continue
            counts[hit] += 1
            totals[hit] += vote
            slot = most - 1
            if vote > shares[hit, slot]:
                while slot and vote > shares[hit, slot - 1]:
                    shares[hit, slot] = shares[hit, slot - 1]
                    leaders[hit, slot] = leaders[hit, slot - 1]
                    slot -= 1
                shares[hit, slot], leaders[hit, slot] = vote, voter
    for hit in range(hits):
        for slot in range(min(counts[hit], most)):
            shares[hit, slot] /= totals[hit]
    return counts, leaders, shares

"""Votes in a graph: each query gene votes for its neighbours."""

import numpy as np

from genekin.base.arrays import Floats, Ints, SparseRows, places_of
from genekin.base.kernels import kernel
from genekin.base.lanes import aligned, store
from genekin.corpus.graph import Graph
from genekin.merge.lanes import (
    FITS,
    TILE,
    by_fit,
    checked_fits,
    load_fits,
    multiply_add,
    same_for_all,
)


def cast(graph: Graph, rows: Ints, weights: Floats, genes: Ints) -> Floats:
    """Each fit's weighted sum of the graph's `rows`: fits by `genes`. Gene -1 gets none."""
    checked_fits(len(weights))
    return _cast(*graph, rows, weights, genes)


def leading_voters(
    graph: Graph, rows: Ints, weights: Floats, hits: Ints, sides: Ints, most: int
) -> tuple[Ints, Ints, Floats]:
    """For each hit: how many of `rows` vote for its side, the leaders' indices, their shares."""
    counts, totals = np.zeros(len(hits), np.int32), np.zeros(len(hits), np.float32)
    leaders, votes = np.zeros((len(hits), most), np.int32), np.zeros((len(hits), most), np.float32)
    _tally(
        graph.edges,
        rows,
        weights * graph.scales[rows],
        places_of(hits, len(graph.scales)),
        sides,
        counts,
        totals,
        leaders,
        votes,
    )
    return counts, leaders, votes / np.maximum(totals, 1e-30)[:, None]


@kernel
def _cast(graph: SparseRows, scales: Floats, rows: Ints, weights: Floats, genes: Ints) -> Floats:
    # Shifted by one gene, so that gene -1 reads a place that stays empty.
    totals, own = aligned(len(graph.indptr) * FITS, np.float32), np.zeros(FITS, np.float32)
    totals[:] = 0
    for voter, row in enumerate(rows):
        for fit in range(len(weights)):
            own[fit] = weights[fit, voter] * scales[row]
        weight = load_fits(own, 0)
        neighbours = graph.indices[graph.indptr[row] : graph.indptr[row + 1]]
        strengths = graph.data[graph.indptr[row] : graph.indptr[row + 1]]
        for edge in range(len(neighbours)):
            at, strength = (neighbours[edge] + 1) * FITS, same_for_all(np.float32(strengths[edge]))
            store(totals, at, multiply_add(load_fits(totals, at), weight, strength))
    votes = np.empty((len(weights), len(genes)), np.float32)
    tile = np.empty((TILE, FITS), np.float32)
    for first in range(0, len(genes), TILE):
        some = genes[first : first + TILE]
        for gene in range(len(some)):
            store(tile, gene * FITS, load_fits(totals, (some[gene] + 1) * FITS))
        by_fit(tile[: len(some)], votes, first)
    return votes


@kernel
def _tally(
    graph: SparseRows,
    rows: Ints,
    weights: Floats,
    places: Ints,
    sides: Ints,
    counts: Ints,
    totals: Floats,
    leaders: Ints,
    votes: Floats,
) -> None:
    for voter, row in enumerate(rows):
        for edge in range(graph.indptr[row], graph.indptr[row + 1]):
            hit = places[np.uint32(graph.indices[edge])]
            vote = graph.data[edge] * weights[voter] * sides[hit] if hit >= 0 else 0
            if vote <= 0:
                continue
            counts[hit] += 1
            totals[hit] += vote
            slot = votes.shape[1] - 1
            if vote > votes[hit, slot]:
                while slot and vote > votes[hit, slot - 1]:
                    votes[hit, slot], leaders[hit, slot] = (
                        votes[hit, slot - 1],
                        leaders[hit, slot - 1],
                    )
                    slot -= 1
                votes[hit, slot], leaders[hit, slot] = vote, voter

"""Query genes that lie together in the genome, and so move together whatever they do."""

import math
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.kernels import kernel
from genekin.base.memo import kept_with_first
from genekin.corpus.corpus import Species

# About how many loci a random query is found to have.
_CHANCE = 0.05
# A hit is near a query gene within this many genes: in human, about two million bases.
_NEAR = 20
# The reach of a large query is cut, so that no more than this share of the genome is near it.
_MOST_NEAR = 0.1


class GeneOrder(NamedTuple):
    """For each rankable gene, its place in the genome among `genes`, or -1."""

    places: Ints
    chromosomes: Ints
    genes: int


@kept_with_first(64)
def gene_order(source: Species) -> GeneOrder:
    rows = np.flatnonzero(source.has_evidence)
    ordered = rows[np.concatenate([rows[:0], *source.positions.confounded(rows)])]
    places, chromosomes = np.full((2, source.rankable), -1)
    places[ordered], chromosomes[ordered] = (
        range(len(ordered)),
        source.positions.chromosomes[ordered],
    )
    return GeneOrder(places, chromosomes, len(ordered))


def find_loci(source: Species, rows: Ints) -> list[Ints]:
    """Groups of genes that lie closer together than chance would put them, as indices into `rows`.

    This is Kulldorff's scan: the least likely stretch is taken first, and then the rest is scanned.
    """
    places, chromosomes, genome = gene_order(source)
    if not genome:
        return []
    genes = np.argsort(places[rows])
    genes = genes[places[rows[genes]] >= 0]
    at, on = places[rows[genes]], chromosomes[rows[genes]]
    loci: list[Ints] = []
    spans = [(0, len(genes))] * (len(genes) > 1)
    while spans:
        start, stop = spans.pop()
        first, last, surprise = _densest(at[start:stop], on[start:stop], len(genes), genome)
        if surprise > math.log(len(genes) / _CHANCE):
            loci.append(genes[start + first : start + last + 1])
            spans += [(start, start + first), (start + last + 1, stop)]
    return loci


def near_pairs(source: Species, hits: Ints, query: Ints) -> tuple[Ints, Ints]:
    """Indices into `hits` and into `query` of the pairs that are neighbours in the genome."""
    places, chromosomes, genome = gene_order(source)
    reach = min(max(int(_MOST_NEAR * genome / (2 * len(query))), 1), _NEAR)
    # Each chromosome moves on by more than the reach, so that its ends are near no other's.
    at, genes = (places[rows] + (_NEAR + 1) * chromosomes[rows] for rows in (hits, query))
    order = np.argsort(genes)
    first, stop = np.searchsorted(genes[order], [at - reach, at + reach + 1])
    counts = np.where(at >= 0, stop - first, 0)
    hit = np.repeat(np.arange(len(hits)), counts)
    gene = order[np.arange(len(hit)) + np.repeat(stop - counts.cumsum(), counts)]
    apart = hits[hit] != query[gene]
    return hit[apart], gene[apart]


@kernel
def _densest(places: Ints, chromosomes: Ints, genes: int, genome: int) -> tuple[int, int, float]:
    """The first and last gene of the stretch with the largest binomial log likelihood ratio."""
    best = 0, 0, 0.0
    for first in range(len(places)):
        for last in range(first + 1, len(places)):
            if chromosomes[last] != chromosomes[first]:
                break
            share, chance = (last - first) / (genes - 1), (places[last] - places[first]) / genome
            if share > chance:
                ratio = share * math.log(share / chance)
                if share < 1:
                    ratio += (1 - share) * math.log((1 - share) / (1 - chance))
                if ratio * (genes - 1) > best[2]:
                    best = first, last, ratio * (genes - 1)
    return best

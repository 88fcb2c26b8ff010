"""Merging ranks by order statistics (Stuart et al. 2003)."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.base.ranks import ascending_ranks
from genekin.base.scores import LARGEST_CODE

# Genes that take each step of the recursion together, in vector instructions.
_ABREAST = 128


def rank_ratios(scores: Floats) -> Floats:
    """Along each row, place each gene in (0, 1), best first; tied genes share their mean place.

    Dividing by n + 1 keeps the best gene above zero, where it would cancel the evidence of every
    other species in the merge.
    """
    return ascending_ranks(-scores) / np.float32(scores.shape[1] + 1)


@kernel
def code_ratios(codes: Ints) -> Floats:
    """`rank_ratios` of 16-bit codes, by counting."""
    ratios, above = np.empty(codes.shape, np.float32), np.empty(2 * LARGEST_CODE + 2, np.int32)
    for fit in range(len(codes)):
        row, out, scale = codes[fit], ratios[fit], 0.5 / (codes.shape[1] + 1)
        above[:] = 0
        for code in row:
            above[np.uint32(LARGEST_CODE + 1 - code)] += 1
        running = 0
        for bound in range(len(above)):
            running += above[bound]
            above[bound] = running
        for gene in range(len(row)):
            place = np.uint32(LARGEST_CODE - row[gene])
            out[gene] = (above[place] + above[place + np.uint32(1)] + 1) * scale
    return ratios


def merge_ratios(ratios: Floats, lines: Ints) -> Floats:
    """-log10 Q, as fits by genes. `lines`, as lists by genes, picks from the columns of `ratios`.

    Line 0 marks a list that lacks the gene.
    """
    q = np.empty((len(ratios), lines.shape[1]))
    counts = np.count_nonzero(lines, axis=0).astype(np.uint16)
    order = np.argsort(counts, kind="stable")
    _joint_order(ratios, lines, order, counts, q)
    np.log10(np.maximum(q, np.finfo(float).tiny, out=q), out=q)
    return np.negative(q, dtype=np.float32)


def merge_with_ranking(scores: Floats, ranking: Ints) -> Floats:
    """Merge each row of scores by Q with a ranking of some of its columns, best first.

    Q of two ratios runs lower than one ratio does, which would favour every ranked gene. So it is
    turned into its own tail probability, and a gene that the ranking lacks keeps its ratio.
    """
    merged = rank_ratios(scores).astype(float)
    places = np.arange(1, len(ranking) + 1) / (len(ranking) + 1)
    both = [np.zeros((len(merged), 1)), merged[:, ranking], np.tile(places, (len(merged), 1))]
    ratios = np.hstack(both, dtype=np.float32)
    pairs = np.arange(1, 2 * len(ranking) + 1, dtype=np.uint32).reshape(2, len(ranking))
    q = 10 ** -merge_ratios(ratios, pairs).astype(float)
    corner = q / (1 + np.sqrt(1 - q))
    merged[:, ranking] = (q + corner**2) / 2 + q * np.log(np.sqrt(q) / corner)
    merged_scores: Floats = -np.log10(merged).astype(np.float32)
    return merged_scores


@kernel
def _joint_order(ratios: Floats, lines: Ints, order: Ints, counts: Ints, q: Floats) -> None:
    """Genes that are in as many lists go together; `order` has them by their `counts`."""
    own, r = np.empty((len(lines), _ABREAST), np.uint32), np.ones((len(lines), _ABREAST))
    ways, terms = np.ones((len(lines) + 1, _ABREAST)), np.ones((len(lines) + 1, _ABREAST))
    first = 0
    while first < len(order):
        n, genes = np.int64(counts[order[first]]), 0
        for gene in order[first : first + _ABREAST]:
            if counts[gene] == n:
                slot = 0
                for line in lines[:, gene]:
                    if line:
                        own[slot, genes], slot = line, slot + 1
                genes += 1
        for fit in range(len(ratios)):
            for slot in range(n):
                for g in range(genes):
                    r[slot, g] = ratios[fit, own[slot, g]]
            factorial = _volumes(r[:n], ways, terms)
            for g in range(genes):
                q[fit, order[first + g]] = factorial * ways[n, g]
        first += genes


@kernel
def _volumes(r: Floats, ways: Floats, terms: Floats) -> float:
    """Gives n!, which times `ways[n]` is Q for each column of n ratios.

    Q is the chance that n sorted uniforms all lie below the sorted ratios. The published recursion
    alternates in sign and fails from about 30 lists. Here `ways[k]` is the volume in which k
    uniforms lie below the latest ratio and no bound is broken so far, so every term is positive.
    """
    n, factorial = len(r), 1.0
    for last in range(n):
        for slot in range(last):
            low, high = r[slot], r[last]
            for g in range(_ABREAST):
                low[g], high[g] = min(low[g], high[g]), max(low[g], high[g])
    for k in range(n):
        inverse, factorial = 1 / (k + 1), factorial * (k + 1)
        for g in range(_ABREAST):
            ways[k + 1, g] = ways[k, g] * r[0, g] * inverse
    for bound in range(1, n):
        for k in range(n - bound):
            inverse = 1 / (k + 1)
            for g in range(_ABREAST):
                terms[k + 1, g] = terms[k, g] * (r[bound, g] - r[bound - 1, g]) * inverse
        for k in range(n, bound, -1):
            for before in range(bound, k):
                into, volume, term = ways[k], ways[before], terms[k - before]
                for g in range(_ABREAST):
                    into[g] += volume[g] * term[g]
    return factorial

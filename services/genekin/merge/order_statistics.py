"""Merging ranks by order statistics (Stuart et al. 2003)."""

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import in_parallel, kernel
from genekin.base.ranks import ascending_ranks
from genekin.base.scores import LARGEST_CODE

# Fewer ratios than this take less time than waking a thread.
_GRAIN = 200_000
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

    A ratio of 0 marks a list that lacks the gene.
    """
    q = np.empty((len(ratios), lines.shape[1]))
    in_parallel(
        lambda start, stop: _joint_order(ratios, lines, q, start, stop),
        lines.shape[1],
        grain=_GRAIN // max(len(ratios) * len(lines), 1),
    )
    np.log10(np.maximum(q, np.finfo(float).tiny, out=q), out=q)
    return np.negative(q, dtype=np.float32)


def merge_with_ranking(scores: Floats, ranking: Ints) -> Floats:
    """Merge each row of scores by Q with a ranking of some of its columns, best first.

    Q of two ratios runs lower than one ratio does, which would favour every ranked gene. So it is
    turned into its own tail probability, and a gene that the ranking lacks keeps its ratio.
    """
    merged = rank_ratios(scores).astype(float)
    places = np.arange(1, len(ranking) + 1) / (len(ranking) + 1)
    ratios = np.hstack([merged[:, ranking], np.tile(places, (len(merged), 1))], dtype=np.float32)
    pairs = np.arange(2 * len(ranking), dtype=np.uint32).reshape(2, len(ranking))
    q = 10 ** -merge_ratios(ratios, pairs).astype(float)
    corner = q / (1 + np.sqrt(1 - q))
    merged[:, ranking] = (q + corner**2) / 2 + q * np.log(np.sqrt(q) / corner)
    merged_scores: Floats = -np.log10(merged).astype(np.float32)
    return merged_scores


@kernel
def _joint_order(ratios: Floats, lines: Ints, q: Floats, start: int, stop: int) -> None:
    """Q: the chance that n sorted uniforms all lie below a gene's n sorted ratios.

    The published recursion alternates in sign and fails from about 30 lists. Here `ways[k]` is
    the volume in which k uniforms lie below the latest ratio and no bound is broken so far, so
    every term is positive. It depends on the first k ratios alone, so genes in different numbers
    of lists can go through it together.
    """
    lists = len(lines)
    r, gaps, counts = np.ones((lists, _ABREAST)), np.ones(_ABREAST), np.empty(_ABREAST, np.int64)
    ways, terms = np.ones((lists + 1, _ABREAST)), np.ones((lists + 1, _ABREAST))
    factorials = np.ones(lists + 1)
    for k in range(lists):
        factorials[k + 1] = factorials[k] * (k + 1)
    for fit in range(len(ratios)):
        for first in range(start, stop, _ABREAST):
            genes = min(_ABREAST, stop - first)
            most = _sort_ratios(ratios[fit], lines, first, genes, r, counts)
            for k in range(most):
                _next_power(ways[k + 1], ways[k], r[0], k)
            for bound in range(1, most):
                for g in range(genes):
                    gaps[g] = r[bound, g] - r[bound - 1, g]
                for k in range(most - bound):
                    _next_power(terms[k + 1], terms[k], gaps, k)
                for k in range(most, bound, -1):
                    for before in range(bound, k):
                        into, volume, term = ways[k], ways[before], terms[k - before]
                        for g in range(genes):
                            into[g] += volume[g] * term[g]
            for g in range(genes):
                q[fit, first + g] = factorials[counts[g]] * ways[counts[g], g]


@kernel
def _next_power(into: Floats, term: Floats, x: Floats, k: int) -> None:
    """From x ** k / k! to the next term of the exponential series."""
    inverse = 1 / (k + 1)
    for g in range(_ABREAST):
        into[g] = term[g] * x[g] * inverse


@kernel
def _sort_ratios(
    ratios: Floats, lines: Ints, first: int, genes: int, r: Floats, counts: Ints
) -> int:
    """Each gene's ratios down a column of `r`, then 1s; and their number. Gives the largest."""
    counts[:] = 0
    for last in range(len(lines)):
        own = lines[last, first:]
        for g in range(genes):
            r[last, g] = ratios[own[g]]
        for g in range(genes):
            counts[g] += r[last, g] > 0
            r[last, g] += r[last, g] == 0
        for slot in range(last):
            low, high = r[slot], r[last]
            for g in range(genes):
                low[g], high[g] = min(low[g], high[g]), max(low[g], high[g])
    most = 0
    for count in counts:
        most = max(most, count)
    return most

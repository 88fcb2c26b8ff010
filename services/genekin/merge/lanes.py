"""A gene's scores for all of a search's fits, as one vector.

Genes are looked up in no order, so each look-up should serve every fit.
"""

from typing import Any

from llvmlite import ir
from numba import types

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.base.lanes import FLOAT, Vector, call, load, operation, pick, put, repeat

FITS = 8
# Genes whose vectors are turned into rows while the fastest cache still has them.
TILE = 256
_SCORES = Vector(FLOAT, FITS)


def checked_fits(count: int) -> int:
    """Kernels check no bounds."""
    if not 0 < count <= FITS:
        raise ValueError(f"A vector holds 1 to {FITS} fits, not {count}.")
    return count


@operation(_SCORES)
def same_for_all(builder: Any, value: Any) -> Any:
    """Of a 32-bit float."""
    return repeat(builder, value, FITS)


@operation(_SCORES)
def load_fits(builder: Any, array: Any, offset: Any) -> Any:
    """From an array of floats or of codes."""
    values = load(builder, array, offset, FITS)
    return values if values.type == _SCORES.llvm else builder.sitofp(values, _SCORES.llvm)


@operation(_SCORES)
def multiply_add(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    return call(builder, f"llvm.fmuladd.v{FITS}f32", _SCORES.llvm, left, right, sums)


@operation(types.void)
def _transpose_square(
    builder: Any,
    source: Any,
    start: Any,
    width: Any,
    rows: Any,
    target: Any,
    first: Any,
    height: Any,
    columns: Any,
) -> None:
    """Of FITS by FITS elements, the source has only some `rows`, and the target some `columns`."""

    def offset(origin: Any, stride: Any, line: int, lines: Any) -> Any:
        last = builder.sub(lines, lines.type(1))
        kept = call(builder, "llvm.smin.i64", ir.IntType(64), last, last.type(line))
        return builder.add(origin, builder.mul(stride, kept))

    lines = [load(builder, source, offset(start, width, i, rows), FITS) for i in range(FITS)]
    half = FITS // 2
    # Three perfect shuffles.
    for _ in range(3):
        lines = [
            pick(builder, one, other, (i + side for i in part for side in (0, FITS)))
            for one, other in zip(lines[:half], lines[half:], strict=True)
            for part in (range(half), range(half, FITS))
        ]
    # Lines past the target's last one land on it, and so are written before it.
    for i in reversed(range(FITS)):
        put(builder, target, offset(first, height, i, columns), lines[i])


@kernel
def by_gene(scores: Ints, lanes: Ints) -> None:
    """From fits by genes, to genes by FITS."""
    fits, genes = scores.shape
    for gene in range(0, genes - FITS + 1, FITS):
        _transpose_square(scores, gene, genes, fits, lanes, gene * FITS, FITS, FITS)
    for gene in range(genes - genes % FITS, genes):
        for fit in range(FITS):
            lanes[gene, fit] = scores[min(fit, fits - 1), gene]


@kernel
def by_fit(lanes: Floats, scores: Floats, first: int) -> None:
    """From genes by FITS, to fits by genes, where they start at gene `first`."""
    (fits, width), genes = scores.shape, len(lanes)
    for gene in range(0, genes - FITS + 1, FITS):
        _transpose_square(lanes, gene * FITS, FITS, FITS, scores, first + gene, width, fits)
    for gene in range(genes - genes % FITS, genes):
        for fit in range(fits):
            scores[fit, first + gene] = lanes[gene, fit]

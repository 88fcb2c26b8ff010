"""The vector operations of both scans.

They multiply 16-bit pairs and add the products: one instruction on x86, and two on Arm.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from genekin.base.lanes import INT32, LANES, TERMS, Vector, call, load, operation, pick

# The genes whose 8-bit ranks fill a vector.
RUN = 4 * LANES
_SUMS, _RUN_SUMS = Vector(INT32, LANES), Vector(INT32, RUN)
# Processors zip within each 128 bits, and so `zip_runs` gives a run's genes in this order.
_RUN_ORDER = [
    16 * quarter + 8 * half + 2 * pair + odd
    for half in (0, 1)
    for odd in (0, 1)
    for quarter in range(4)
    for pair in range(4)
]


def _pair_sums(builder: Any, first: Any, second: Any) -> Any:
    """The first 2 * LANES lanes of two vectors, each added to its neighbour."""
    return builder.add(*(pick(builder, first, second, range(i, 2 * LANES, 2)) for i in (0, 1)))


@operation(_SUMS)
def zero_sums(builder: Any) -> Any:
    return _SUMS.llvm(None)


@operation(_SUMS)
def multiply_add(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    """To each sum, add the products of its pair of terms."""
    wide = ir.VectorType(INT32, 2 * LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(sums, _pair_sums(builder, products, products))


@operation(_SUMS)
def totals(builder: Any, array: Any, offset: Any) -> Any:
    """The total of each of LANES stored vectors, which is far less work than one at a time."""
    starts = (builder.add(offset, offset.type(LANES * i)) for i in range(LANES))
    vectors = [load(builder, array, start, LANES) for start in starts]
    while len(vectors) > 1:
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [_pair_sums(builder, *pair) for pair in pairs]
    return vectors[0]


@operation(_SUMS)
def load_sums(builder: Any, array: Any, offset: Any) -> Any:
    return load(builder, array, offset, LANES)


@operation(TERMS)
def repeat_pair(builder: Any, array: Any, offset: Any) -> Any:
    """Two neighbouring elements of a 16-bit array, in every lane."""
    pair = builder.bitcast(load(builder, array, offset, 2), ir.VectorType(INT32, 1))
    return builder.bitcast(pick(builder, pair, pair, [0] * LANES), TERMS.llvm)


@operation(types.UniTuple(TERMS, 4))
def zip_runs(builder: Any, array: Any, first: Any, second: Any) -> Any:
    """A run of 8-bit elements from each of two offsets, as pairs of terms, out of order."""
    runs = [builder.bitcast(load(builder, array, at, RUN), TERMS.llvm) for at in (first, second)]
    byte, quarters = TERMS.llvm([8] * 2 * LANES), []
    for half in (0, 4):
        lanes = (start + half + i for start in range(0, 2 * LANES, 8) for i in range(4))
        zipped = pick(
            builder, runs[0], runs[1], (lane + run for lane in lanes for run in (0, 2 * LANES))
        )
        quarters += [builder.ashr(builder.shl(zipped, byte), byte), builder.ashr(zipped, byte)]
    return cgutils.pack_array(builder, quarters)


@operation(_RUN_SUMS)
def load_in_order(builder: Any, array: Any, offset: Any) -> Any:
    """Undo the order of `zip_runs` in a run of sums."""
    sums = load(builder, array, offset, RUN)
    return pick(builder, sums, sums, map(_RUN_ORDER.index, range(RUN)))


@operation(types.void)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Start reading an element of an 8-bit array into the cache. The offset may be past its end."""
    read, keep, data = INT32(0), INT32(3), INT32(1)
    call(builder, "llvm.prefetch.p0", ir.VoidType(), builder.gep(array, [offset]), read, keep, data)

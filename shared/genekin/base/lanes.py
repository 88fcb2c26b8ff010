"""Vectors for kernels, where the compiler does not find them in a loop.

Searches multiply 16-bit pairs and add the products: one instruction on x86 and two on Arm. The
motif scan keeps short sums in registers. The IR below is portable: LLVM cuts it to the vectors that
the processor has.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# A vector holds this many 32-bit sums, or twice as many 16-bit terms.
LANES = 16
# `add_powers` reads a term as this many steps to each doubling.
POWER_STEPS = 64
_INDEX = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        super().__init__(f"{count} x {element}")
        self.llvm = ir.VectorType(element, count)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


_TERMS, _SUMS = _Vector(ir.IntType(16), 2 * LANES), _Vector(_INDEX, LANES)
_FLOATS = _Vector(ir.FloatType(), 2 * LANES)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function of an IR builder and IR values callable from kernels.

    An array argument arrives as the pointer to its first element, so it must be contiguous.
    """

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True)
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in values
            ]
            return emit(builder, *arguments)

        def typed(_: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        operation: Callable[..., Any] = intrinsic(typed)
        return operation

    return define


def _at(builder: Any, array: Any, offset: Any, count: int) -> Any:
    element = builder.gep(array, [offset])
    return builder.bitcast(element, ir.VectorType(array.type.pointee, count).as_pointer())


def _load(builder: Any, array: Any, offset: Any, count: int) -> Any:
    return builder.load(_at(builder, array, offset, count), align=1)


def _pick(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(mask))(mask))


def _choose(builder: Any, comparison: str, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, first, second), first, second)


@_operation(_SUMS)
def zero_sums(builder: Any) -> Any:
    return _SUMS.llvm(None)


@_operation(_SUMS)
def load_sums(builder: Any, array: Any, offset: Any) -> Any:
    return _load(builder, array, offset, LANES)


@_operation(types.void)
def store_sums(builder: Any, array: Any, offset: Any, sums: Any) -> None:
    builder.store(sums, _at(builder, array, offset, LANES), align=1)


@_operation(types.void)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Terms into a 16-bit array, or floats into one of floats."""
    builder.store(vector, _at(builder, array, offset, 2 * LANES), align=1)


@_operation(_TERMS)
def load_terms(builder: Any, array: Any, offset: Any) -> Any:
    """2 * LANES neighbouring elements of an 8- or 16-bit array."""
    return builder.sext(_load(builder, array, offset, 2 * LANES), _TERMS.llvm)


@_operation(_FLOATS)
def load_floats(builder: Any, array: Any, offset: Any) -> Any:
    return _load(builder, array, offset, 2 * LANES)


@_operation(_TERMS)
def zip_terms(builder: Any, array: Any, first: Any, second: Any) -> Any:
    """LANES elements from each of two offsets, alternating."""
    even, odd = (_load(builder, array, offset, LANES) for offset in (first, second))
    pairs = (lane + half for lane in range(LANES) for half in (0, LANES))
    return builder.sext(_pick(builder, even, odd, pairs), _TERMS.llvm)


@_operation(_TERMS)
def repeat_pair(builder: Any, array: Any, offset: Any) -> Any:
    """Two neighbouring elements of a 16-bit array, in every lane."""
    pair = builder.bitcast(_load(builder, array, offset, 2), ir.VectorType(_INDEX, 1))
    return builder.bitcast(_pick(builder, pair, pair, [0] * LANES), _TERMS.llvm)


@_operation(_SUMS)
def multiply_add(builder: Any, sums: Any, left: Any, right: Any) -> Any:
    """To each sum, add the products of its pair of terms."""
    wide = ir.VectorType(_INDEX, 2 * LANES)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (_pick(builder, products, products, range(i, 2 * LANES, 2)) for i in (0, 1))
    return builder.add(sums, builder.add(even, odd))


@_operation(_TERMS)
def add_terms(builder: Any, first: Any, second: Any) -> Any:
    return builder.add(first, second)


@_operation(_TERMS)
def max_terms(builder: Any, first: Any, second: Any) -> Any:
    return _choose(builder, ">", first, second)


@_operation(_TERMS)
def min_terms(builder: Any, first: Any, second: Any) -> Any:
    return _choose(builder, "<", first, second)


@_operation(_FLOATS)
def add_powers(builder: Any, floats: Any, terms: Any, shift: Any) -> Any:
    """Add 2 ** ((term + shift) / POWER_STEPS), with each term held within 100 doublings of 0.

    The 16-bit sum is written straight into a float's exponent, which is at most 6% too high.
    """
    count, limit = 2 * LANES, 100 * POWER_STEPS
    terms = _choose(builder, ">", terms, terms.type([-limit] * count))
    terms = _choose(builder, "<", terms, terms.type([limit] * count))
    biased = builder.add(shift, shift.type(127 * POWER_STEPS))
    single = builder.insert_element(terms.type(None), biased, _INDEX(0))
    terms = builder.add(terms, _pick(builder, single, single, [0] * count))
    wide = ir.VectorType(_INDEX, count)
    bits = builder.mul(builder.zext(terms, wide), wide([2**23 // POWER_STEPS] * count))
    return builder.fadd(floats, builder.bitcast(bits, floats.type))


@_operation(types.int32)
def total(builder: Any, sums: Any) -> Any:
    kind = ir.FunctionType(_INDEX, [_SUMS.llvm])
    name = f"llvm.vector.reduce.add.v{LANES}i32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [sums])


@_operation(types.void)
def prefetch(builder: Any, array: Any, offset: Any) -> None:
    """Start reading an element of an 8-bit array into the cache. The offset may be past its end."""
    kind = ir.FunctionType(ir.VoidType(), [array.type, _INDEX, _INDEX, _INDEX])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, keep, data = _INDEX(0), _INDEX(3), _INDEX(1)
    builder.call(function, [builder.gep(array, [offset]), read, keep, data])

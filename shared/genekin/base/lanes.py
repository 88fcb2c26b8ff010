"""Vectors of integers for kernels, so that they can multiply 16-bit pairs and add the products.

That is one instruction on x86 and two on Arm, and several times the speed of converting 8-bit codes
to floats, but the compiler does not find it in a loop. The IR below is portable: LLVM cuts it to
the vectors that the processor has.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

# A vector holds this many 32-bit sums, or twice as many 16-bit terms.
LANES = 16
_INDEX = ir.IntType(32)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, count: int) -> None:
        super().__init__(f"{count} x int{bits}")
        self.llvm = ir.VectorType(ir.IntType(bits), count)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


_TERMS, _SUMS = _Vector(16, 2 * LANES), _Vector(32, LANES)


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


@_operation(_SUMS)
def zero_sums(builder: Any) -> Any:
    return _SUMS.llvm(None)


@_operation(_SUMS)
def load_sums(builder: Any, array: Any, offset: Any) -> Any:
    return _load(builder, array, offset, LANES)


@_operation(types.void)
def store_sums(builder: Any, array: Any, offset: Any, sums: Any) -> None:
    builder.store(sums, _at(builder, array, offset, LANES), align=1)


@_operation(_TERMS)
def load_terms(builder: Any, array: Any, offset: Any) -> Any:
    """2 * LANES neighbouring elements of an 8- or 16-bit array."""
    return builder.sext(_load(builder, array, offset, 2 * LANES), _TERMS.llvm)


@_operation(_TERMS)
def zip_terms(builder: Any, array: Any, first: Any, second: Any) -> Any:
    """LANES elements from each of two offsets, alternating."""
    halves = (_load(builder, array, offset, LANES) for offset in (first, second))
    pairs = (lane + half for lane in range(LANES) for half in (0, LANES))
    return builder.sext(_pick(builder, *halves, pairs), _TERMS.llvm)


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

"""Vectors for kernels, where the compiler does not find them in a loop.

Each service defines the operations that it needs from these parts. They are portable LLVM IR, which
is cut to the vectors that the processor has.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numpy.typing import DTypeLike, NDArray

from genekin.base.kernels import kernel

# A vector holds this many 32-bit sums, or twice as many 16-bit terms.
LANES = 16
CACHE_LINE = 64
INT16, INT32, FLOAT = ir.IntType(16), ir.IntType(32), ir.FloatType()


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, count: int) -> None:
        super().__init__(f"{count} x {element}")
        self.llvm = ir.VectorType(element, count)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


TERMS = Vector(INT16, 2 * LANES)


def operation(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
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


def load(builder: Any, array: Any, offset: Any, count: int) -> Any:
    return builder.load(_at(builder, array, offset, count), align=1)


def put(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _at(builder, array, offset, vector.type.count), align=1)


def pick(builder: Any, first: Any, second: Any, lanes: Iterable[int]) -> Any:
    """Lanes of two vectors, counted through the first and on through the second."""
    mask = list(lanes)
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, len(mask))(mask))


def repeat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, count)(None), value, INT32(0))
    return pick(builder, single, single, [0] * count)


def call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """One of LLVM's own functions."""
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@operation(types.void)
def store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    """Into an array of the vector's own type."""
    put(builder, array, offset, vector)


@operation(TERMS)
def load_terms(builder: Any, array: Any, offset: Any) -> Any:
    """2 * LANES neighbouring elements of an 8- or 16-bit array."""
    return builder.sext(load(builder, array, offset, 2 * LANES), TERMS.llvm)


@kernel
def aligned(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """An empty array that starts a cache line: a vector that straddles two takes twice as long."""
    roomy = np.empty(count + CACHE_LINE, dtype)
    start = (CACHE_LINE - np.int64(roomy.ctypes.data) % CACHE_LINE) // roomy.itemsize
    return roomy[start : start + count]

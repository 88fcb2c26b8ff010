"""Operations on 32 numbers at once, for kernels.

Numba vectorises only long loops over memory. The scan needs short sums that stay in registers,
so it uses LLVM's vectors directly; LLVM maps them to whatever the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from genekin.tfbs.matrices import UNIT

LANES = 32

# Each function below takes Numba's types, and returns its signature and what generates its code.
_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, LANES))


@_operation
def load(_: Any, array: Any, row: Any) -> Any:
    """`array.reshape(-1, LANES)[row]`."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return _Lanes(array.dtype)(array, types.intp), code


@_operation
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    return types.none(array, types.intp, lanes), code


@_operation
def add(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, values: builder.add(*values)


@_operation
def maximum(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, values: _choose(builder, ">", *values)


@_operation
def minimum(_: Any, a: Any, b: Any) -> Any:
    return a(a, b), lambda context, builder, signature, values: _choose(builder, "<", *values)


@_operation
def add_odds(_: Any, total: Any, score: Any, bonus: Any) -> Any:
    """`total + 2 ** ((score + bonus) / UNIT)`, for scores held within 100 bits of 0.

    The score is written straight into a float's exponent field, which is at most 6% too high.
    """

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        total, score, bonus = values
        words = ir.VectorType(ir.IntType(32), LANES)
        score = _choose(builder, ">", score, score.type([-100 * UNIT] * LANES))
        score = _choose(builder, "<", score, score.type([100 * UNIT] * LANES))
        biased = builder.add(bonus, bonus.type(127 * UNIT))
        first = builder.insert_element(score.type(None), biased, ir.IntType(32)(0))
        score = builder.add(score, builder.shuffle_vector(first, first, words(None)))
        exponent = builder.mul(builder.zext(score, words), words([2**23 // UNIT] * LANES))
        return builder.fadd(total, builder.bitcast(exponent, total.type))

    return total(total, score, types.int16), code


def _choose(builder: Any, comparison: str, a: Any, b: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, a, b), a, b)


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    rows = builder.bitcast(data, context.get_value_type(_Lanes(kind.dtype)).as_pointer())
    return builder.gep(rows, [row])

"""The vector operations of the motif scan, which keeps short sums in registers."""

from typing import Any

from llvmlite import ir

from genekin.base.lanes import FLOAT, INT32, LANES, TERMS, Vector, load, operation, repeat

# `add_powers` reads a term as this many steps to each doubling.
POWER_STEPS = 64
_FLOATS = Vector(FLOAT, 2 * LANES)


def _choose(builder: Any, comparison: str, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, first, second), first, second)


@operation(_FLOATS)
def load_floats(builder: Any, array: Any, offset: Any) -> Any:
    return load(builder, array, offset, 2 * LANES)


@operation(TERMS)
def add_terms(builder: Any, first: Any, second: Any) -> Any:
    return builder.add(first, second)


@operation(TERMS)
def max_terms(builder: Any, first: Any, second: Any) -> Any:
    return _choose(builder, ">", first, second)


@operation(TERMS)
def min_terms(builder: Any, first: Any, second: Any) -> Any:
    return _choose(builder, "<", first, second)


@operation(_FLOATS)
def add_powers(builder: Any, floats: Any, terms: Any, shift: Any) -> Any:
    """Add 2 ** ((term + shift) / POWER_STEPS), with each term held within 100 doublings of 0.

    The 16-bit sum is written straight into a float's exponent, which is at most 6% too high.
    """
    count, limit = 2 * LANES, 100 * POWER_STEPS
    terms = _choose(builder, ">", terms, terms.type([-limit] * count))
    terms = _choose(builder, "<", terms, terms.type([limit] * count))
    biased = builder.add(shift, shift.type(127 * POWER_STEPS))
    terms = builder.add(terms, repeat(builder, biased, count))
    wide = ir.VectorType(INT32, count)
    bits = builder.mul(builder.zext(terms, wide), wide([2**23 // POWER_STEPS] * count))
    return builder.fadd(floats, builder.bitcast(bits, floats.type))

"""Sets as rows of 64-bit words, whose overlaps one instruction counts."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from genekin.base.arrays import Mask
from genekin.base.kernels import kernel

Bits = NDArray[np.uint64]


def pack_bits(members: Mask) -> Bits:
    """Along the last axis, member i becomes bit i % 64 of word i // 64."""
    packed = np.zeros((*members.shape[:-1], -(-members.shape[-1] // 64) * 8), np.uint8)
    packed[..., : -(-members.shape[-1] // 8)] = np.packbits(members, axis=-1, bitorder="little")
    return packed.view("<u8")


def unpack_bits(bits: Bits, members: int) -> Mask:
    return np.unpackbits(bits.view(np.uint8), -1, members, bitorder="little").view(bool)


@intrinsic  # type: ignore[untyped-decorator]
def popcount(typing_context: Any, word: Any) -> Any:
    """For kernels only."""
    return types.int64(types.uint64), lambda context, builder, _, words: builder.ctpop(words[0])


@kernel
def overlap(first: Bits, i: int, second: Bits, j: int) -> int:
    """How many members row i of `first` shares with row j of `second`."""
    count = 0
    for word in range(first.shape[1]):
        count += popcount(first[i, word] & second[j, word])
    return count

"""Strings in a form that kernels can take."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import cgutils

from genekin.base.arrays import Ints
from genekin.base.lanes import operation


class Texts(NamedTuple):
    """Byte strings end to end. String i runs from `bounds[i]` to one before `bounds[i + 1]`."""

    content: Ints
    bounds: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Texts":
        # No character of UTF-8 has the byte FF.
        joined = "\udcff".join([*strings, ""]).encode(errors="surrogateescape")
        content = np.frombuffer(bytearray(joined), np.uint8)
        return cls(content, np.append(0, np.flatnonzero(content == 0xFF) + 1))

    @classmethod
    def joined(cls, parts: Sequence["Texts"]) -> "Texts":
        starts = np.cumsum([0, *(len(part.content) for part in parts)])
        bounds = [part.bounds[:-1] + start for part, start in zip(parts, starts, strict=False)]
        return cls(
            np.concatenate([p.content for p in parts]), np.concatenate([*bounds, starts[-1:]])
        )


@operation(types.void)
def copy_bytes(builder: Any, target: Any, at: Any, source: Any, start: Any, size: Any) -> None:
    """The C library copies a short string several times as fast as a loop."""
    cgutils.raw_memcpy(builder, builder.gep(target, [at]), builder.gep(source, [start]), size, 1)

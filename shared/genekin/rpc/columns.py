"""Many protobuf messages at once, from arrays.

Python takes a microsecond to set a field, and a genome of hits has a million. So a kernel writes
the wire format a field at a time, and protobuf parses it in one call.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from genekin.base.arrays import Ints
from genekin.base.kernels import kernel
from genekin.base.lanes import operation

_VARINT, _DELIMITED, _FIXED32 = 0, 2, 5
# No field has this tag. It stands for fields that are encoded already.
_ENCODED = _DELIMITED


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


_NO_TEXTS = Texts.of([])


class Messages:
    """`count` messages of one type. `owners` say whose each value is; by default, one for each.

    A repeated field keeps its values in the order that they are given.
    """

    def __init__(self, kind: type[Message], count: int) -> None:
        self._kind: Any = kind.DESCRIPTOR
        self._everyone = np.arange(count)
        self._fields: list[tuple[Any, ...]] = []

    def numbers(self, name: str, values: NDArray[Any], owners: Ints | None = None) -> Self:
        """Floats, booleans or whole numbers from 0 up."""
        tag = _tag(self._kind, name)
        if tag & 7 == _FIXED32:
            values = values.astype(np.float32, copy=False).view(np.uint32)
        return self._add(tag, _NO_TEXTS, values, owners)

    def texts(self, name: str, texts: Texts, chosen: Ints, owners: Ints | None = None) -> Self:
        return self._add(_tag(self._kind, name), texts, chosen, owners)

    def messages(self, name: str, parts: "Messages", owners: Ints | None = None) -> Self:
        return self.texts(name, parts.encoded(), parts._everyone, owners)

    def merge(self, encoded: Texts, chosen: Ints) -> Self:
        """Take over the fields of some messages of the same type, one for each."""
        return self._add(_ENCODED, encoded, chosen, None)

    def append_to(self, message: Message, name: str) -> None:
        whole = Messages(type(message), 1).messages(name, self, np.zeros_like(self._everyone))
        message.MergeFromString(whole.encoded().content[:-1].tobytes())

    def encoded(self) -> Texts:
        sizes, nowhere = np.ones(len(self._everyone) + 1, np.int64), _NO_TEXTS.content[:0]
        each = sizes[1:]
        for field in self._fields:
            _write(nowhere, each, *field)
        bounds = sizes.cumsum() - 1
        content, cursors = np.empty(bounds[-1], np.uint8), bounds.copy()
        for field in self._fields:
            _write(content, cursors, *field)
        return Texts(content, bounds)

    def _add(self, tag: int, texts: Texts, values: Ints, owners: Ints | None) -> Self:
        if len(values):
            owners = self._everyone if owners is None else np.ascontiguousarray(owners, np.int64)
            self._fields.append((tag, owners, np.ascontiguousarray(values, np.int64), *texts))
        return self


@cache
def _tag(kind: Descriptor, name: str) -> int:
    field = kind.fields_by_name[name]
    wire_types = {
        FieldDescriptor.TYPE_INT32: _VARINT,
        FieldDescriptor.TYPE_BOOL: _VARINT,
        FieldDescriptor.TYPE_FLOAT: _FIXED32,
        FieldDescriptor.TYPE_STRING: _DELIMITED,
        FieldDescriptor.TYPE_MESSAGE: _DELIMITED,
    }
    return int(field.number << 3 | wire_types[field.type])


@kernel
def _write(
    out: Ints, cursors: Ints, tag: int, owners: Ints, values: Ints, content: Ints, bounds: Ints
) -> None:
    """Write each value at its owner's cursor, and move that on. With no `out`, only move it."""
    wire_type, writing = tag & 7, len(out) > 0
    for i in range(len(owners)):
        owner, value, start, size = np.uint64(owners[i]), values[i], 0, 0
        if wire_type == _DELIMITED:
            start = bounds[np.uint64(value)]
            value = size = bounds[np.uint64(value + 1)] - 1 - start
        at = cursors[owner]
        if tag != _ENCODED:
            at = _write_varint(out, at, tag)
            if wire_type != _FIXED32:
                at = _write_varint(out, at, value)
            else:
                for k in range(4 * writing):
                    out[np.uint64(at + k)] = value >> 8 * k & 255
                at += 4
        if writing and size:
            _copy(out, at, content, start, size)
        cursors[owner] = at + size


@kernel
def _write_varint(out: Ints, at: int, number: int) -> int:
    while number > 127:
        if len(out):
            out[np.uint64(at)] = number & 127 | 128
        at, number = at + 1, number >> 7
    if len(out):
        out[np.uint64(at)] = number
    return at + 1


@operation(types.void)
def _copy(builder: Any, target: Any, at: Any, source: Any, start: Any, size: Any) -> None:
    """The C library copies a short string several times as fast as a loop."""
    cgutils.raw_memcpy(builder, builder.gep(target, [at]), builder.gep(source, [start]), size, 1)

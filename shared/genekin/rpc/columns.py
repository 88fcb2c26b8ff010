"""Many protobuf messages at once, from arrays.

Python takes a microsecond to set a field, and a genome of hits has a million. So a kernel writes
the wire format a field at a time, and protobuf parses it in one call.
"""

from functools import cache
from typing import Any, Self

import numpy as np
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message
from numpy.typing import NDArray

from genekin.base.arrays import Ints
from genekin.base.kernels import kernel
from genekin.base.texts import Texts, copy_bytes

_VARINT, _DELIMITED, _FIXED32 = 0, 2, 5
# No field has this tag. It stands for fields that are encoded already.
_ENCODED = _DELIMITED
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
    wire_type, (label, label_size) = tag & 7, _varint(tag)
    for i in range(len(owners)):
        owner, value, start, size = np.uint64(owners[i]), values[i], 0, 0
        if wire_type == _DELIMITED:
            start = bounds[np.uint64(value)]
            value = size = bounds[np.uint64(value + 1)] - 1 - start
        number, number_size = (value, 4) if wire_type == _FIXED32 else _varint(value)
        head, head_size = label | number << 8 * label_size, label_size + number_size
        at = cursors[owner]
        body = at if tag == _ENCODED else at + head_size
        cursors[owner] = body + size
        if len(out):
            for k in range(body - at):
                out[np.uint64(at + k)] = head >> 8 * k & 255
            if size:
                copy_bytes(out, body, content, start, size)


@kernel
def _varint(number: int) -> tuple[int, int]:
    """Its bytes, lowest first, and how many they are."""
    size = 1 + (number >= 2**7) + (number >= 2**14) + (number >= 2**21) + (number >= 2**28)
    spread = 0
    for k in range(5):
        spread |= (number >> 7 * k & 127) << 8 * k
    return spread | 0x80808080 & (1 << 8 * (size - 1)) - 1, size

"""Protobuf messages as JSON: the protos' own field names, with default values printed.

Reading a ranking's fields in Python takes longer than the search that made it. So one kernel walks
the wire format and lists the pieces to print, orjson prints the numbers, and another joins them.
"""

import math
from functools import cache
from typing import Any

import numpy as np
import orjson
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message
from numpy.typing import NDArray

from genekin.base.arrays import Ints
from genekin.base.kernels import kernel
from genekin.base.texts import Texts, copy_bytes
from genekin.formats.proto_json import map_value

# The kinds of piece, with numbers first, and the further kinds of step.
_INTEGER, _FLOAT, _DOUBLE, _STRING, _TEXT, _BOOL, _NESTED, _END = range(8)
_SCALARS = {
    Field.TYPE_INT32: (_INTEGER, "0"),
    Field.TYPE_UINT32: (_INTEGER, "0"),
    Field.TYPE_FLOAT: (_FLOAT, "0.0"),
    Field.TYPE_DOUBLE: (_DOUBLE, "0.0"),
    Field.TYPE_STRING: (_STRING, '""'),
    Field.TYPE_BOOL: (_BOOL, "false"),
}
# Every plan's texts start with these: each ASCII character as it stands in a string, then others.
_FIRST_TEXTS = [*(orjson.dumps(chr(code))[1:-1].decode() for code in range(128)), "false", "true"]
_FALSE = _FIRST_TEXTS.index("false")
_QUOTE, _BACKSLASH, _COMMA, _COLON, _LIST, _LIST_END, _OBJECT, _OBJECT_END = b'"\\,:[]{}'
# The field number of the values in a packed list, which have no tags.
_PACKED = 0


def to_json(message: Message) -> bytes:
    """The message as UTF-8 JSON. Unset `optional` fields and submessages are left out."""
    wire = np.frombuffer(message.SerializeToString(deterministic=True), np.uint8)
    steps, texts = _plan(message.DESCRIPTOR)
    counts = np.zeros(_TEXT + 1, np.int64)
    room = _walk(wire, steps, texts.bounds, np.empty(0, np.uint8), counts[:0], counts)
    firsts = counts.cumsum() - counts
    kinds, values = np.empty(counts.sum(), np.uint8), np.empty(counts.sum(), np.int64)
    _walk(wire, steps, texts.bounds, kinds, values, firsts.copy())
    integers, floats, doubles = (values[firsts[k] : firsts[k + 1]] for k in range(_STRING))
    numbers = _printed(integers, floats.astype(np.uint32).view(np.float32), doubles.view(float))
    out = np.empty(room + len(numbers.content), np.uint8)
    return out[: _join(wire, *texts, *numbers, kinds, values, firsts, out)].tobytes()


def _printed(*arrays: NDArray[Any]) -> Texts:
    """JSON has no NaN or infinity, so protobuf spells them as strings."""
    words, printed = {math.inf: "Infinity", -math.inf: "-Infinity"}, bytearray(b",")
    for array in filter(len, arrays):
        numbers: Any = array
        if not np.isfinite(array).all():
            numbers = [x if math.isfinite(x) else words.get(x, "NaN") for x in array]
        printed += memoryview(orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY))[1:]
        printed[-1] = _COMMA
    content = np.frombuffer(printed, np.uint8)
    return Texts(content, np.flatnonzero(content == _COMMA) + 1)


@cache
def _plan(descriptor: Any) -> tuple[Ints, Texts]:
    """A step for each field, in the order of the wire, and one for the end of each message.

    A step has the field's number and kind, the next step past any nested ones, and three texts:
    those before and after the field's values, and the one to print if it has none.
    """
    steps: list[list[int]] = []
    texts = list(_FIRST_TEXTS)

    def add(number: int, kind: int, *own: str) -> list[int]:
        steps.append([number, kind, len(steps) + 1, *range(len(texts), len(texts) + 3)])
        texts.extend(own)
        return steps[-1]

    def add_field(field: Any, before: str, after: str = "", *, is_entry: bool = False) -> None:
        kind, default = (_NESTED, "{}") if field.message_type else _SCALARS[field.type]
        absent = "" if field.has_presence and not is_entry else before + default + after
        if field.is_repeated:
            opening, closing = "{}" if map_value(field) else "[]"
            before, after, absent = before + opening, closing, before + opening + closing
        step = add(field.number, _NESTED if field.is_packed else kind, before, after, absent)
        if field.is_packed:
            add(_PACKED, kind, "", "", "")
            add(-1, _END, "", "", "")
        elif value := map_value(field):
            add_field(field.message_type.fields_by_name["key"], "", ":", is_entry=True)
            add_field(value, "", is_entry=True)
            add(-1, _END, "", "", "")
        elif field.message_type:
            add_message(field.message_type)
        step[2] = len(steps)

    def add_message(message: Any) -> None:
        # No field has this number, so its text for none is always printed.
        add(-1, _TEXT, "", "", "{")
        for field in sorted(message.fields, key=lambda field: field.number):
            add_field(field, f'"{field.name}":')
        add(-1, _END, "", "", "}")

    add_message(descriptor)
    return np.array(steps), Texts.of(texts)


@kernel
def _walk(wire: Ints, steps: Ints, bounds: Ints, kinds: Ints, values: Ints, cursors: Ints) -> int:
    """List each piece's kind, and put its value at that kind's cursor; with no `kinds`, only count.

    Gives the room that all but the numbers need.
    """
    # For each message that is open: the step that opened it, and where the one around it ends.
    outer = np.empty((len(steps), 2), np.int64)
    at, end, step, depth, is_open, count, room = 0, len(wire), 0, 0, False, 0, 0
    while depth >= 0:
        number, kind, value, start = steps[step, 0], steps[step, 1], 0, at
        if at < end and number != _PACKED:
            value, start = _varint(wire, at)
        if kind == _END:
            kind, value, at, depth, is_open = _TEXT, steps[step, 5], end, depth - 1, True
            step, end = outer[depth, 0], outer[depth, 1]
        elif at == end or value >> 3 != number:
            kind, value = _TEXT, steps[step, 5 - is_open]
            step, is_open = steps[step, 2], False
        elif not is_open:
            kind, value, is_open = _TEXT, steps[step, 3], True
        elif kind in (_FLOAT, _DOUBLE):
            value, at = 0, start + (4 if kind == _FLOAT else 8)
            for k in range(at - start):
                value |= int(wire[start + k]) << 8 * k
        else:
            value, at = _varint(wire, start)
            if kind == _NESTED:
                outer[depth, 0], outer[depth, 1] = step, end
                step, end, depth, is_open = step + 1, at + value, depth + 1, False
                continue
            if kind == _STRING:
                # An escape takes up to six bytes.
                value, at, room = at << 32 | value, at + value, room + 6 * value + 2
            elif kind == _BOOL:
                kind, value = _TEXT, _FALSE + value
        size = bounds[value + 1] - 1 - bounds[value] if kind == _TEXT else 0
        if size or kind != _TEXT:
            if len(kinds):
                kinds[count], values[cursors[kind]] = kind, value
            cursors[kind] += 1
            count, room = count + 1, room + size + 1
    return room


@kernel
def _varint(wire: Ints, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        byte = int(wire[np.uint64(at)])
        value, at, shift = value | (byte & 127) << shift, at + 1, shift + 7
        if byte < 128:
            return value, at


@kernel
def _join(
    wire: Ints,
    texts: Ints,
    bounds: Ints,
    numbers: Ints,
    number_bounds: Ints,
    kinds: Ints,
    values: Ints,
    cursors: Ints,
    out: Ints,
) -> int:
    """Write the pieces, with commas where they belong. Gives the length."""
    at = 0
    for kind in kinds:
        place, value = cursors[kind], values[cursors[kind]]
        cursors[kind] += 1
        first = texts[bounds[value]] if kind == _TEXT else 0
        last = out[at - 1] if at else _LIST
        if last not in (_LIST, _OBJECT, _COLON) and first not in (_LIST_END, _OBJECT_END, _COLON):
            out[at], at = _COMMA, at + 1
        if kind == _TEXT:
            size = bounds[value + 1] - 1 - bounds[value]
            copy_bytes(out, at, texts, bounds[value], size)
            at += size
        elif kind == _STRING:
            out[at], at = _QUOTE, at + 1
            for k in range(value & 0xFFFFFFFF):
                byte = wire[np.uint64((value >> 32) + k)]
                if byte >= 32 and byte != _QUOTE and byte != _BACKSLASH:
                    out[np.uint64(at)], at = byte, at + 1
                else:
                    for escape in range(bounds[byte], bounds[byte + 1] - 1):
                        out[at], at = texts[escape], at + 1
            out[at], at = _QUOTE, at + 1
        else:
            size = number_bounds[place + 1] - 1 - number_bounds[place]
            copy_bytes(out, at, numbers, number_bounds[place], size)
            at += size
    return at

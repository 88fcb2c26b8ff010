"""Requests in JSON, with an error that names the field at fault."""

import base64
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.message import Message

from genekin.base.errors import InputError

M = TypeVar("M", bound=Message)


def from_json(text: bytes, kind: type[M]) -> M:
    try:
        body = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError(f"The request is not valid UTF-8 JSON: {error}.") from None
    descriptor: Any = kind.DESCRIPTOR
    return kind(**_checked_message(body, descriptor, ""))


def map_value(field: Field) -> Field | None:
    """The type of a map's values; None if the field is no map."""
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


_SCALAR_CHECKS: dict[int, tuple[str, Callable[[Any], bool]]] = {
    Field.TYPE_STRING: ("text in quotes", lambda x: type(x) is str),
    Field.TYPE_BYTES: ("base64 text", lambda x: type(x) is str),
    Field.TYPE_BOOL: ("true or false", lambda x: type(x) is bool),
    Field.TYPE_FLOAT: ("a number", lambda x: type(x) in (int, float)),
    Field.TYPE_DOUBLE: ("a number", lambda x: type(x) in (int, float)),
    Field.TYPE_INT32: (
        "a whole number that fits 32 bits",
        lambda x: type(x) in (int, float) and x == int(x) and -(2**31) <= x < 2**31,
    ),
}


def _checked_message(body: Any, descriptor: Descriptor, path: str) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise _mismatch(path, "an object in { }", body)
    values = {}
    for name, value in body.items():
        # Other protobuf libraries write camelCase, and null for a field that is not set.
        field = descriptor.fields_by_name.get(name) or descriptor.fields_by_camelcase_name.get(name)
        where = f"{path}.{name[:80]}" if path else name[:80]
        if field is None:
            known = ", ".join(field.name for field in descriptor.fields) or "none"
            raise InputError(f"Unknown field {where!r}. The fields are: {known}.")
        if value is not None:
            check = _checked_list if field.is_repeated else _checked_value
            values[field.name] = check(value, field, where)
    for choice in descriptor.oneofs:
        given = [field.name for field in choice.fields if field.name in values]
        if len(given) > 1:
            raise InputError(f"Give only one of {' and '.join(given)}.")
    return values


def _checked_list(values: Any, field: Field, path: str) -> list[Any]:
    if not isinstance(values, list):
        raise _mismatch(path, "a list in [ ]", values)
    if field.type == Field.TYPE_STRING and set(map(type, values)) <= {str}:
        return values
    return [_checked_value(value, field, f"{path}[{i}]") for i, value in enumerate(values)]


def _checked_value(value: Any, field: Field, path: str) -> Any:
    if field.message_type is not None:
        return _checked_message(value, field.message_type, path)
    expected, fits = _SCALAR_CHECKS[field.type]
    if not fits(value):
        raise _mismatch(path, expected, value)
    if field.type == Field.TYPE_BYTES:
        try:
            # The base64 command breaks its lines.
            return base64.b64decode("".join(value.split()), validate=True)
        except ValueError:
            raise _mismatch(path, expected, value) from None
    return int(value) if field.type == Field.TYPE_INT32 else value


def _mismatch(path: str, expected: str, value: Any) -> InputError:
    found = "a list" if isinstance(value, list) else "an object"
    if not isinstance(value, list | dict):
        found = orjson.dumps(value).decode()
    return InputError(f"{path or 'The request'} must be {expected}, not {found[:80]}.")

"""One HTTP request to one call of the coordinator, and its answer back."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

import orjson
from flask import Response, request
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from werkzeug.exceptions import RequestEntityTooLarge

from genekin.base.caller import check_caller
from genekin.base.errors import InputError, choose
from genekin.base.limits import REQUEST_BYTES
from genekin.formats.json_printer import to_json
from genekin.formats.proto_json import from_json
from genekin.gateway.downloads import download
from genekin.gateway.relay import Relay
from genekin.gateway.routes import FORMATS, Route
from genekin.rpc.admission import Admission, NotShortError
from genekin.rpc.effort import SHORT_REQUEST_BYTES

_READ_BYTES = 8 * REQUEST_BYTES
# Parsing or printing a message takes several times its size in memory. It also holds the
# interpreter, so doing large ones side by side would gain no time.
_LARGE_BYTES = 2**20
_one_large = threading.Lock()


@dataclass(frozen=True)
class Api:
    coordinator: Any
    admission: Admission
    relay: Relay | None

    def answer(self, route: Route, /, **path: str) -> Response:
        _refuse_unknown_parameters(route)
        body = _body() if route.has_body else b""
        if self.relay is None:
            return self._call(route, body, path)
        # JSON takes up to twice the room of a message.
        if len(body) <= 2 * SHORT_REQUEST_BYTES:
            with suppress(NotShortError):
                return self._call(route, body, path)
        return self.relay(body)

    def _call(self, route: Route, body: bytes, path: dict[str, str]) -> Response:
        kind = choose("format", request.args.get("format", "json"), FORMATS)
        table = request.args.get("table", "")
        if table and kind == "json":
            raise InputError("`table` picks what to download. Add format=tsv, csv or xlsx.")
        text = body if route.has_body else _url_as_json(route, path)
        with _turn(len(text)):
            message: Any = from_json(text, GetMessageClass(route.method.input_type))
        if route.is_idempotent_by_key and not message.idempotency_key:
            message.idempotency_key = request.headers.get("Idempotency-Key", "")

        with self.admission.room(route.method.name, message):
            result = getattr(self.coordinator, route.method.name)(message)
            with _turn(result.ByteSize()):
                if kind == "json":
                    return _json_response(route, result)
                name, page = route.path.split("/")[2], getattr(message, "page", 0)
                return download(result, name, page, kind, table)


@contextmanager
def _turn(size: int) -> Iterator[None]:
    with _one_large if size > _LARGE_BYTES else nullcontext():
        check_caller()
        yield


def _json_response(route: Route, result: Any) -> Response:
    response = Response(to_json(result), route.status.value, content_type="application/json")
    if route.status is HTTPStatus.ACCEPTED:
        response.location = f"{request.script_root}{route.path}/{result.id}"
    return response


def _refuse_unknown_parameters(route: Route) -> None:
    known = [field.name for field in route.url_fields if not route.in_path(field)]
    known += ["format", "table"] if route.has_tables else []
    for name in request.args:
        if name not in known:
            fix = "Options go in the JSON body. " if route.has_body else ""
            choices = ", ".join(known) or "none"
            raise InputError(f"Unknown parameter {name[:80]!r}. {fix}The URL takes: {choices}.")


def _body() -> bytes:
    # Many clients send the whole body before they read, and would see a broken pipe in place of
    # the refusal. So a body that is too long is still read, up to a point, but not kept.
    body, length = bytearray(), 0
    while length <= _READ_BYTES and (chunk := request.stream.read(2**16)):
        length += len(chunk)
        if length <= REQUEST_BYTES:
            body += chunk
    if length > REQUEST_BYTES:
        raise RequestEntityTooLarge(
            f"The request is past the limit of {REQUEST_BYTES // 2**20} MB. Send it in parts."
        )
    return bytes(body)


def _url_as_json(route: Route, path: dict[str, str]) -> bytes:
    given = request.args.to_dict() | path
    fields = [field for field in route.url_fields if field.name in given]
    return orjson.dumps({field.name: _url_value(field, given[field.name]) for field in fields})


def _url_value(field: FieldDescriptor, text: str) -> object:
    if field.type == FieldDescriptor.TYPE_STRING:
        return text
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise InputError(f"{field.name} must be a number, not {text[:80]!r}.") from None

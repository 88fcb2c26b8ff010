"""JSON logs, tied together across services by a request id."""

import json
import logging
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str] = ContextVar("request_id", default="")

_SAFE_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


@contextmanager
def request_scope(given: str | None = None) -> Iterator[str]:
    """Work under the caller's request id, or a new one if that is unfit for a header."""
    token = request_id.set(given if given and _SAFE_ID.fullmatch(given) else secrets.token_hex(8))
    try:
        yield request_id.get()
    finally:
        request_id.reset(token)


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
            **{key: value for key, value in vars(record).items() if key not in _STANDARD_FIELDS},
        }
        if request_id.get():
            entry["request_id"] = request_id.get()
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def log_as_json(service: str, level: str) -> None:
    """One object a line on standard error. Libraries log only warnings and errors."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("genekin").setLevel(level.upper())
    logging.captureWarnings(True)

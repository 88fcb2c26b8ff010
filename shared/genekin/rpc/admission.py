"""A bound on calls in progress, so that overload is refused at once and health still answers."""

import threading
from collections.abc import Callable
from typing import Any

from genekin.base.errors import BusyError

CALLS_AT_ONCE = 64
# The spare threads refuse calls and answer probes.
SERVER_THREADS = CALLS_AT_ONCE + 16


class Admitting:
    """Stands in for a servicer, and raises BusyError past `limit` calls at once."""

    def __init__(self, servicer: object, limit: int = CALLS_AT_ONCE) -> None:
        self._servicer = servicer
        self._slots = threading.BoundedSemaphore(limit)

    def __getattr__(self, name: str) -> Callable[[Any], Any]:
        method = getattr(self._servicer, name)

        def admit(request: Any) -> Any:
            if not self._slots.acquire(blocking=False):
                raise BusyError("The server has too many requests in progress. Try again shortly.")
            try:
                return method(request)
            finally:
                self._slots.release()

        return admit

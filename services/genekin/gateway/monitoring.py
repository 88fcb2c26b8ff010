"""Probes, metrics, and one log line for each request."""

import logging
import time
from contextlib import ExitStack, suppress
from typing import Any

from flask import Flask, Response, g, request
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from genekin.base.errors import BusyError
from genekin.rpc.logs import request_id, request_scope
from genekin.rpc.metrics import observe
from genekin.v1.corpus_pb2 import CorpusRequest

log = logging.getLogger(__name__)


def monitor(app: Flask, coordinator: Any) -> None:
    app.before_request(_begin)
    app.after_request(_record)
    app.teardown_request(_end)

    @app.get("/healthz")
    def healthz() -> dict[str, str]:
        return {"status": "alive"}

    @app.get("/readyz")
    def readyz() -> dict[str, str]:
        # Taking a busy replica out of service would only load the others more.
        with suppress(BusyError):
            coordinator.GetCorpus(CorpusRequest())
        return {"status": "ready"}

    @app.get("/metrics")
    def metrics() -> Response:
        return Response(generate_latest(), content_type=CONTENT_TYPE_LATEST)


def _begin() -> None:
    g.started, g.scope = time.perf_counter(), ExitStack()
    g.scope.enter_context(request_scope(request.headers.get("X-Request-Id")))


def _record(response: Response) -> Response:
    response.headers["X-Request-Id"] = request_id.get()
    # The endpoint and not the path, which can hold a job id, and whoever has that has the job.
    endpoint, status = request.endpoint or "unknown", response.status_code
    if endpoint not in ("healthz", "readyz", "metrics"):
        seconds = time.perf_counter() - g.started
        observe("gateway", endpoint, str(status), seconds)
        log.info(
            "request", extra={"method": endpoint, "status": status, "seconds": round(seconds, 4)}
        )
    return response


def _end(_: BaseException | None) -> None:
    g.pop("scope", ExitStack()).close()

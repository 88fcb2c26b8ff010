"""Who may call, and what a browser may do with the answer."""

import re

from flask import Response, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from genekin.gateway.page import POLICY
from genekin.rpc.auth import authorized

_LOOPBACK_HOST = re.compile(r"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?", re.IGNORECASE)

_HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    # A link can hold a query or a job id.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def require_token(token: str) -> None:
    """The page, the probes and the OpenAPI document hold no data, and need no token."""
    holds_data = request.path.startswith(("/v1/", "/metrics"))
    if holds_data and not authorized(token, request.headers.get("Authorization")):
        raise Unauthorized(
            "The API token is missing or wrong. Send it as 'Authorization: Bearer TOKEN'.",
            www_authenticate=WWWAuthenticate("Bearer", {"realm": "genekin"}),
        )


def require_local_caller() -> None:
    """Keep out other sites' scripts, which reach loopback through the user's own browser."""
    # A site that points its own name at 127.0.0.1 (DNS rebinding) still sends that name.
    host = request.headers.get("Host", "localhost")
    if not _LOOPBACK_HOST.fullmatch(host):
        raise Forbidden(
            f"This server answers to localhost, not to {host[:80]!r}. To serve other names, as "
            "behind a proxy, set GENEKIN_TOKEN or GENEKIN_PUBLIC=true."
        )
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2].lower() != host.lower():
        raise Forbidden("Pages from other sites cannot call this server. Use its own page.")


def add_safety_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response

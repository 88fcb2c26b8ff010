"""The Flask application."""

from functools import partial
from typing import Any

from flask import Flask

from genekin.formats.json_printer import to_json
from genekin.gateway import guards
from genekin.gateway.api import Api
from genekin.gateway.monitoring import monitor
from genekin.gateway.openapi import openapi_document
from genekin.gateway.page import page
from genekin.gateway.problems import problem_response
from genekin.gateway.relay import Relay
from genekin.gateway.routes import ROUTES
from genekin.rpc.admission import Admission
from genekin.rpc.channels import DEADLINE_SECONDS
from genekin.v1.common_pb2 import Problem


def create_app(
    coordinator: Any,
    *,
    token: str | None = None,
    public: bool = False,
    deadline_seconds: float = DEADLINE_SECONDS,
    admission: Admission | None = None,
    relay: Relay | None = None,
    name: str = "gateway",
) -> Flask:
    """Serve `coordinator`, a servicer or a stub of `genekin.v1.Coordinator`, over HTTP.

    Callers must send `token`. Without one, only this machine's own programs and the server's
    own page are answered, unless the server is `public`. Calls that are not short go to the
    `relay`, if there is one. Metrics carry the `name`.
    """
    app = Flask(__name__, static_folder=None)
    app.url_map.merge_slashes = False
    app.register_error_handler(Exception, problem_response)
    monitor(app, coordinator, name, deadline_seconds)
    app.after_request(guards.add_safety_headers)
    if token is not None:
        app.before_request(partial(guards.require_token, token))
    elif not public:
        app.before_request(guards.require_local_caller)

    app.register_blueprint(page)
    # Loads the printer's kernels, which the first caller should not wait for.
    to_json(Problem())
    api = Api(coordinator, admission or Admission(), relay)
    for route in ROUTES:
        rule = route.path.replace("{", "<").replace("}", ">")
        view = partial(api.answer, route)
        app.add_url_rule(rule, route.method.name, view, methods=[route.verb])

    @app.get("/openapi.json")
    def openapi() -> tuple[bytes, dict[str, str]]:
        return openapi_document(needs_token=token is not None), {"Content-Type": "application/json"}

    return app

"""The OpenAPI document, against a real server."""

from pathlib import Path

import pytest
import schemathesis
from hypothesis import HealthCheck, given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from deploy.stack.process import LOOPBACK
from genekin.base.limits import REQUEST_BYTES
from genekin.gateway.routes import ROUTES
from tests.servers import PROTEASOME

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]
GENE_ROUTES = [
    "search",
    "report",
    "explain",
    "enrich",
    "predict",
    "cohesion",
    "motifs",
    "orthologs",
    "resolve",
]
each_route = pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.method.name)


@pytest.fixture(scope="module")
def schema(server):
    return schemathesis.openapi.from_url(f"http://{LOOPBACK}:{server.port}/openapi.json")


def test_the_document_is_valid_and_carries_the_protos_comments(schema):
    schema.validate()
    top = schema.raw_schema["components"]["schemas"]["SearchRequest"]["properties"]["top"]
    assert top == {
        "type": "integer",
        "format": "int32",
        "description": "How many hits; default 100.",
    }


@each_route
def test_the_manual_lists_every_route(route):
    manual = (Path(__file__).parents[2] / "docs/http.md").read_text()
    assert f"{route.path.format(id='ID')}`" in manual


@each_route
def test_generated_requests_get_documented_answers_and_no_5xx(schema, route):
    operation = schema[route.path][route.verb]
    valid, invalid = (operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    # One valid request there tests a whole genome, which takes seconds.
    examples = 2 if route.method.name == "EvaluatePrediction" else 12

    @seed(0)
    @settings(
        max_examples=examples, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(valid | invalid)
    def check(case):
        case.call_and_validate(checks=CHECKS, timeout=120)

    check()


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        *((name, {"genes": PROTEASOME}) for name in GENE_ROUTES),
        *((name, {"sets": [{"name": "a", "genes": PROTEASOME}]}) for name in ["batch", "evaluate"]),
        ("partners", {"genes": ["PRE1"]}),
    ],
)
def test_real_answers_fit_the_document_and_download_as_tables(schema, http, name, fields):
    body = {"species": "yeast", **fields}
    answer = (
        schema[f"/v1/{name}"]["POST"].Case(body=body).call_and_validate(checks=CHECKS, timeout=120)
    )
    assert answer.status_code == 200
    table = http.send("POST", f"/v1/{name}?format=tsv", body)
    assert table.status == 200
    assert table.content.count(b"\n") > 1


def test_a_client_that_sends_too_much_hears_why(http):
    refusal = http("POST", "/v1/search", {"genes": ["A" * 2 * REQUEST_BYTES]}, expect=413)
    assert "limit of 16 MB" in refusal["detail"]

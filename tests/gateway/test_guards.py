import pytest

from genekin.gateway.app import create_app

TOKEN = "0123456789abcdef"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"}, 200),
        ({"Host": "other.example:8000", "Origin": "http://other.example:8000"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "https://other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:9000"}, 403),
        ({"Host": "localhost:8000", "Origin": "null"}, 403),
    ],
)
def test_by_default_other_sites_are_kept_out(http, recorder, headers, status):
    assert http.post("/v1/jobs", json={}, headers=headers).status_code // 100 == status // 100
    assert bool(recorder.calls) == (status == 200)


def test_a_public_server_answers_to_any_name(recorder):
    http = create_app(recorder, public=True).test_client()
    assert http.get("/v1/corpus", headers={"Host": "genekin.example"}).status_code == 200


@pytest.mark.parametrize("path", ["/v1/corpus", "/v1/jobs/x", "/metrics"])
def test_data_needs_the_token(recorder, path):
    http = create_app(recorder, token=TOKEN).test_client()
    for wrong in ["", TOKEN, "Bearer", "Bearer é", f"Bearer {TOKEN[:-1]}"]:
        refusal = http.get(path, headers={"Authorization": wrong})
        assert (refusal.status_code, refusal.json["kind"]) == (401, "denied")
        assert refusal.headers["WWW-Authenticate"].startswith("Bearer")
    assert not recorder.calls
    headers = {"Authorization": f"Bearer {TOKEN}", "Host": "genekin.example"}
    assert http.get(path, headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/openapi.json"])
def test_probes_and_the_api_document_need_no_token(recorder, path):
    assert create_app(recorder, token=TOKEN).test_client().get(path).status_code == 200


@pytest.mark.parametrize("path", ["/v1/corpus", "/<b>missing"])
def test_answers_and_errors_carry_the_safety_headers(http, path):
    headers = http.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert headers["X-Content-Type-Options"] == "nosniff"

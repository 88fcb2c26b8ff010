import fastexcel
import pytest

from genekin.v1.jobs_pb2 import Job
from genekin.v1.ranking_pb2 import BatchResponse, SearchResponse

HITS = [{"rank": 1, "gene_id": "g1", "symbol": "=1+1", "score": 0.5}]
SEARCH = SearchResponse(
    corpus={"version": "abc"},
    hits=HITS,
    nodes=[{"name": "yeast"}],
    query={"unused": [{"input": "X"}]},
)
REPORT = {"search": SEARCH, "problems": {"motifs": {"detail": "Add promoters."}}}


@pytest.mark.parametrize(("kind", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_a_search_downloads_as_text_that_holds_no_formula(http, recorder, kind, separator):
    recorder.result = SEARCH
    response = http.post(f"/v1/search?format={kind}", json={})
    assert [line.split(separator)[:4] for line in response.text.splitlines()] == [
        ["rank", "gene_id", "symbol", "score"],
        ["1", "g1", "'=1+1", "0.5"],
    ]
    assert response.headers["Content-Disposition"].endswith(f'"genekin-search-abc.{kind}"')


def test_a_search_downloads_as_a_workbook(http, recorder):
    recorder.result = SEARCH
    book = fastexcel.read_excel(http.post("/v1/search?format=xlsx", json={}).data)
    sheet = book.load_sheet(0, use_columns=["symbol", "score"])
    assert sheet.to_polars().rows() == [("=1+1", 0.5)]


def test_any_list_of_a_report_can_be_named(http, recorder):
    recorder.result = Job(kind="report", state="succeeded", report=REPORT)
    assert http.get("/v1/jobs/x?format=csv").text.startswith("rank,")
    assert "\nyeast," in http.get("/v1/jobs/x?format=csv&table=search.nodes").text
    assert "\nX," in http.get("/v1/jobs/x?format=csv&table=search.unused").text


def test_a_page_of_a_batch_says_that_there_are_more(http, recorder):
    batch = BatchResponse(results=[{"set": "s", "hits": HITS}])
    recorder.result = Job(
        kind="batch", state="succeeded", batch=batch, progress={"total": 3}, next_page=2
    )
    response = http.get("/v1/jobs/x?format=tsv&page=1")
    assert response.text.splitlines()[1].startswith("s\t1\tg1")
    assert "batch-page-2-of-3" in response.headers["Content-Disposition"]
    assert response.headers["Link"] == '<?format=tsv&page=2>; rel="next"'


@pytest.mark.parametrize(
    ("state", "query", "status", "cause"),
    [
        ("running", "format=tsv", 409, "state is running"),
        ("succeeded", "format=pdf", 400, "Choose from: json, tsv, csv, xlsx"),
        ("succeeded", "table=search", 400, "Add format="),
        ("succeeded", "format=tsv&table=nodes", 400, "one of: search"),
        ("succeeded", "format=tsv&table=search.nope", 400, "Choose from: nodes, hits"),
        ("succeeded", "format=tsv&table=motifs", 400, "Add promoters"),
    ],
)
def test_what_cannot_be_downloaded_says_why(http, recorder, state, query, status, cause):
    recorder.result = Job(kind="report", state=state, report=REPORT)
    response = http.get(f"/v1/jobs/x?{query}")
    assert response.status_code == status
    assert cause in response.json["detail"]

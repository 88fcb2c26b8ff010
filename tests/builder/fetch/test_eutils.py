import time

import pytest

from genekin.base.errors import UnavailableError
from genekin.builder.fetch.eutils import PAGE, Eutils
from genekin.builder.fetch.web import ATTEMPTS
from tests.builder.fetch.providers import EUTILS
from tests.builder.fetch.replay import WEB_PAGE

HUMAN = '"Homo sapiens"[ORGN] AND gds[ETYP]'


def test_a_search_reads_every_page(web):
    assert Eutils(web).search_geo(HUMAN) == ["507", "1962", "10", "11", "12"]


def test_long_lists_of_ids_are_posted_a_page_at_a_time(web, replay):
    records = Eutils(web).geo_records([str(uid) for uid in range(100, 2000)])
    assert [record.accession for record in records] == ["GDS507", "GDS1962"]
    assert max(request.form["id"].count(",") + 1 for request in replay.asked()) == PAGE


@pytest.mark.parametrize(("key", "per_second"), [("", 3), ("made-up-key", 10)])
def test_requests_keep_to_the_rate_limit(web, replay, key, per_second):
    web.sleep = time.sleep
    before = time.monotonic()
    Eutils(web, key).search_geo(HUMAN)
    assert replay.requests[2].time - before > 2 / per_second


@pytest.mark.parametrize(
    "fault", [WEB_PAGE, b'{"esearchresult": {"ERROR": "Search Backend failed"}}', b"[]", "cut", 429]
)
def test_an_error_in_place_of_a_result_is_tried_again(web, replay, fault):
    replay.fail(f"{EUTILS}/esearch.fcgi", fault)
    assert len(Eutils(web).search_geo(HUMAN)) == 5


def test_the_key_is_in_no_url_and_no_message(web, replay):
    echo = b'{"error": "API rate limit exceeded", "api-key": "made-up-key"}'
    replay.fail(f"{EUTILS}/esearch.fcgi", *[echo] * ATTEMPTS)
    eutils = Eutils(web, "made-up-key")
    with pytest.raises(UnavailableError) as error:
        eutils.search_geo(HUMAN)
    assert "made-up-key" not in f"{error.value} {eutils} {[each.url for each in replay.requests]}"
    assert replay.requests[0].form["api_key"] == "made-up-key"


@pytest.mark.parametrize("fault", [WEB_PAGE, "unsized", b"<eFetchResult><ERROR/></eFetchResult>"])
def test_abstracts_lose_their_markup_and_survive_a_bad_reply(web, replay, fault):
    replay.fail(f"{EUTILS}/efetch.fcgi", fault)
    papers = Eutils(web).abstracts([1, 2, 3])
    assert [paper.pmid for paper in papers] == [1, 2, 3]
    assert "E. coli" in papers[0].text
    assert "<" not in papers[0].text


def test_a_withdrawn_paper_is_not_a_failure(web, replay):
    assert Eutils(web).abstracts([10012]) == []
    assert len(replay.requests) == 1

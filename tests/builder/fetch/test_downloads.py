import csv
import gzip
import hashlib
import random
from datetime import UTC, datetime

import pytest

from genekin.base.errors import UnavailableError
from genekin.builder.fetch.downloads import LEDGER, Download, Downloads
from genekin.builder.fetch.web import ATTEMPTS, AbsentError
from tests.builder.fetch.replay import WEB_PAGE

TEXT = random.Random(1).randbytes(300_000).hex().encode()
PACKED = Download("https://provider.test/table.gz", "table.gz")
PLAIN = Download("https://provider.test/terms.obo", "terms.obo")
CONTENT = {PACKED: gzip.compress(TEXT), PLAIN: TEXT}


@pytest.fixture
def reopen(web, replay, tmp_path):
    """The folder as a new run of the command would find it."""
    replay.files.update({download.url: content for download, content in CONTENT.items()})
    return lambda **options: Downloads(web, tmp_path, **options)


def test_a_download_is_recorded_with_its_url_date_and_hash(reopen, tmp_path):
    reopen().get(PACKED)
    (entry,) = csv.DictReader((tmp_path / LEDGER).read_text().splitlines(), delimiter="\t")
    assert (datetime.now(UTC) - datetime.fromisoformat(entry.pop("date"))).total_seconds() < 60
    assert entry == {
        "file": "table.gz",
        "url": PACKED.url,
        "bytes": str(len(CONTENT[PACKED])),
        "sha256": hashlib.sha256(CONTENT[PACKED]).hexdigest(),
    }


def test_a_file_that_is_here_costs_no_request(reopen, replay):
    assert reopen().size(PACKED) == len(CONTENT[PACKED])
    reopen().get(PACKED)
    replay.requests.clear()
    assert reopen().size(PACKED) == 0
    assert reopen().get(PACKED).read_bytes() == CONTENT[PACKED]
    assert not replay.requests


def test_a_file_damaged_on_disk_is_downloaded_again(reopen):
    reopen().get(PLAIN).write_bytes(TEXT[::-1])
    assert reopen().get(PLAIN).read_bytes() == TEXT


def test_refresh_takes_the_new_version_but_keeps_the_old_if_that_fails(reopen, replay):
    path = reopen().get(PLAIN)
    replay.files[PLAIN.url] = b"new"
    replay.fail(PLAIN.url, *[500] * ATTEMPTS)
    with pytest.raises(UnavailableError):
        reopen(refresh=True).get(PLAIN)
    assert path.read_bytes() == TEXT
    assert reopen(refresh=True).get(PLAIN).read_bytes() == b"new"


FAULTS = [
    *(
        (download, fault)
        for download in CONTENT
        for fault in ("cut", "unsized", WEB_PAGE, b"", 503)
    ),
    (PACKED, "flipped"),
    (PACKED, b"Too many users. Try again later."),
]


@pytest.mark.parametrize(("download", "fault"), FAULTS, ids=lambda value: repr(value)[-14:])
def test_a_bad_reply_is_tried_again_and_never_kept(reopen, replay, tmp_path, download, fault):
    downloads = reopen()
    downloads.size(download)
    replay.fail(download.url, *[fault] * ATTEMPTS)
    with pytest.raises(UnavailableError, match=f"{download.url} after {ATTEMPTS} attempts"):
        downloads.get(download)
    assert not (tmp_path / download.file).exists()
    assert not (tmp_path / LEDGER).exists()

    replay.fail(download.url, fault)
    assert downloads.get(download).read_bytes() == CONTENT[download]
    assert {path.name for path in tmp_path.iterdir()} == {download.file, LEDGER}


def interrupt(reopen, replay):
    replay.fail(PLAIN.url, "cut", 403)
    with pytest.raises(AbsentError):
        reopen().get(PLAIN)
    replay.requests.clear()


def test_a_later_run_resumes_where_the_download_stopped(reopen, replay):
    interrupt(reopen, replay)
    assert reopen().get(PLAIN).read_bytes() == TEXT
    (request,) = replay.asked()
    assert len(TEXT) / 3 < int(request.headers["Range"][6:-1]) <= len(TEXT) / 2


def test_two_versions_of_a_file_are_never_joined(reopen, replay):
    interrupt(reopen, replay)
    replay.files[PLAIN.url] = TEXT[::-1]
    assert reopen().get(PLAIN).read_bytes() == TEXT[::-1]


@pytest.mark.parametrize("fault", ["whole", 416])
def test_a_server_that_cannot_resume_starts_again(reopen, replay, fault):
    interrupt(reopen, replay)
    replay.fail(PLAIN.url, fault)
    assert reopen().get(PLAIN).read_bytes() == TEXT


def test_waits_double_and_follow_retry_after(reopen, replay, waits):
    replay.fail(PLAIN.url, 500, 429, 502)
    reopen().get(PLAIN)
    assert [wait for wait in waits if wait >= 1] == [1, 7, 4]


def test_a_missing_file_is_asked_for_once(reopen, replay):
    with pytest.raises(AbsentError, match="HTTP 404"):
        reopen().get(Download("https://provider.test/none.gz", "none.gz"))
    assert len(replay.requests) == 1


def test_a_server_that_refuses_head_still_gives_a_size(reopen, replay):
    replay.answers_head = False
    replay.files[PLAIN.url] = b"short"
    assert reopen().size(PLAIN) == 5

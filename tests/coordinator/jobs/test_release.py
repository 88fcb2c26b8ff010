"""Jobs that release 0.1.0 stored, read through today's migrations and messages."""

import json
import sqlite3
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from genekin.coordinator.jobs.database import Database
from genekin.coordinator.jobs.parts import execute
from genekin.coordinator.jobs.runner import Runner
from genekin.coordinator.jobs.service import JobService
from genekin.formats.json_printer import to_json
from genekin.processes.jobs import job_store
from genekin.processes.wiring import local_backends
from genekin.rpc.settings import Settings
from genekin.v1.jobs_pb2 import GetJobRequest, SubmitJobRequest

STORED = Path(__file__).with_name("release_0_1")
ANSWERS = [json.loads(line) for line in (STORED / "answers.jsonl").read_text().splitlines()]


@pytest.fixture
def migrated(tmp_path):
    with closing(sqlite3.connect(tmp_path / "jobs.db")) as old:
        old.executescript((STORED / "jobs.sql").read_text())
    with closing(Database(f"sqlite:///{tmp_path}/jobs.db")) as database:
        database.migrate()
        yield job_store(database, Settings())


@pytest.fixture
def jobs(example, migrated):
    return JobService(local_backends(example), migrated, list, threading.Event())


def fields_of(then, now):
    """`now`, without the fields that have been added since."""
    if isinstance(then, dict):
        return {name: fields_of(then[name], now[name]) for name in then}
    if isinstance(then, list):
        return [fields_of(*pair) for pair in zip(then, now, strict=True)]
    return now


@pytest.mark.parametrize("then", ANSWERS, ids=lambda job: f"{job['state']} {job['kind']}")
def test_a_stored_job_reads_as_it_did(jobs, then):
    now = json.loads(to_json(jobs.get(GetJobRequest(id=then["id"]))))
    assert fields_of(then, now) == then


def test_a_stored_key_still_finds_its_job_and_stored_results_are_counted(jobs, migrated):
    search = {"species": "yeast", "genes": ["PRE1", "PRE2", "PRE3", "PRE4", "PUP1"], "top": 2}
    again = jobs.submit(SubmitJobRequest(search=search, idempotency_key="stored key"))
    assert again.id == ANSWERS[0]["id"]
    assert migrated.status(again.id).size > len(migrated.outcomes(again.id, range(1))[0].result)


def test_a_job_that_was_left_queued_runs(example, jobs, migrated):
    job_id = ANSWERS[-1]["id"]
    Runner(migrated, partial(execute, local_backends(example)), list).run(job_id, 0)
    assert len(jobs.get(GetJobRequest(id=job_id)).report.search.hits) == 2

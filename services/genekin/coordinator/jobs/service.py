"""The job methods of the public API."""

import hashlib
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from genekin.base.caller import check_caller, seconds_left
from genekin.base.errors import InputError, NotFoundError
from genekin.base.limits import check_limit
from genekin.coordinator.backends import Backends
from genekin.coordinator.jobs.parts import expected_bytes, split
from genekin.coordinator.jobs.store import NewJob, Store, Ticket
from genekin.rpc.logs import request_id
from genekin.v1.common_pb2 import CorpusStamp
from genekin.v1.jobs_pb2 import CancelJobRequest, GetJobRequest, Job, JobProgress, SubmitJobRequest

LONGEST_WAIT_SECONDS = 20
KEY_LENGTH = 200

_ID = re.compile("[0-9a-f]{32}")


@dataclass
class JobService:
    """Setting `stopping` ends every wait, so that a drain need not sit them out."""

    backends: Backends
    store: Store
    publish: Callable[[Iterable[Ticket]], None]
    stopping: threading.Event

    def submit(self, request: SubmitJobRequest) -> Job:
        key = request.idempotency_key
        check_limit(len(key), KEY_LENGTH, "characters in an idempotency key", "Shorten it.")
        parts = split(self.backends, request)
        job = NewJob(
            id=secrets.token_hex(16),
            kind=str(request.WhichOneof("work")),
            corpus_name=self.backends.corpus.name,
            corpus_version=self.backends.corpus.version,
            key=_digest(key.encode()) if key else None,
            fingerprint=_digest(request.SerializeToString(deterministic=True)),
            request_id=request_id.get(),
        )
        job_id, tickets = self.store.add(job, parts, expected_bytes(self.backends, request))
        self.publish(tickets)
        return self._describe(self._status(job_id))

    def get(self, request: GetJobRequest) -> Job:
        if not request.wait >= 0:
            raise InputError(f"wait is a number of seconds from 0 up, not {request.wait:g}.")
        status = self._status(request.id)
        is_paged = status.kind in ("batch", "evaluate")
        pages = status.total if is_paged else 1
        if not 0 <= request.page < pages:
            raise InputError(f"This job has pages 0 to {pages - 1}, not {request.page}.")
        if request.wait and not _is_awaited(status, request):
            status = self._wait(request)

        job = self._describe(status)
        if request.page + 1 < pages:
            job.next_page = request.page + 1
        numbers = range(request.page, request.page + 1) if is_paged else range(status.total)
        for task, result, problem in self.store.outcomes(job.id, numbers) if status.done else ():
            if problem is None:
                job.MergeFromString(result)
            elif job.HasField("report"):
                job.report.problems[task].MergeFromString(problem)
        return job

    def cancel(self, request: CancelJobRequest) -> Job:
        self.store.cancel(self._status(request.id).id)
        return self._describe(self._status(request.id))

    def _wait(self, request: GetJobRequest) -> Any:
        start = time.monotonic()
        # A wait that meets the call's deadline still answers with the job.
        end = start + min(request.wait, LONGEST_WAIT_SECONDS, 0.9 * seconds_left())
        while True:
            check_caller()
            now = time.monotonic()
            # Looking less often as time passes adds a fifth to the wait at most.
            stopping = self.stopping.wait(min(max((now - start) / 5, 0.005), 0.25, end - now))
            status = self._status(request.id)
            if stopping or _is_awaited(status, request) or time.monotonic() >= end:
                return status

    def _status(self, job_id: str) -> Any:
        if not (status := _ID.fullmatch(job_id) and self.store.status(job_id)):
            hours = self.store.policy.retention_seconds / 3600
            raise NotFoundError(f"No such job. Jobs are deleted {hours:g} hours after they end.")
        return status

    def _describe(self, status: Any) -> Job:
        job = Job(
            id=status.id,
            kind=status.kind,
            state=status.state,
            progress=JobProgress(done=status.done, total=status.total),
            corpus=CorpusStamp(name=status.corpus_name, version=status.corpus_version),
            created_at=_timestamp(status.created_at),
        )
        if status.ended_at is not None:
            job.ended_at = _timestamp(status.ended_at)
            job.expires_at = _timestamp(status.ended_at + self.store.policy.retention_seconds)
        if status.problem is not None:
            job.error.MergeFromString(status.problem)
        return job


def _is_awaited(status: Any, request: GetJobRequest) -> bool:
    advanced = request.HasField("after") and status.done > request.after
    return advanced or status.ended_at is not None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")

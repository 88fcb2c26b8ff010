"""Jobs on a server, as `kin.jobs`."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from genekin.base.errors import BusyError, GenekinError
from genekin.client.arguments import Genes, GeneSets
from genekin.client.preparation import Prepared
from genekin.client.results.reports import Job
from genekin.rpc.problems import to_error
from genekin.v1.jobs_pb2 import CancelJobRequest, GetJobRequest, SubmitJobRequest

if TYPE_CHECKING:
    from genekin.v1.coordinator_pb2_grpc import CoordinatorStub


class Jobs:
    def __init__(self, coordinator: CoordinatorStub, prepare: Callable[..., Prepared[Any]]) -> None:
        self._coordinator, self._prepare = coordinator, prepare

    def submit(
        self,
        kind: Literal["search", "report", "batch", "evaluate"],
        genes: Genes | GeneSets | None = None,
        *,
        idempotency_key: str = "",
        **options: Any,
    ) -> Job:
        """Queue what the client's method of that name would do with these genes, or sets."""
        work = {kind.strip().lower(): self._prepare(kind, genes, **options).request}
        # With a key, a call that is sent again after a lost answer makes no second job.
        key = idempotency_key or secrets.token_hex(16)
        return Job(self._coordinator.SubmitJob(SubmitJobRequest(idempotency_key=key, **work)))

    def get(self, job_id: str, *, wait: float = 0, after: int | None = None, page: int = 0) -> Job:
        """The job as it stands, or once it ends or has more than `after` parts done."""
        request = GetJobRequest(id=job_id, wait=wait, after=after, page=page)
        return Job(self._coordinator.GetJob(request))

    def result(self, job_id: str) -> Job:
        """Wait for the whole job, every page of it. Raises the error of one that failed."""
        while True:
            try:
                if (job := self.get(job_id, wait=60).message).ended_at:
                    break
            except BusyError:
                time.sleep(1)
        if job.state == "failed":
            raise to_error(job.error)
        if job.state == "cancelled":
            raise GenekinError("The job was cancelled.")
        while job.HasField("next_page"):
            page = self.get(job_id, page=job.next_page).message
            job.ClearField("next_page")
            job.MergeFrom(page)
        return Job(job)

    def cancel(self, job_id: str) -> Job:
        """Stop a job. One that has ended stays as it is."""
        return Job(self._coordinator.CancelJob(CancelJobRequest(id=job_id)))

"""The public API: each method hands its request to a pipeline."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from genekin.base.errors import InputError
from genekin.coordinator import (
    batch,
    cohesion,
    enrich,
    explain,
    genes,
    motifs,
    partners,
    predict,
    search,
)
from genekin.coordinator.backends import Backends

if TYPE_CHECKING:
    from genekin.coordinator.jobs.service import JobService
    from genekin.v1 import corpus_pb2, gene_list_pb2, jobs_pb2, ranking_pb2, report_pb2

Request = TypeVar("Request")
Response = TypeVar("Response")


def _method(
    pipeline: Callable[[Backends, Request], Response],
) -> Callable[[CoordinatorService, Request], Response]:
    return lambda service, request: pipeline(service.backends, request)


class CoordinatorService:
    def __init__(self, backends: Backends, jobs: JobService | None = None) -> None:
        self.backends = backends
        self._jobs = jobs

    @property
    def jobs(self) -> JobService:
        if self._jobs is None:
            raise InputError(
                "Jobs need a server. Run `genekin serve` and connect to its grpc:// URL."
            )
        return self._jobs

    Search = _method(search.search)
    Batch = _method(batch.batch)
    Evaluate = _method(batch.evaluate)
    Similarity = _method(genes.similarity)
    Embedding = _method(genes.embedding)
    Resolve = _method(genes.resolve)
    Identify = _method(genes.identify)
    Orthologs = _method(genes.orthologs)
    Enrich = _method(enrich.enrich)
    GeneSets = _method(enrich.gene_sets)
    Predict = _method(predict.predict)
    EvaluatePrediction = _method(predict.evaluate)
    Cohesion = _method(cohesion.cohesion)
    Motifs = _method(motifs.motifs)
    Partners = _method(partners.partners)
    Explain = _method(explain.explain)

    def GetCorpus(self, request: corpus_pb2.CorpusRequest) -> corpus_pb2.CorpusInfo:
        return self.backends.corpus

    def ReadGeneList(self, request: gene_list_pb2.GeneListRequest) -> gene_list_pb2.GeneList:
        from genekin.coordinator.gene_list import read_gene_list

        return read_gene_list(self.backends, request)

    def Report(self, request: ranking_pb2.SearchRequest) -> report_pb2.ReportResponse:
        from genekin.coordinator.report import report

        return report(self.backends, request)

    def FullReport(self, request: ranking_pb2.SearchRequest) -> report_pb2.ReportResponse:
        from genekin.coordinator.full_report import full_report

        return full_report(self.backends, request)

    def SubmitJob(self, request: jobs_pb2.SubmitJobRequest) -> jobs_pb2.Job:
        return self.jobs.submit(request)

    def GetJob(self, request: jobs_pb2.GetJobRequest) -> jobs_pb2.Job:
        return self.jobs.get(request)

    def CancelJob(self, request: jobs_pb2.CancelJobRequest) -> jobs_pb2.Job:
        return self.jobs.cancel(request)

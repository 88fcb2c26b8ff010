"""Reports, and the jobs of a server."""

from __future__ import annotations

from collections.abc import Iterable
from typing import IO

from genekin.base.errors import choose
from genekin.client.layout import Block, Text
from genekin.client.results.annotation import CohesionResult, EnrichResult, Prediction
from genekin.client.results.common import (
    CorpusStamp,
    Ortholog,
    Problem,
)
from genekin.client.results.corpus import CorpusInfo
from genekin.client.results.evaluation import EvaluateResult
from genekin.client.results.motifs import MotifsResult
from genekin.client.results.ranking import BatchResult, SearchResult
from genekin.client.results.record import Record, Result, Rows
from genekin.client.results.studies import ExplainResult, PartnersResult
from genekin.formats.table_files import Table
from genekin.v1 import jobs_pb2, report_pb2


class ReportResult(Result, of=report_pb2.ReportResponse):
    """A search and the analyses of its hits. One that is None has its reason in `problems`."""

    search: SearchResult
    enrich: EnrichResult | None
    cohesion: CohesionResult | None
    motifs: MotifsResult | None
    problems: dict[str, Problem]
    explain: ExplainResult | None
    query_enrich: EnrichResult | None
    request: Record | None
    corpus: CorpusInfo | None
    genes: Rows[GeneView]
    other_nodes: Rows[NodeReport]

    def table(self, name: str = "") -> Table:
        """The search's hits, or a table of one analysis, such as `enrich` or `cohesion.genes`."""
        part, _, table = name.partition(".")
        parts = self._parts()
        return parts[choose("analysis", part or "search", parts)].table(table)

    def write(self, stream: IO[bytes], format: str, table: str = "") -> None:
        if format == "html" and not table:
            self.search.write(stream, format)
        else:
            super().write(stream, format, table)

    def _parts(self) -> dict[str, Result]:
        parts = {field.name: getattr(self, field.name) for field, _ in self.message.ListFields()}
        return {name: part for name, part in parts.items() if isinstance(part, Result)}

    def summary(self) -> str:
        return f"{self.search.summary()}. Parts: {', '.join(self._parts())}"

    def _blocks(self) -> Iterable[Block]:
        for name, part in self._parts().items():
            yield Text(name, "heading")
            yield from part._blocks()
        for name, problem in self.problems.items():
            yield Text(f"No {name}: {problem.detail}", "dim")


class NodeReport(Record, of=report_pb2.NodeReport):
    request: Record
    search: SearchResult
    enrich: EnrichResult | None
    cohesion: CohesionResult | None
    motifs: MotifsResult | None
    explain: ExplainResult | None
    problems: dict[str, Problem]


class GeneView(Record, of=report_pb2.GeneView):
    species: str
    gene_id: str
    predictions: Rows[Prediction]
    orthologs: Rows[Ortholog]
    partners: PartnersResult | None


class Job(Record, of=jobs_pb2.Job):
    id: str
    kind: str
    state: str
    progress: JobProgress
    error: Problem | None
    corpus: CorpusStamp
    created_at: str
    ended_at: str
    expires_at: str
    report: ReportResult
    batch: BatchResult
    evaluate: EvaluateResult
    next_page: int | None


class JobProgress(Record, of=jobs_pb2.JobProgress):
    done: int
    total: int

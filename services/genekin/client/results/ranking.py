"""Searches, batches and evaluations. docs/searching.md says what each figure means."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any

from genekin.base import errors
from genekin.base.wording import counted, examples
from genekin.client.frames import Tabular
from genekin.client.layout import Block
from genekin.client.results.common import Advice, CorpusStamp, Query, UnusedGene
from genekin.client.results.record import DrawnResult, Record, Result, Rows
from genekin.client.search_layout import search_blocks
from genekin.formats.results import batch_table
from genekin.formats.table_files import Table
from genekin.v1 import ranking_pb2

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SearchResult(DrawnResult, of=ranking_pb2.SearchResponse):
    """A ranking, and how far to trust it. `confidence.p_value` is None if it was not tested."""

    corpus: CorpusStamp
    method: str
    species: str
    node: str
    query: Query
    confidence: Confidence
    nodes: Rows[Node]
    hits: Rows[Hit]
    groups: Rows[Group]
    outliers: list[str]
    refinement: Refinement | None
    verdict: str
    notes: list[str]
    looks_mixed: bool
    missing_species: list[str]
    assessment: Assessment
    evidence: str
    known_hits: Rows[Hit]
    known_confidence: Confidence
    kinds: Rows[KindPrecision]

    formats = (*DrawnResult.formats, "cyjs")

    def __init__(
        self,
        message: Any,
        request: ranking_pb2.SearchRequest | None = None,
        coordinator: Any = None,
    ) -> None:
        super().__init__(message)
        self._request, self._coordinator = request, coordinator

    @property
    def request(self) -> ranking_pb2.SearchRequest:
        """The request that this answers, from which its report and analyses are made."""
        if self._request is None:
            raise errors.InputError("This result was stored without its request. Search again.")
        return self._request

    def plot(self) -> Figure:
        """The leading hits, the precision-recall curve, and the precision of each source."""
        from genekin.client.plots import plot_search

        return plot_search(self.message)

    def write(self, stream: IO[bytes], format: str, table: str = "") -> None:
        """As html, this is the whole report; as cyjs, a network for Cytoscape."""
        if format == "html" and not table:
            from genekin.gateway.offline import offline_report

            stream.write(offline_report(self._coordinator, self.request))
        else:
            super().write(stream, format, table)

    def summary(self) -> str:
        signal = self.verdict.partition(".")[0]
        if self.confidence.p_value is not None:
            signal += f" (p = {self.confidence.p_value:.2g})"
        hits = self.message.hits
        return (
            f"{signal} for {counted(len(self.message.query.used), f'{self.species} gene')}. "
            + (f"{counted(len(self.groups), 'group')}. " if self.groups else "")
            + f"{counted(len(hits), 'hit')}: {examples(hit.symbol for hit in hits)}"
        )

    def _blocks(self) -> Iterable[Block]:
        return search_blocks(self.message, errors.Advice.as_keyword)


class Assessment(Record, of=ranking_pb2.Assessment):
    signal: str
    headline: str
    detail: str
    node: str
    evidence: str
    supporting_species: list[str]
    hits_to_read: int | None
    shared_region: str
    lead_with_known: bool
    next_steps: Rows[NextStep]
    known_by: list[str]


class NextStep(Record, of=ranking_pb2.NextStep):
    text: str
    advice: Advice | None


class KindPrecision(Record, of=ranking_pb2.KindPrecision):
    kind: str
    prior_knowledge: bool
    query_genes: int
    ranked_genes: int
    average_precision: float | None
    precision_at_half_recall: float | None
    chance_precision: float | None
    skipped: str


class Confidence(Record, of=ranking_pb2.Confidence):
    p_value: float | None
    average_precision: float | None
    precision_at_half_recall: float | None
    chance_precision: float | None
    suggested_length: int | None
    families: int
    recall: list[float]
    precision: list[float]
    evidence: str


class Node(Record, of=ranking_pb2.Node):
    name: str
    parent: str
    query_genes: int
    ranked_genes: int
    average_precision: float | None
    precision_at_half_recall: float | None
    chance_precision: float | None
    skipped: str
    p_value: float | None
    supporting_species: list[str]


class Hit(Record, of=ranking_pb2.Hit):
    rank: int
    gene_id: str
    symbol: str
    description: str
    score: float
    gene_type: str
    studies_measured: int
    paralog_of: list[str]
    supported_by: Rows[Support]
    evidence: Rows[Evidence]
    precision: float | None
    supporters: int
    side: str
    in_query: bool
    genome_rank: int
    known: bool | None
    near: list[str]
    kinds: Rows[KindRank]
    ties: Rows[Tie]
    most_expressed_in: str


class KindRank(Record, of=ranking_pb2.KindRank):
    kind: str
    rank: int
    percentile: float
    supports: bool


class Tie(Record, of=ranking_pb2.Tie):
    gene_id: str
    networks: list[str]
    papers: int
    pmids: list[str]
    through_species: str


class Support(Record, of=ranking_pb2.Support):
    gene_id: str
    share: float
    symbol: str


class Evidence(Record, of=ranking_pb2.Evidence):
    species: str
    gene_id: str
    symbol: str
    rank: int
    percentile: float


class Group(Record, of=ranking_pb2.Group):
    genes: list[str]
    hits: Rows[Hit]
    confidence: Confidence
    name: str
    term_id: str
    side: str
    other_names: list[str]


class Refinement(Record, of=ranking_pb2.Refinement):
    dropped: list[str]
    added: list[str]


class BatchResult(Result, of=ranking_pb2.BatchResponse):
    corpus: CorpusStamp
    method: str
    species: str
    node: str
    results: Rows[SetRanking]
    evidence: str


class SetRanking(Record, of=ranking_pb2.SetRanking):
    set: str
    hits: Rows[Hit]
    unused: Rows[UnusedGene]
    confidence: Confidence
    skipped: str


class SetEvaluation(Record, of=ranking_pb2.SetEvaluation):
    set: str
    confidence: Confidence
    nodes: Rows[Node]
    unused: Rows[UnusedGene]
    skipped: str
    kinds: Rows[KindPrecision]


class Rankings(Iterator[SetRanking], Tabular):
    """A batch's rankings, made as they are read, so that memory does not grow with the batch."""

    def __init__(
        self, request: ranking_pb2.BatchRequest, parts: Callable[[], Iterator[BatchResult]]
    ) -> None:
        self.request = request
        # Starts the batch afresh, as whole responses that each hold a run of sets.
        self.parts = parts
        self._unread = self._every()

    def _every(self) -> Iterator[SetRanking]:
        return (ranking for part in self.parts() for ranking in part.results)

    def __next__(self) -> SetRanking:
        return next(self._unread)

    def table(self, rankings: Iterable[SetRanking] | None = None) -> Table:
        """Every set's hits, however many have been read; or those of some `rankings`."""
        messages = (each.message for each in (self._every() if rankings is None else rankings))
        filtered = self.request.hide_paralogs or self.request.coding_only
        return batch_table(messages, details=self.request.details, filtered=filtered)

    def __repr__(self) -> str:
        return f"<Rankings: {counted(len(self.request.sets), 'set')}; iterate, or call to_pandas()>"

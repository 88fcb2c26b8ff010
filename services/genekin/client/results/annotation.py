"""GO enrichment, GO prediction and literature. docs/annotation.md says what each figure means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from genekin.base.wording import examples
from genekin.client.results.common import (
    CorpusStamp,
    Query,
)
from genekin.client.results.record import DrawnResult, Record, Result, Rows
from genekin.v1 import annotation_pb2

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class EnrichResult(DrawnResult, of=annotation_pb2.EnrichResponse):
    corpus: CorpusStamp
    species: str
    query: Query
    terms: Rows[EnrichedTerm]
    terms_tested: int
    background: str
    left_out: list[str]
    notes: list[str]
    hits_tested: int
    not_independent: bool

    def plot(self) -> Figure:
        """The leading terms, by q-value."""
        from genekin.client.plots import plot_terms

        return plot_terms(self.message)

    def summary(self) -> str:
        found = [term.name for term in self.terms if term.q_value <= 0.05]
        leading = f": {examples(found, 3)}" if found else ""
        return f"{len(found):,} of {len(self.terms):,} listed terms are significant{leading}"


class EnrichedTerm(Record, of=annotation_pb2.EnrichedTerm):
    id: str
    name: str
    p_value: float
    q_value: float
    list_count: int
    list_size: int
    term_count: int
    background_size: int
    namespace: str
    fold_enrichment: float
    folded_under: str
    genes: list[str]
    gene_ids: list[str]


class PredictResult(Result, of=annotation_pb2.PredictResponse):
    corpus: CorpusStamp
    species: str
    query: Query
    method: str
    predictions: Rows[Prediction]
    without_predictions: list[str]
    notes: list[str]


class Prediction(Record, of=annotation_pb2.Prediction):
    gene_id: str
    symbol: str
    id: str
    name: str
    namespace: str
    score: float
    precision: float
    known: bool
    neighbours: Rows[Voter]
    voters: int


class Voter(Record, of=annotation_pb2.Voter):
    gene_id: str
    symbol: str
    similarity: float


class EvaluatePredictionResult(Result, of=annotation_pb2.EvaluatePredictionResponse):
    corpus: CorpusStamp
    species: str
    method: str
    namespace: str
    genes: int
    terms: int
    results: Rows[PredictionAccuracy]
    weights_from: str


class PredictionAccuracy(Record, of=annotation_pb2.PredictionAccuracy):
    cutoff: str
    precision: float
    recall: float
    f: float
    coverage: float
    distance: float | None


class CohesionResult(Result, of=annotation_pb2.CohesionResponse):
    corpus: CorpusStamp
    species: str
    query: Query
    p_value: float | None
    edges: Rows[LiteratureEdge]
    terms: Rows[SharedTerm]
    genes: Rows[GeneLiterature]
    papers: Rows[Paper]
    lists: Rows[ListCohesion]
    comparisons: Rows[ListComparison]
    threshold: float
    notes: list[str]
    coverage: LiteratureCoverage
    hits_tested: int
    not_independent: bool

    formats = (*Result.formats, "cyjs")

    def summary(self) -> str:
        if self.p_value is None:
            return super().summary()
        tested = self.lists[0]
        return (
            f"{'Cohesive' if self.p_value < 0.05 else 'Not cohesive'} (p = {self.p_value:.2g}): "
            f"{tested.links:,} links among {tested.genes:,} genes, where matched random lists "
            f"have {tested.expected_links:,.1f}."
        )


class LiteratureCoverage(Record, of=annotation_pb2.LiteratureCoverage):
    genes: int
    genes_with_text: int
    papers: int | None
    abstracts: int


class LiteratureEdge(Record, of=annotation_pb2.LiteratureEdge):
    source: str
    target: str
    source_symbol: str
    target_symbol: str
    similarity: float
    linked: bool


class SharedTerm(Record, of=annotation_pb2.SharedTerm):
    term: str
    genes: int
    weight: float


class GeneLiterature(Record, of=annotation_pb2.GeneLiterature):
    gene_id: str
    symbol: str
    texts: int
    links: int
    papers: Rows[Paper]
    closeness: float | None
    closest: str
    new_candidate: bool
    standing: str
    shared_papers: int
    shared_pmids: list[str]


class Paper(Record, of=annotation_pb2.Paper):
    pmid: str
    title: str
    genes: list[str]


class ListCohesion(Record, of=annotation_pb2.ListCohesion):
    name: str
    genes: int
    links: int
    expected_links: float
    p_value: float | None
    fisher_p_value: float | None
    mean_similarity: float | None
    terms: list[str]


class ListComparison(Record, of=annotation_pb2.ListComparison):
    first: str
    second: str
    shared_genes: int
    links: int
    expected_links: float
    mean_similarity: float | None

"""Cross-validated gene sets. docs/evaluating.md says what each figure means."""

from __future__ import annotations

from typing import TYPE_CHECKING

from genekin.client.precision import precision_by_node
from genekin.client.results.common import CorpusStamp
from genekin.client.results.ranking import SetEvaluation
from genekin.client.results.record import DrawnResult, Rows
from genekin.v1 import ranking_pb2

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class EvaluateResult(DrawnResult, of=ranking_pb2.EvaluateResponse):
    corpus: CorpusStamp
    method: str
    species: str
    results: Rows[SetEvaluation]
    evidence: str

    def plot(self) -> Figure:
        """Each node's mean precision over the sets."""
        from genekin.client.evaluation_plots import plot_analysis

        return plot_analysis(precision_by_node(self))

    def summary(self) -> str:
        tested = sum(not result.skipped for result in self.results)
        return f"{tested:,} of {len(self.results):,} {self.species} sets cross-validated"

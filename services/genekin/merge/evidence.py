"""How each method turns the species' scores into a node's scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.base.kernels import kernel
from genekin.base.methods import LEAST_GENES
from genekin.corpus.corpus import Species
from genekin.corpus.tree import COMBINED
from genekin.merge import votes
from genekin.merge.order_statistics import merge_ratios, rank_ratios
from genekin.merge.tree import NodeList

# The share of the summed factors in `combined`, beside the graph's votes.
_FACTOR_WEIGHT = 0.3


@dataclass(frozen=True)
class Evidence:
    """Gene sets of the source species (fits by `rows`), and each searched species' scores."""

    source: Species
    rows: Ints
    weights: Floats
    species: Mapping[str, Floats]
    shuffle: float = 0
    method: ClassVar[str]
    # Whether `combined` can rank a gene that has no best target in any searched species.
    ranks_every_gene: ClassVar[bool]

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        """Fits by the node's genes. Side -1 scores the genes that move against the fits."""
        raise NotImplementedError

    def alone(self, fit: int) -> Self:
        """The evidence that one fit would have had as a query of its own."""
        members = np.flatnonzero(self.weights[fit])
        rows = self.rows[members]
        searched = {
            name: scores[fit : fit + 1]
            for name, scores in self.species.items()
            if np.count_nonzero(self.source.best_targets(name)[rows] >= 0)
            >= LEAST_GENES[self.method]
        }
        return type(self)(self.source, rows, self.weights[fit, members][None], searched)


class NetworkEvidence(Evidence):
    """A node sums its species' scores; `combined` adds votes in the neighbour graph."""

    method = "network"
    ranks_every_gene = True

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        total = np.zeros((len(self.weights), len(node.genes)), np.float32)
        for column in node.columns:
            _add_column(total, self.species[column.species], column.places, column.targets)
        if node.name == COMBINED:
            _blend(
                total, votes.cast(votes.graph_of(self.source), self.rows, self.weights), node.genes
            )
        return total if side > 0 else -total


class OrderEvidence(Evidence):
    """`msgr`: a node merges its species' ranks by order statistics."""

    method = "msgr"
    ranks_every_gene = False

    @cached_property
    def _ratios(self) -> dict[str, Floats]:
        return {name: rank_ratios(scores) for name, scores in self.species.items()}

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        ratios = np.full(
            (len(node.columns), len(self.weights), len(node.genes)), np.nan, np.float32
        )
        for into, column in zip(ratios, node.columns, strict=True):
            _set_column(into, self._ratios[column.species], column.places, column.targets)
        return merge_ratios(ratios if side > 0 else 1 - ratios)


METHODS: dict[str, type[Evidence]] = {
    kind.method: kind for kind in (NetworkEvidence, OrderEvidence)
}


@kernel
def _add_column(total: Floats, scores: Floats, places: Ints, targets: Ints) -> None:
    for fit in range(len(total)):
        for i in range(len(places)):
            total[fit, places[i]] += scores[fit, targets[i]]


@kernel
def _set_column(into: Floats, ratios: Floats, places: Ints, targets: Ints) -> None:
    for fit in range(len(into)):
        for i in range(len(places)):
            into[fit, places[i]] = ratios[fit, targets[i]]


def _blend(factors: Floats, votes: Floats, genes: Ints) -> None:
    """Add the votes to the summed factors, each over its spread; a term with none adds 0."""
    votes = votes.take(genes, axis=1)
    for term, weight in ((factors, _FACTOR_WEIGHT), (votes, 1)):
        for row in term:
            spread = np.sqrt(max(np.einsum("i,i", row, row) / len(row) - row.mean() ** 2, 0))
            row *= np.float32(weight / spread if spread > 1e-20 else 0)
    factors += votes

"""How each method turns the species' scores into a list's scores."""

import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from genekin.base.arrays import Floats, Ints, Mask
from genekin.base.kernels import kernel
from genekin.base.memo import cached_property
from genekin.base.methods import ALL, LEAST_GENES, NETWORKS, PAPERS
from genekin.base.scores import FitScores
from genekin.corpus.corpus import Corpus, Species
from genekin.corpus.graph import Graph
from genekin.corpus.tree import COMBINED
from genekin.merge import votes
from genekin.merge.blocks import Block
from genekin.merge.knowledge import sources
from genekin.merge.lanes import TILE
from genekin.merge.order_statistics import code_ratios, merge_ratios
from genekin.merge.sheet import Sheet, line_count
from genekin.merge.tree import NodeList, assay_list, node_lists

T = TypeVar("T")

# In standard deviations, beside one of the neighbour graph's votes.
_FACTOR_WEIGHT = 0.3
_KNOWLEDGE_WEIGHTS = {PAPERS: 3.5, NETWORKS: 0.5}
_LEAST_COHESION, _HALF_COHESION = 0.5, 6


@dataclass(frozen=True)
class Fits:
    """Gene sets of the source species (fits by `rows`), and each searched species' scores."""

    corpus: Corpus
    source: Species
    evidence: str
    rows: Ints
    weights: Floats
    # Fits by a block's genes: for each species as a whole, and for each of its assays.
    species: Mapping[Block, FitScores]
    assays: Mapping[str, Mapping[Block, FitScores]]
    # What has been worked out so far, which the same fits on all the evidence share.
    _kept: dict[Hashable, Any] = field(default_factory=dict)
    method: ClassVar[str]
    # Whether `combined` can rank a gene that has no best target in any searched species.
    ranks_every_gene: ClassVar[bool]

    @cached_property
    def graph(self) -> Graph:
        return self.source.graph(self.evidence)

    @cached_property
    def nodes(self) -> dict[str, NodeList]:
        return node_lists(self.source, self.corpus.tree, tuple(self.species), self.ranks_every_gene)

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        """Fits by the node's genes. Side -1 scores the genes that move against the fits."""
        raise NotImplementedError

    def kinds(self, side: int) -> dict[str, tuple[NodeList, Floats]]:
        """Each kind of evidence by itself: the genes that it has, and their scores."""
        return {}

    def reached(self, node: NodeList, scores: Floats) -> Mask:
        """Which genes the first fit has any evidence for. `scores` are that fit's."""
        raise NotImplementedError

    def alone(self, fit: int) -> Self:
        """What one fit would have had as a query of its own."""
        members = np.flatnonzero(self.weights[fit])
        rows, weights = self.rows[members], self.weights[fit, members][None]
        searched = {
            block: scores.fit(fit)
            for block, scores in self.species.items()
            if np.count_nonzero(block.targets[rows] >= 0) >= LEAST_GENES[self.method]
            and scores.steps[fit]
        }
        return replace(self, rows=rows, weights=weights, species=searched, assays={}, _kept={})

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = work()
        result: T = self._kept[key]
        return result


class NetworkFits(Fits):
    """A node sums its species' scores. `combined` adds votes in the neighbour graph.

    With all the evidence, it also adds votes in the graphs of prior knowledge.
    """

    method = "network"
    ranks_every_gene = True

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        if node.name != COMBINED:
            return self._summed(node, side)
        total, cast, scales = self.once((COMBINED, side), lambda: self._by_data(node, side))
        if self.evidence == ALL:
            total = total * self._cohesion(cast, node, side * self.weights * scales)[:, None]
            for kind in self.source.knowledge_reaching:
                known = self._votes(kind, side)
                scales = _scales(known, 1.0)
                own = (side * self.weights).clip(0) * scales[:, None]
                weights = _KNOWLEDGE_WEIGHTS[kind] * scales * self._cohesion(known, node, own)
                _add_scaled(total, np.ones_like(weights), known, weights)
        return total

    def _by_data(self, node: NodeList, side: int) -> tuple[Floats, Floats, Floats]:
        """`combined` without prior knowledge; and the votes in it, with their scales."""
        total = self._summed(node, side)
        cast = votes.cast(self.graph, self.rows, self.weights, node.genes)
        scales = _scales(cast, float(side))
        _add_scaled(total, _scales(total, _FACTOR_WEIGHT), cast, scales)
        return total, cast, scales[:, None]

    def _cohesion(self, scores: Floats, node: NodeList, weights: Floats) -> Floats:
        """From 0 to 1 for each fit: how well its own genes score, in standard deviations.

        A kind of evidence in which they do not hold together would only add noise.
        """
        own = np.einsum("ij,ij->i", scores[:, node.places[self.rows]], weights, dtype=float)
        mean = np.maximum(own / np.abs(self.weights).sum(axis=1, dtype=float), 0)
        cohesion: Floats = (mean + _LEAST_COHESION) / (mean + _HALF_COHESION)
        return cohesion.astype(np.float32)

    def kinds(self, side: int) -> dict[str, tuple[NodeList, Floats]]:
        return self.once(("kinds", side), lambda: self._kinds(side))

    def _kinds(self, side: int) -> dict[str, tuple[NodeList, Floats]]:
        kinds = {}
        for name, scores in self.assays.items():
            node = assay_list(self.source, name, tuple(scores))
            kinds[name] = node, self._summed(node, side)
        for name in self.source.knowledge_reaching:
            kinds[name] = self.nodes[COMBINED], self._votes(name, side)
        return kinds

    def reached(self, node: NodeList, scores: Floats) -> Mask:
        return np.not_equal(scores, 0)

    def _summed(self, node: NodeList, side: int) -> Floats:
        total = self._sheet.summed(node.columns)
        return total if side > 0 else np.negative(total, out=total)

    @cached_property
    def _sheet(self) -> Sheet:
        parts = (part for scores in self.assays.values() for part in scores.items())
        return Sheet({**self.species, **dict(parts)}, len(self.weights))

    def _votes(self, kind: str, side: int) -> Floats:
        """Knowledge has no direction, so each side has the votes of its own genes."""

        def cast() -> Floats:
            known, genes = sources.informants(self.corpus, self.source), self.nodes[COMBINED].genes
            return sources.cast(known, kind, self.rows, (side * self.weights).clip(0), genes)

        return self.once((kind, side), cast)


class OrderFits(Fits):
    """`msgr`: a node merges its species' ranks by order statistics."""

    method = "msgr"
    ranks_every_gene = False

    def scores(self, node: NodeList, side: int = 1) -> Floats:
        return merge_ratios(self.once(side, lambda: self._ratios(side)), node.columns.lines)

    def _ratios(self, side: int) -> Floats:
        """Fits by the lines of a sheet."""
        ratios = np.empty((len(self.weights), line_count(self.species)), np.float32)
        for block, scores in self.species.items():
            own = code_ratios(scores.codes)
            ratios[:, block.lines] = own if side > 0 else 1 - own
        return ratios

    def reached(self, node: NodeList, scores: Floats) -> Mask:
        """A gene scores exactly 0 in a species when none of the samples used measures it."""
        measured = np.zeros(line_count(self.species), bool)
        for block, own in self.species.items():
            measured[block.lines] = own.codes[0] != 0
        return np.asarray(measured.take(node.columns.lines).any(axis=0))


METHODS: dict[str, type[Fits]] = {kind.method: kind for kind in (NetworkFits, OrderFits)}


@kernel
def _scales(scores: Floats, spread: float) -> Floats:
    """What gives each row this standard deviation; 0 for a row with no spread."""
    scales, genes = np.zeros(len(scores), np.float32), scores.shape[1]
    for fit in range(len(scores)):
        # Many running sums, for one would not compile to vector instructions.
        sums, squares = np.zeros(TILE, np.float32), np.zeros(TILE, np.float32)
        for first in range(0, genes, TILE):
            some = scores[fit, first : first + TILE]
            for i in range(len(some)):
                sums[i] += some[i]
                squares[i] += some[i] * some[i]
        mean = square = 0.0
        for i in range(TILE):
            mean, square = mean + sums[i] / genes, square + squares[i] / genes
        if square > mean**2:
            scales[fit] = spread / math.sqrt(max(square - mean**2, 1e-30))
    return scales


@kernel
def _add_scaled(total: Floats, own_scales: Floats, scores: Floats, scales: Floats) -> None:
    for fit in range(len(total)):
        into, own, added, scale = total[fit], own_scales[fit], scores[fit], scales[fit]
        for gene in range(len(into)):
            into[gene] = into[gene] * own + added[gene] * scale

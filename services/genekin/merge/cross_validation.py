"""Scores a node for a query and its folds, and measures how well the folds recover the query."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genekin.base.arrays import Floats, Ints
from genekin.corpus.corpus import Species
from genekin.merge.confidence import Recovery, held_out_places, p_value
from genekin.merge.tree import NodeList


@dataclass(frozen=True)
class QueryGenes:
    """The user's genes, each with its sign, its family and the fit that withholds it (0: none)."""

    source: Species
    rows: Ints
    signs: Ints
    families: Ints
    withheld_in: Ints

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The query's directions: up, down, or both."""
        return tuple(side for side in (1, -1) if side in self.signs)

    @cached_property
    def with_paralogs(self) -> Ints:
        return np.union1d(self.rows, self.source.paralogs.columns_of(self.rows))


class Validation(NamedTuple):
    """One node's scores (sides by fits by genes), seen from the query."""

    node: NodeList
    scores: Floats
    query: QueryGenes
    # Which query genes the node lists, and the places in it of the query and its paralogs.
    listed: Ints
    excluded: Ints

    @classmethod
    def of(cls, node: NodeList, scores: Floats, query: QueryGenes) -> "Validation":
        excluded = node.places[query.with_paralogs]
        listed = np.flatnonzero(node.places[query.rows] >= 0)
        return cls(node, scores, query, listed, excluded[excluded >= 0])

    @property
    def families(self) -> int:
        return len(set(self.query.families[self.listed].tolist()))

    @property
    def rivals(self) -> int:
        return len(self.node.genes) - len(self.excluded)

    @property
    def testable(self) -> bool:
        return self.scores.shape[1] > 1 and self.families > 1 and self.rivals > 0

    def places(self) -> Floats:
        """For each listed query gene, how many rivals beat it when it is withheld."""
        starts = np.zeros(len(self.listed), np.int64)
        return self._places(starts, starts + len(self.node.genes))

    def recovery(self, places: Floats) -> Recovery:
        return Recovery.of(places, self.rivals)

    def p_value(self) -> float:
        """Each withheld gene is compared with the rivals of its own stratum only."""
        bounds = self.node.strata
        stratum = np.searchsorted(bounds, self._genes, side="right")
        rivals = np.diff(bounds - np.searchsorted(np.sort(self.excluded), bounds))[stratum - 1]
        fractions = (self._places(bounds[stratum - 1], bounds[stratum]) + 0.5) / (rivals + 1)
        return p_value(fractions, self.query.families[self.listed])

    @property
    def _genes(self) -> Ints:
        return self.node.places[self.query.rows[self.listed]]

    def _places(self, starts: Ints, stops: Ints) -> Floats:
        sides, fits, genes = self.scores.shape
        trials = self.query.withheld_in[self.listed].astype(np.int64)
        if sides > 1:
            trials += fits * (self.query.signs[self.listed] < 0)
        scores = self.scores.reshape(sides * fits, genes)
        return held_out_places(scores, trials, self._genes, self.excluded, starts, stops)

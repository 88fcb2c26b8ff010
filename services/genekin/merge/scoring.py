"""Translates fits to each species, and has its worker score them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, Self

import numpy as np

from genekin.base.arrays import Floats, Ints, places_of
from genekin.base.caller import check_caller
from genekin.base.errors import UnavailableError
from genekin.base.memo import cached_property, kept_with_first
from genekin.base.methods import ALL, EXPRESSION, LEAST_GENES
from genekin.base.scores import FitScores
from genekin.corpus.corpus import Corpus, Species
from genekin.internal.merge_pb2 import Plan
from genekin.internal.search_pb2 import ScoreRequest, Scores
from genekin.merge.blocks import Block, Searched, searched_in
from genekin.merge.folds import family_weights
from genekin.merge.methods import METHODS, Fits
from genekin.merge.sheet import Columns, Sheet
from genekin.rpc.fan_out import FanOut

if TYPE_CHECKING:
    from genekin.internal.search_pb2_grpc import SearchStub


@dataclass(frozen=True)
class Scorer:
    """Runs one plan. Species that could not be reached, where the plan allows it, are `missing`."""

    corpus: Corpus
    source: Species
    plan: Plan
    workers: Mapping[str, SearchStub]
    fan_out: FanOut
    missing: set[str] = field(default_factory=set)

    def in_species(self, species: Species) -> Self:
        """The same plan for a query of that species' own genes, on its own data alone."""
        return replace(self, source=species, workers={species.name: self.workers[species.name]})

    def on_all_evidence(self) -> Self:
        plan = Plan(method="network", evidence=ALL, allow_partial=self.plan.allow_partial)
        return replace(self, plan=plan)

    def block(self, species: Species) -> Block:
        """What the plan searches in a species."""
        return self._searched[species.name].whole

    @cached_property
    def _searched(self) -> dict[str, Searched]:
        plan = self.plan
        chosen = tuple((entry.species, tuple(entry.names)) for entry in plan.studies)
        shuffle = plan.perturbation.shuffle_orthologs
        everywhere = searched_in(
            self.corpus, self.source, plan.evidence == EXPRESSION, chosen, shuffle
        )
        return {name: found for name, found in everywhere.items() if name in self.workers}

    def score(self, rows: Ints, signs: Ints) -> Fits:
        """`signs` are fits by `rows`. A species scores them all if it knows enough of any one."""
        weights = family_weights(signs, self.source.families[rows])
        by_species: dict[Block, FitScores] = {}
        by_assay: dict[str, dict[Block, FitScores]] = {}
        for answer in filter(None, self.fan_out(self._call, self._requests(rows, weights))):
            searched, parts = self._searched[answer.species], {}
            packed = zip(searched.assays.items(), answer.codes[:], answer.steps[:], strict=True)
            for (assay, block), codes, steps in packed:
                # All are 0 where the assay does not measure enough of the genes together.
                if any(steps):
                    scores = FitScores.from_bytes(codes, steps)
                    parts[block] = by_assay.setdefault(assay, {})[block] = scores
            if parts:
                by_species[searched.whole] = _pooled(searched.whole, parts)
        if self.missing and not by_species:
            raise UnavailableError(
                f"No search worker answered ({', '.join(sorted(self.missing))}). Try again later."
            )
        method = METHODS[self.plan.method]
        return method(
            self.corpus, self.source, self.plan.evidence, rows, weights, by_species, by_assay
        )

    def _requests(self, rows: Ints, weights: Floats) -> list[ScoreRequest]:
        plan, packed = self.plan, weights.tobytes()
        there = [searched.translations[rows] for searched in self._searched.values()]
        known = (np.reshape(there, (-1, 1, len(rows))) >= 0) & (weights != 0)
        enough = known.sum(axis=2).max(axis=1) >= LEAST_GENES[plan.method]
        return [
            ScoreRequest(
                corpus_version=self.corpus.version,
                species=name,
                method=plan.method,
                rows=own.tobytes(),
                weights=packed,
                assays=list(searched.assays),
                studies=searched.studies,
                drop_samples=plan.perturbation.drop_samples,
            )
            for (name, searched), own in compress(
                zip(self._searched.items(), there, strict=True), enough
            )
            if name not in self.missing
        ]

    def _call(self, request: ScoreRequest) -> Scores | None:
        try:
            return self.workers[request.species].Score(request)
        except UnavailableError:
            check_caller()
            if not self.plan.allow_partial:
                raise
            self.missing.add(request.species)
            return None


def _pooled(whole: Block, parts: Mapping[Block, FitScores]) -> FitScores:
    """The sum of one species' assays."""
    if whole in parts:
        return parts[whole]
    sheet = Sheet(parts, len(next(iter(parts.values())).steps))
    pooled = FitScores.of(sheet.summed(_within(whole, tuple(parts))))
    # Like an array that was received, so that each kernel is compiled once.
    pooled.codes.flags.writeable = False
    return pooled


@kept_with_first(16)
def _within(whole: Block, parts: tuple[Block, ...]) -> Columns:
    targets = [places_of(part.rows, whole.species.measured)[whole.rows] for part in parts]
    return Columns.of(parts, targets, len(whole.rows))

"""The annotation service. SciPy is imported only when needed, so that `enrich` starts fast."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from genekin.annotation.go.annotations import Annotations
from genekin.annotation.go.messages import find_sets, find_terms, list_sets, list_terms
from genekin.annotation.literature.index import Documents, Literature
from genekin.annotation.literature.messages import describe
from genekin.base.errors import MissingDataError
from genekin.corpus.corpus import Corpus, Species
from genekin.internal import annotation_pb2 as pb
from genekin.v1.annotation_pb2 import (
    CohesionResponse,
    EnrichResponse,
    EvaluatePredictionResponse,
    GeneSetsResponse,
    PredictResponse,
)

if TYPE_CHECKING:
    from genekin.annotation.prediction.predictor import Predictor


class AnnotationService:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        # Each takes a species.
        self._go = cache(partial(Annotations.read, corpus))
        self._predictor = cache(partial(_open_predictor, corpus, self._go))
        self._literature = cache(_open_literature)

    def warm(self) -> None:
        for species in self.corpus.species.values():
            if "enrich" in species.info.analyses:
                rows = np.flatnonzero(self._go(species).annotated)[:1]
                genes = self.corpus.gene_rows(species, rows.tolist())
                self.TestTerms(pb.TermsRequest(genes=genes))
            if "cohesion" in species.info.analyses:
                rows = np.flatnonzero(self._literature(species).documents.places >= 0)[:2]
                genes = self.corpus.gene_rows(species, rows.tolist())
                self.TestCohesion(pb.LiteratureRequest(genes=genes))
        # The smallest compiles the kernels. All of them would read a gigabyte that few calls need.
        predicted = [one for one in self.corpus.species.values() if "predict" in one.info.analyses]
        if predicted:
            self._predictor(min(predicted, key=lambda one: one.measured or np.inf)).warm()

    def TestTerms(self, request: pb.TermsRequest) -> EnrichResponse:
        species = self.corpus.checked_species(request.genes.corpus_version, request.genes.species)
        if request.sets:
            return find_sets(species, request)
        return find_terms(species, self._go(species), request)

    def ListTermGenes(self, request: pb.TermGenesRequest) -> pb.TermGenes:
        species = self.corpus.checked_species(request.corpus_version, request.species)
        return pb.TermGenes(terms=list_terms(self._go(species), request.ids))

    def ListGeneSets(self, request: pb.TermSetsRequest) -> GeneSetsResponse:
        species = self.corpus.checked_species(request.corpus_version, request.options.species)
        return list_sets(species, self._go(species), request.options)

    def PredictTerms(self, request: pb.PredictTermsRequest) -> PredictResponse:
        from genekin.annotation.prediction.messages import predict

        species = self.corpus.checked_species(request.genes.corpus_version, request.genes.species)
        genes = np.array(request.genes.rows, np.int64)
        return predict(self._predictor(species), genes, request.options)

    def EvaluatePredictor(self, request: pb.EvaluatePredictorRequest) -> EvaluatePredictionResponse:
        from genekin.annotation.prediction.messages import evaluate_method

        options = request.options
        pupil = self._predictor(
            self.corpus.checked_species(request.corpus_version, options.species)
        )
        teacher = options.weights_from and self.corpus.find_species(options.weights_from)
        return evaluate_method(pupil, options, self._predictor(teacher) if teacher else None)

    def TestCohesion(self, request: pb.LiteratureRequest) -> CohesionResponse:
        species = self.corpus.checked_species(request.genes.corpus_version, request.genes.species)
        return describe(self.corpus, species, self._literature(species), request)


def _open_predictor(
    corpus: Corpus, go: Callable[[Species], Annotations], species: Species
) -> Predictor:
    from genekin.annotation.prediction.predictor import Predictor

    return Predictor(corpus, species, go(species))


def _open_literature(species: Species) -> Literature:
    if Documents.are_in(species):
        return Literature.read(species)
    from genekin.annotation.literature.cocitation import from_citations

    if literature := from_citations(species.citations):
        return literature
    raise MissingDataError(
        f"This corpus has no literature for {species.name}. Add `gene2pubmed`, best with "
        "`abstracts`, or `descriptions` to its manifest and build it again."
    )

"""GO terms for genes, and how well a method predicts them."""

from genekin.base.errors import InputError
from genekin.coordinator.analysis import sign
from genekin.coordinator.backends import Backends
from genekin.internal.annotation_pb2 import EvaluatePredictorRequest, PredictTermsRequest
from genekin.v1.annotation_pb2 import (
    EvaluatePredictionRequest,
    EvaluatePredictionResponse,
    PredictRequest,
    PredictResponse,
)


def predict(backends: Backends, request: PredictRequest) -> PredictResponse:
    genes, query = backends.gene_rows(backends.species(request.species), ()), None
    if not request.unannotated:
        resolved = backends.resolve(request.species, request.genes)
        genes, query = resolved.genes, resolved.query
    elif request.genes:
        raise InputError("Give genes or ask for the unannotated ones, not both.")
    response = backends.annotation.PredictTerms(PredictTermsRequest(genes=genes, options=request))
    return sign(backends, response, genes.species, query)


def evaluate(backends: Backends, request: EvaluatePredictionRequest) -> EvaluatePredictionResponse:
    response = backends.annotation.EvaluatePredictor(
        EvaluatePredictorRequest(corpus_version=backends.corpus.version, options=request)
    )
    return sign(backends, response, request.species)

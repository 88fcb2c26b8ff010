"""Pipelines that only look genes up."""

from genekin.base import limits
from genekin.coordinator.analysis import sign
from genekin.coordinator.backends import Backends
from genekin.internal.orthology_pb2 import ProteinsRequest
from genekin.v1.identify_pb2 import IdentifyRequest, IdentifyResponse
from genekin.v1.orthology_pb2 import (
    OrthologsRequest,
    OrthologsResponse,
    ResolveRequest,
    ResolveResponse,
)
from genekin.v1.similarity_pb2 import EmbeddingResponse, SimilarityResponse, VectorsRequest


def resolve(backends: Backends, request: ResolveRequest) -> ResolveResponse:
    """What a search would make of these names, even if none of them is known."""
    limits.check_limit(len(request.genes), limits.QUERY_GENES, "genes in a query")
    known = backends.orthology.RecogniseNames(backends.gene_names("", request.genes))
    names = backends.names(request.species or known.likeliest, request.genes, allow_none=True)
    return ResolveResponse(
        corpus=backends.stamp,
        species=names.species,
        query=backends.orthology.ResolveNames(names).query,
        known=known.known,
    )


def identify(backends: Backends, request: IdentifyRequest) -> IdentifyResponse:
    limits.check_limit(len(request.proteins), limits.QUERY_GENES, "proteins in a query")
    response = backends.orthology.IdentifyProteins(
        ProteinsRequest(
            corpus_version=backends.corpus.version,
            species=backends.species(request.species),
            proteins=request.proteins,
        )
    )
    return sign(backends, response, request.species)


def orthologs(backends: Backends, request: OrthologsRequest) -> OrthologsResponse:
    resolved = backends.resolve(request.species, request.genes)
    response = backends.orthology.ListOrthologs(resolved.genes)
    return sign(backends, response, request.species, resolved.query)


def similarity(backends: Backends, request: VectorsRequest) -> SimilarityResponse:
    resolved = backends.resolve(request.species, request.genes, need_evidence=True)
    return sign(backends, backends.merge.Compare(resolved.genes), request.species, resolved.query)


def embedding(backends: Backends, request: VectorsRequest) -> EmbeddingResponse:
    resolved = backends.resolve(request.species, request.genes, need_evidence=True)
    return sign(backends, backends.merge.Embed(resolved.genes), request.species, resolved.query)

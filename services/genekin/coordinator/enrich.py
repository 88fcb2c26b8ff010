"""Enrichment of a gene list, or of a search's hits, in GO terms or in a user's own sets."""

import numpy as np

from genekin.base import limits
from genekin.base.errors import InputError
from genekin.coordinator.analysis import background_of, check_sets, sign
from genekin.coordinator.backends import Backends
from genekin.coordinator.hits import Hits
from genekin.internal.annotation_pb2 import TermSetsRequest, TermsRequest
from genekin.internal.common_pb2 import GeneRows
from genekin.rpc.arrays import pack, unpack
from genekin.v1.annotation_pb2 import (
    EnrichRequest,
    EnrichResponse,
    GeneSetsRequest,
    GeneSetsResponse,
)
from genekin.v1.common_pb2 import Query

_NOT_INDEPENDENT = (
    "These hits were ranked with interaction networks and papers, from which GO and pathways are "
    "curated too. The enrichment is not independent of the ranking, and does not confirm it."
)


def enrich(backends: Backends, request: EnrichRequest) -> EnrichResponse:
    if request.sets and request.namespace:
        raise InputError("A namespace is a part of GO. Give a namespace or your own sets.")
    check_sets(request.sets, limits.BATCH_SETS)
    if request.HasField("hits_of"):
        hits = Hits.of(backends, request, limits.QUERY_GENES, request.genes, request.background)
        return of_hits(hits, request)
    resolved = backends.resolve(request.species, request.genes)
    return _of_list(backends, resolved.genes, resolved.query, request)


def of_hits(hits: Hits, options: EnrichRequest) -> EnrichResponse:
    """Against the annotated genes that the search could have listed, the query left out."""
    if hits.eligible is None:
        hits = Hits.search(hits.backends, hits.request)
    assert hits.eligible is not None
    test = _test(hits.leading(limits.QUERY_GENES), options)
    others = np.setdiff1d(unpack(hits.eligible), hits.query_among_hits, assume_unique=True)
    pack(others.astype(np.int32), test.background)
    response = hits.backends.annotation.TestTerms(test)
    return hits.sign(response, test.genes, _NOT_INDEPENDENT)


def of_query(hits: Hits) -> EnrichResponse:
    options = EnrichRequest(background=hits.request.background)
    return _of_list(hits.backends, hits.query, hits.found.query, options)


def gene_sets(backends: Backends, request: GeneSetsRequest) -> GeneSetsResponse:
    limits.check_limit(len(request.ids), limits.CALL_SETS, "terms")
    response = backends.annotation.ListGeneSets(
        TermSetsRequest(corpus_version=backends.corpus.version, options=request)
    )
    return sign(backends, response, request.species)


def _of_list(
    backends: Backends, genes: GeneRows, query: Query, options: EnrichRequest
) -> EnrichResponse:
    test = _test(genes, options)
    background, notes = background_of(backends, genes, options.background)
    if background:
        test.background.CopyFrom(background)
        test.keep_unannotated = True
    response = backends.annotation.TestTerms(test)
    response.notes.extend(notes)
    return sign(backends, response, genes.species, query)


def _test(genes: GeneRows, options: EnrichRequest) -> TermsRequest:
    return TermsRequest(
        genes=genes,
        sets=options.sets,
        namespace=options.namespace,
        top=options.top if options.HasField("top") else None,
        all_hits=options.all_hits,
    )

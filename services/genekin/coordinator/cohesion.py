"""How closely the literature ties gene lists together, and a search's hits to its query."""

from collections.abc import Sequence

from genekin.base import limits
from genekin.coordinator.analysis import check_sets, left_out, sign
from genekin.coordinator.backends import Backends
from genekin.coordinator.hits import Hits, leading_count
from genekin.internal.annotation_pb2 import LiteratureRequest
from genekin.internal.common_pb2 import GeneRows
from genekin.v1.annotation_pb2 import CohesionRequest, CohesionResponse

LISTS = 20
ALL_PAIRS_GENES = 500
_NOT_INDEPENDENT = (
    "These hits were ranked with interaction networks and shared papers, so they share literature "
    "by construction. This analysis is not independent of the ranking, and does not confirm it."
)


def cohesion(backends: Backends, request: CohesionRequest) -> CohesionResponse:
    check_sets(request.sets, LISTS)
    if request.HasField("hits_of"):
        hits = Hits.of(backends, request, leading_count(request), request.genes, request.near)
        return of_hits(hits, request)
    genes, query = backends.gene_rows(backends.species(request.species), ()), None
    if request.genes or request.near or not request.sets:
        resolved = backends.resolve(request.species, request.genes)
        genes, query = resolved.genes, resolved.query
    response = _test(backends, genes, request)
    return sign(backends, response, genes.species, query)


def of_hits(hits: Hits, options: CohesionRequest) -> CohesionResponse:
    """Also says whether the literature already ties each hit to the query."""
    genes = hits.leading(leading_count(options))
    response = _test(hits.backends, genes, options, hits.query_among_hits)
    return hits.sign(response, genes, _NOT_INDEPENDENT)


def _test(
    backends: Backends, genes: GeneRows, options: CohesionRequest, near: Sequence[int] = ()
) -> CohesionResponse:
    if options.all_pairs:
        limits.check_limit(len(genes.rows), ALL_PAIRS_GENES, "genes in a table of all pairs")
    test, notes = LiteratureRequest(genes=genes, near=near, all_pairs=options.all_pairs), []

    def rows(name: str, names: Sequence[str]) -> Sequence[int]:
        limits.check_limit(len(names), limits.QUERY_GENES, f"genes in {name[:80]}")
        listed = backends.resolve_list(genes.species, names)
        notes.extend(left_out(name, listed.query))
        return listed.genes.rows

    if options.near:
        test.near.extend(rows("the genes to compare with", options.near))
    for entry in options.sets:
        test.sets.add(name=entry.name, rows=rows(entry.name, entry.genes))
    response = backends.annotation.TestCohesion(test)
    response.notes.extend(notes)
    return response

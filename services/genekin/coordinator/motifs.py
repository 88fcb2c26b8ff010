"""The binding sites that a gene list's promoters share."""

from genekin.coordinator.analysis import background_of, sign
from genekin.coordinator.backends import Backends
from genekin.coordinator.hits import Hits, leading_count
from genekin.internal.tfbs_pb2 import MotifQuery
from genekin.v1.tfbs_pb2 import MotifsRequest, MotifsResponse


def motifs(backends: Backends, request: MotifsRequest) -> MotifsResponse:
    if request.HasField("hits_of"):
        hits = Hits.of(backends, request, leading_count(request), request.genes, request.background)
        return of_hits(hits, request)
    resolved = backends.resolve(request.species, request.genes)
    background, notes = background_of(backends, resolved.genes, request.background)
    response = backends.tfbs.EnrichMotifs(
        MotifQuery(genes=resolved.genes, request=request, background=background)
    )
    response.notes.extend(notes)
    return sign(backends, response, resolved.genes.species, resolved.query)


def of_hits(hits: Hits, options: MotifsRequest) -> MotifsResponse:
    genes = hits.leading(leading_count(options))
    response = hits.backends.tfbs.EnrichMotifs(
        MotifQuery(genes=genes, request=options, all_significant=True)
    )
    return hits.sign(response, genes)

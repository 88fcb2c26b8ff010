"""A search and the analyses of its hits. Jobs run the same parts, one task for each."""

from collections.abc import Callable

from genekin.base.errors import InputError
from genekin.coordinator import cohesion, enrich, motifs, search
from genekin.coordinator.backends import Backends
from genekin.rpc.problems import to_problem
from genekin.v1.annotation_pb2 import EnrichRequest
from genekin.v1.ranking_pb2 import SearchRequest, SearchResponse
from genekin.v1.report_pb2 import ReportResponse
from genekin.v1.tfbs_pb2 import MotifsRequest

Analysis = Callable[[Backends, SearchRequest, SearchResponse], ReportResponse]

# Further down, a list is mostly noise, and would dilute a motif.
MOTIF_HITS = 200
MOTIFS = 12


def _enrich(backends: Backends, request: SearchRequest, _: SearchResponse) -> ReportResponse:
    return ReportResponse(enrich=enrich.enrich(backends, EnrichRequest(hits_of=request)))


def _cohesion(backends: Backends, request: SearchRequest, found: SearchResponse) -> ReportResponse:
    return ReportResponse(cohesion=cohesion.cohesion_of_hits(backends, request, found))


def _motifs(backends: Backends, request: SearchRequest, found: SearchResponse) -> ReportResponse:
    genes = [hit.gene_id for hit in found.hits if not hit.in_query][:MOTIF_HITS]
    species = found.node if request.own_genes else found.species
    test = MotifsRequest(species=species, genes=genes, top=MOTIFS, sites=True)
    return ReportResponse(motifs=motifs.motifs(backends, test))


# Each gives a report that holds only its own part; merging them makes the whole.
ANALYSES: dict[str, Analysis] = {"enrich": _enrich, "cohesion": _cohesion, "motifs": _motifs}


def analyse(
    backends: Backends, name: str, request: SearchRequest, found: SearchResponse
) -> ReportResponse:
    if not found.hits:
        raise InputError("The search has no hits to analyse. Loosen its filters.")
    return ANALYSES[name](backends, request, found)


def report(backends: Backends, request: SearchRequest) -> ReportResponse:
    found = search.search(backends, request)

    def attempt(name: str) -> ReportResponse:
        try:
            return analyse(backends, name, request, found)
        except Exception as error:  # noqa: BLE001 - to_problem logs the unforeseen
            return ReportResponse(problems={name: to_problem(error)})

    whole = ReportResponse(search=found)
    for part in backends.fan_out(attempt, ANALYSES):
        whole.MergeFrom(part)
    return whole

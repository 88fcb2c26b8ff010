"""The search pipeline: check the request, resolve its names, have it ranked, and give a verdict."""

from collections.abc import Sequence

from genekin.base.errors import InputError
from genekin.base.wording import examples
from genekin.coordinator import verdict
from genekin.coordinator.analysis import unusable
from genekin.coordinator.backends import Backends
from genekin.coordinator.groups import name_groups
from genekin.coordinator.notes import search_notes
from genekin.coordinator.plan import plan_search
from genekin.coordinator.query import resolve_query
from genekin.internal.common_pb2 import GeneRows
from genekin.internal.merge_pb2 import Ranked
from genekin.v1.ranking_pb2 import SearchRequest, SearchResponse


def search(backends: Backends, request: SearchRequest) -> SearchResponse:
    return rank(backends, request).response


def rank(backends: Backends, request: SearchRequest, *, eligible: bool = False) -> Ranked:
    """Also gives the hits' rows and, with `eligible`, those of all that could have been hits."""
    asked = plan_search(backends, request)
    plan, listing = asked.plan, asked.listing
    query = resolve_query(backends, request.species, request.genes, request.down, request.added)
    asked.rows[:], asked.signs[:], asked.eligible = query.rows, query.signs, eligible
    asked.added.extend(gene.added for gene in query.names.used)
    notes: list[str] = []
    if request.candidates:
        listed = listing.node if listing.own_genes else plan.species
        listing.candidates.CopyFrom(
            _rows(backends, listed, request.candidates, "candidates", notes)
        )
    if request.ranking:
        asked.ranking[:] = _rows(backends, plan.species, request.ranking, "ranking", notes).rows

    ranked = backends.merge.Rank(asked)
    response = ranked.response
    response.MergeFrom(
        SearchResponse(
            corpus=backends.stamp,
            method=plan.method,
            evidence=plan.evidence,
            species=plan.species,
            node=listing.node,
            query=query.names,
        )
    )
    for gene, place in zip(response.query.used, ranked.held_out_ranks, strict=False):
        if place:
            gene.held_out_rank = place
    if response.groups:
        name_groups(backends, ranked, request.background)
    verdict.assess(request, response)
    response.notes[:] = [*notes, *response.notes, *search_notes(backends.corpus, request, response)]
    return ranked


def _rows(
    backends: Backends, species: str, names: Sequence[str], what: str, notes: list[str]
) -> GeneRows:
    resolved = backends.resolve_list(species, names)
    unused = unusable(resolved.query)
    if not resolved.genes.rows:
        raise InputError(
            f"No gene of the {what} is known in {species} ({examples(unused)}). "
            "Use that species' symbols or ids."
        )
    if unused:
        notes.append(f"Left out of the {what}, unknown or ambiguous: {examples(unused)}.")
    return resolved.genes

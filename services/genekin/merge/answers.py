"""Answers one query: its figures, its hits, and what prior knowledge adds."""

import numpy as np

from genekin.base.arrays import Ints
from genekin.base.errors import Advice
from genekin.base.limits import HIT_BYTES, check_answer
from genekin.base.methods import ALL, SIGNIFICANT
from genekin.base.wording import counted, examples
from genekin.corpus.tree import COMBINED
from genekin.internal.merge_pb2 import Listing, Ranked, RankRequest
from genekin.merge import figures, split
from genekin.merge.folds import QueryGenes
from genekin.merge.groups import find_groups, search_groups
from genekin.merge.knowledge.sources import informants
from genekin.merge.listing.filters import passing
from genekin.merge.listing.hits import Hits, hits_of
from genekin.merge.listing.messages import described
from genekin.merge.listing.tissues import expressed_in
from genekin.merge.query import Search
from genekin.merge.refine import refined_fits
from genekin.merge.scoring import Scorer
from genekin.rpc.arrays import pack
from genekin.v1.ranking_pb2 import SearchResponse

_KNOWN_HITS = 25
# A locus is worth telling of when it holds this share of the query, and a few genes.
_TELLING_SHARE, _TELLING_GENES = 0.25, 3


def rank(scorer: Scorer, request: RankRequest) -> Ranked:
    ranked, source, listing = Ranked(), scorer.source, request.listing
    response, rows = ranked.response, np.array(request.rows[:], np.int32)
    query = QueryGenes.of(source, rows, np.array(request.signs[:]), ~np.array(request.added[:]))
    groups = find_groups(scorer, query) if request.split else []
    most = min(listing.top or source.rankable, len(listing.candidates.rows) or source.rankable)
    check_answer(most * (1 + len(groups)), "hits", HIT_BYTES, Advice("top"))

    ranking = np.array(request.ranking[:], np.int32)
    fits = refined_fits(scorer, query) if request.refine else (query.rows, query.fits)
    other = ranking[ranking < source.rankable] if len(ranking) else None
    search = listed = Search(scorer, query, scorer.score(*fits), other)
    validation = search.validate(listing.node)
    figures.describe_tree(search, validation, response)
    if listing.anticorrelated:
        figures.withdraw(response, "a list that moves against the query cannot be tested")
    elif validation.testable:
        ranked.held_out_ranks.extend(validation.ranks[np.searchsorted(query.rows, rows)].tolist())
    if listing.own_genes and listing.node != source.name:
        listed = _in_species(search, listing.node)
        validation = listed.validate(listing.node)
    hits = hits_of(listed, validation, listing)
    described(listed, hits).append_to(response, "hits")
    pack(hits.rows, ranked.hit_rows)
    if request.eligible:
        pack(np.sort(hits.node.genes[hits.eligible]), ranked.eligible_rows)

    known = informants(scorer.corpus, source)
    if _wants_known_hits(request) and any(informant.knows_any(rows) for informant in known):
        _add_known_hits(search.with_knowledge(), listing, response)
    if len(query.sides) == 1 and not listing.anticorrelated:
        response.looks_mixed = split.looks_mixed(search.fits.graph.edges, query.rows)
    if request.refine:
        _describe_refinement(query, fits[0][fits[1][0] != 0], response)
    if request.split:
        search_groups(search, groups, listing, ranked)
    _describe_filters(listed, hits, listing, response)
    response.assessment.shared_region = _shared_region(query)
    response.missing_species.extend(sorted(scorer.missing))
    return ranked


def _wants_known_hits(request: RankRequest) -> bool:
    plan, listing = request.plan, request.listing
    whole = listing.node == COMBINED and not listing.anticorrelated and not plan.studies
    return whole and plan.evidence != ALL


def _add_known_hits(search: Search, listing: Listing, response: SearchResponse) -> None:
    leading = Listing()
    leading.CopyFrom(listing)
    leading.top = min(listing.top or _KNOWN_HITS, _KNOWN_HITS)
    validation = search.validate(COMBINED)
    figures.set_confidence(search, validation, response.known_confidence)
    described(search, hits_of(search, validation, leading)).append_to(response, "known_hits")
    kinds, alone = search.query.source.knowledge_reaching, search.validate_kinds()
    response.assessment.known_by.extend(
        kind for kind in kinds if alone[kind].p_value * len(kinds) < SIGNIFICANT
    )


def _in_species(search: Search, name: str) -> Search:
    """A species' own list is what the translated query finds there."""
    species, query = search.scorer.corpus.species[name], search.query
    block = search.scorer.block(species)
    found = np.flatnonzero(block.targets[query.rows] >= 0)
    rows, origin = block.rows[block.targets[query.rows[found]]], (query.source, query.rows[found])
    there = QueryGenes.of(species, rows, query.signs[found], query.tested[found], origin)
    return Search.of(search.scorer.in_species(species), there)


def _describe_refinement(query: QueryGenes, refined: Ints, response: SearchResponse) -> None:
    genes = query.source.genes
    dropped, added = np.setdiff1d(query.rows, refined), np.setdiff1d(refined, query.rows)
    response.refinement.dropped.extend(genes.ids[row] for row in dropped)
    response.refinement.added.extend(genes.ids[row] for row in added)
    gone, new = (examples((genes.symbols[row] for row in rows), 10) for rows in (dropped, added))
    response.notes.append(f"Refinement dropped {gone or 'no gene'} and added {new or 'none'}.")


def _describe_filters(search: Search, hits: Hits, listing: Listing, into: SearchResponse) -> None:
    source = search.query.source
    if listing.HasField("candidates"):
        ranked = hits.node.genes[search.fits.reached(hits.node, hits.genome_scores)]
        if unranked := np.setdiff1d(listing.candidates.rows[:], ranked).tolist():
            symbols = examples(source.genes.symbols[row] for row in unranked)
            into.notes.append(f"Candidates that {listing.node} does not rank: {symbols}.")
    if (listing.HasField("candidates") or listing.region) and not listing.include_query:
        passed, rows = (
            passing(search.fits.corpus, source, search.query.rows, listing),
            search.query.rows,
        )
        if passed is not None and (own := rows[passed[rows]].tolist()):
            symbols = examples((source.genes.symbols[row] for row in own), 10)
            into.notes.append(
                f"These pass the filters but are in the query, and so not listed: {symbols}."
            )
    if listing.expressed_in:
        found = expressed_in(search.fits.corpus, source, listing.expressed_in)
        whose = "Hits" if found.species == source.name else f"The {found.species} orthologs of hits"
        into.notes.append(
            f"{whose} are expressed in {listing.expressed_in[:80]}, going by "
            f"{counted(found.samples, 'sample')} of {examples(found.studies)}."
        )


def _shared_region(query: QueryGenes) -> str:
    least = max(_TELLING_SHARE * query.tested.sum(), min(_TELLING_GENES, query.tested.sum()))
    positions = query.source.positions
    telling = (query.rows[locus[0]] for locus in query.loci if len(locus) >= least)
    names = dict.fromkeys(positions.names[positions.chromosomes[row]] for row in telling)
    return f"chromosome{'s' * (len(names) > 1)} {' and '.join(names)}" if names else ""

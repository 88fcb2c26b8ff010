"""Hits as users get them: what each gene is, and what speaks for it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from google.protobuf.message import Message

from genekin.base.arrays import Floats, Ints, places_of
from genekin.base.memo import kept_with_first
from genekin.base.methods import KNOWLEDGE
from genekin.base.ranks import places_among
from genekin.base.texts import Texts
from genekin.corpus.corpus import Corpus, Species
from genekin.merge import votes
from genekin.merge.blocks import Block
from genekin.merge.folds import QueryGenes
from genekin.merge.knowledge.sources import informants
from genekin.merge.knowledge.ties import find_ties
from genekin.merge.listing.hits import Hits
from genekin.merge.listing.tissues import peak_titles
from genekin.merge.loci import near_pairs
from genekin.merge.methods import Fits
from genekin.merge.query import Search
from genekin.rpc.columns import Messages
from genekin.v1.ranking_pb2 import Evidence, Hit, KindRank, Support, Tie

_SUPPORTERS_LISTED = 8
# From this percentile, a kind of evidence supports a hit.
_SUPPORTING = 95
_SIDES = Texts.of(["up", "down"])


def bare(source: Species, hits: Hits) -> Messages:
    return _placed(hits).merge(_named(source, Hit), hits.rows)


def described(search: Search, hits: Hits) -> Messages:
    query, rows = search.query, hits.rows
    source, corpus = query.source, search.fits.corpus
    messages = _placed(hits).merge(_facts(corpus, source), rows)
    sides = np.ones(len(rows), np.int64) if hits.sides is None else hits.sides
    if hits.sides is not None:
        messages.texts("side", _SIDES, (1 - sides) // 2)
    if hits.precision is not None:
        messages.numbers("precision", hits.precision)
    _add_relatives(messages, query, rows)
    if search.fits.species:
        _add_species_ranks(messages, search.fits, rows, sides)
    _add_kind_ranks(messages, search, rows, sides)
    _add_support(messages, search, rows, sides)
    if source.knowledge_reaching:
        _add_ties(messages, corpus, query, rows)
    return messages


def _placed(hits: Hits) -> Messages:
    return (
        Messages(Hit, len(hits.places))
        .numbers("rank", np.arange(1, len(hits.places) + 1))
        .numbers("score", hits.genome_scores[hits.places])
        .numbers("genome_rank", hits.genome_ranks)
    )


@kept_with_first(256)
def _column(species: Species, name: str) -> Texts:
    return Texts.of(getattr(species.genes, name)[: species.rankable])


@lru_cache(maxsize=256)
def _texts(*strings: str) -> Texts:
    return Texts.of(strings)


def _names(species: Species, kind: type[Message], rows: Ints) -> Messages:
    return (
        Messages(kind, len(rows))
        .texts("gene_id", _column(species, "ids"), rows)
        .texts("symbol", _column(species, "symbols"), rows)
    )


@kept_with_first(4)
def _named(species: Species, kind: type[Message]) -> Texts:
    return _names(species, kind, np.arange(species.rankable)).encoded()


@kept_with_first(64)
def _facts(corpus: Corpus, source: Species) -> Texts:
    """The fields of each gene's hit that no query changes."""
    rows, (titles, peaks) = np.arange(source.rankable), peak_titles(corpus, source)
    return (
        _names(source, Hit, rows)
        .texts("description", _column(source, "descriptions"), rows)
        .texts("gene_type", _column(source, "types"), rows)
        .numbers("studies_measured", source.studies_measured[rows])
        .texts("most_expressed_in", Texts.of(titles), peaks[peaks >= 0], rows[peaks >= 0])
        .encoded()
    )


def _add_relatives(messages: Messages, query: QueryGenes, rows: Ints) -> None:
    """Which hits are query genes, their paralogs, or their neighbours in the genome."""
    source, (species, known_as) = query.source, query.origin
    ids, places = _column(species, "ids"), places_of(rows, source.rankable)
    own = places[query.rows]
    messages.numbers("in_query", own[own >= 0] >= 0, own[own >= 0])
    related = places[source.paralogs.columns_of(query.rows)]
    of = np.repeat(
        known_as, source.paralogs.indptr[query.rows + 1] - source.paralogs.indptr[query.rows]
    )
    messages.texts("paralog_of", ids, of[related >= 0], related[related >= 0])
    if source.positions.names:
        near, genes = near_pairs(source, rows, query.rows)
        messages.texts("near", ids, known_as[genes], near)


def _standing(above: Floats, among: Ints | int, sides: Ints) -> tuple[Ints, Floats]:
    """Ranks and percentiles, on the side that each gene follows."""
    # Its tie with itself makes a gene's place half more than the genes above it.
    above = np.where(sides > 0, above, among - above)
    return above.astype(np.int64) + 1, 100 - 100 * above / among


class _Targets(NamedTuple):
    """Several blocks, so that their hits are described together."""

    # Blocks by the source's rankable genes.
    places: Ints
    sizes: Ints
    # Each block's genes follow the last one's in `names`.
    starts: Ints
    names: Texts


@kept_with_first(8)
def _targets(source: Species, blocks: tuple[Block, ...]) -> _Targets:
    sizes = np.array([len(block.rows) for block in blocks])
    names = Texts.joined([_target_names(block) for block in blocks])
    return _Targets(np.array([b.targets for b in blocks]), sizes, sizes.cumsum() - sizes, names)


@kept_with_first(1)
def _target_names(block: Block) -> Texts:
    """The fields of each gene's evidence that no query changes."""
    named = _names(block.species, Evidence, block.rows)
    return named.texts("species", _texts(block.species.name), np.zeros_like(block.rows)).encoded()


def _add_species_ranks(messages: Messages, fits: Fits, rows: Ints, sides: Ints) -> None:
    """Where each hit's best target stands in each species."""
    known = _targets(fits.source, tuple(fits.species))
    places = known.places.take(rows, axis=1)
    blocks, hits = np.nonzero(places >= 0)
    above = []
    for scores, own in zip(fits.species.values(), places, strict=True):
        codes = scores.codes[0]
        above.append(places_among(codes, codes[own[own >= 0]]))
    ranks, percentiles = _standing(np.concatenate(above), known.sizes[blocks], sides[hits])
    evidence = (
        Messages(Evidence, len(hits))
        .merge(known.names, places[blocks, hits] + known.starts[blocks])
        .numbers("rank", ranks)
        .numbers("percentile", percentiles)
    )
    messages.messages("evidence", evidence, hits)


def _add_kind_ranks(messages: Messages, search: Search, rows: Ints, sides: Ints) -> None:
    parts = []
    kinds_alone = search.kinds
    for number, (name, (node, by_side)) in enumerate(kinds_alone.items()):
        scores = by_side[:, 0].max(axis=0) if name in KNOWLEDGE else by_side[0, 0]
        places = node.places[rows]
        ranked = np.flatnonzero((places >= 0) & (scores[places] != 0) if len(scores) else [])
        along = np.where(name in KNOWLEDGE, 1, sides[ranked] * search.query.sides[0])
        standing = _standing(places_among(scores, scores[places[ranked]]), len(scores), along)
        parts.append((ranked, np.full(len(ranked), number), *standing))
    if parts:
        hits, kinds, ranks, percentiles = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-percentiles, kind="stable") if len(parts) > 1 else slice(None)
        ranked_by = (
            Messages(KindRank, len(hits))
            .texts("kind", _texts(*kinds_alone), kinds[order])
            .numbers("rank", ranks[order])
            .numbers("percentile", percentiles[order])
            .numbers("supports", percentiles[order] >= _SUPPORTING)
        )
        messages.messages("kinds", ranked_by, hits[order])


def _add_support(messages: Messages, search: Search, rows: Ints, sides: Ints) -> None:
    """The query genes that have each hit as a neighbour, with their shares of its votes."""
    fits, (species, known_as) = search.fits, search.query.origin
    counts, leaders, shares = votes.leading_voters(
        fits.graph, fits.rows, fits.weights[0], rows, sides, _SUPPORTERS_LISTED
    )
    # A refined query has voters of its own.
    voters = (fits.rows if species is fits.source else known_as)[leaders[shares > 0]]
    support = (
        Messages(Support, len(voters))
        .merge(_named(species, Support), voters)
        .numbers("share", shares[shares > 0])
    )
    messages.numbers("supporters", counts).messages("supported_by", support, np.nonzero(shares)[0])


def _add_ties(messages: Messages, corpus: Corpus, query: QueryGenes, rows: Ints) -> None:
    known, (species, known_as) = np.zeros(len(rows), bool), query.origin
    # A hit is new only where some species could have known of it and of the query.
    knowable = np.zeros(len(rows), bool)
    for informant in informants(corpus, query.source):
        ties, there = find_ties(informant, rows, query.rows), informant.species
        known[ties.hits] = True
        if informant.knows_any(query.rows):
            knowable |= informant.counterparts[rows] >= 0
        cited, pmids = np.nonzero(ties.pmids)[0], ties.pmids[ties.pmids > 0]
        interacting, networks = np.nonzero(ties.networks)
        through = "" if there is query.source else there.name
        tied = (
            Messages(Tie, len(ties.hits))
            .texts("gene_id", _column(species, "ids"), known_as[ties.genes])
            .texts(
                "networks", _texts(*(n.name for n in there.info.networks)), networks, interacting
            )
            .numbers("papers", ties.papers)
            .texts("pmids", Texts.of(list(map(str, pmids.tolist()))), np.arange(len(pmids)), cited)
            .texts("through_species", _texts(through), np.zeros_like(ties.hits))
        )
        messages.messages("ties", tied, ties.hits)
    messages.numbers("known", known[knowable], np.flatnonzero(knowable))

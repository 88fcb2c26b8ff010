"""Messages in and out of the motif analysis."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from genekin.base.arrays import Ints, Mask
from genekin.base.caller import check_caller
from genekin.base.errors import Advice, InputError
from genekin.base.limits import check_limit, top_of
from genekin.base.methods import SIGNIFICANT
from genekin.base.statistics import benjamini_hochberg
from genekin.base.wording import examples
from genekin.corpus.corpus import Corpus
from genekin.corpus.genes import Genes
from genekin.internal.tfbs_pb2 import MotifQuery
from genekin.rpc.arrays import unpack
from genekin.tfbs import enrichment, matrices
from genekin.tfbs.folding import Leaders
from genekin.tfbs.index import MotifIndex
from genekin.tfbs.scan import NO_SITE
from genekin.v1.tfbs_pb2 import Motif, MotifsRequest, MotifsResponse

DEFAULT_TOP, FEWEST_OF_HITS = 20, 12
MOST_SITES = 100_000
_LETTERS = np.frombuffer(matrices.LETTERS.encode(), np.uint8)
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class TfbsService:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._index = cache(MotifIndex.read)

    def warm(self) -> None:
        for species in self._corpus.species.values():
            if "motifs" in species.info.analyses:
                row = int(self._index(species).places.argmax())
                genes = self._corpus.gene_rows(species, [row])
                self.EnrichMotifs(MotifQuery(genes=genes, request=MotifsRequest(top=1, sites=True)))

    def EnrichMotifs(self, query: MotifQuery) -> MotifsResponse:
        species = self._corpus.checked_species(query.genes.corpus_version, query.genes.species)
        index, genes, request = self._index(species), species.genes, query.request
        _check(request)
        response = MotifsResponse(
            motifs_tested=len(index.ids), conservation_weighted=index.conservation is not None
        )
        background = _background(index, query)
        rows = _promoters(response, index, genes, query.genes.rows, background)
        places = np.fromiter(rows, np.int64)
        surprise = enrichment.total_surprise(index.surprise, places, background)
        p_values = enrichment.combined_p_values(surprise, len(places))
        q_values = benjamini_hochberg(p_values)
        significant = int(np.count_nonzero(q_values <= SIGNIFICANT))
        top = max(FEWEST_OF_HITS, significant) if query.all_significant else DEFAULT_TOP

        sites, leaders = {}, Leaders(index, places)
        # By the statistic itself, since p-values can underflow.
        for motif in _listed(index, np.argsort(-surprise, kind="stable").tolist(), request, top):
            check_caller()
            message = response.motifs.add(p_value=p_values[motif], q_value=q_values[motif])
            cutoff = _describe(message, index, motif, places, background)
            if message.significant:
                message.folded_under = leaders.fold(motif, cutoff)
            if request.sites:
                sites[motif] = _find_sites(index, motif, places, cutoff, request)
                fix = "Ask for fewer motifs or genes, or for sites with a higher score."
                check_limit(sum(map(len, sites.values())), MOST_SITES, "sites or more", fix)
        for motif, found in sites.items():
            check_caller()
            _add_sites(response, index, motif, found, genes, rows)
        return response


def _check(request: MotifsRequest) -> None:
    if not 0 <= request.min_score <= 1:
        raise InputError(f"A site's score runs from 0 to 1; {request.min_score} is outside that.")
    if request.HasField("min_score") and not request.sites:
        raise InputError("A least score applies to sites only.", Advice("sites", "true"))


def _background(index: MotifIndex, query: MotifQuery) -> Mask:
    """By promoter: whether its gene could have been in the list."""
    if not query.HasField("background"):
        return np.ones(len(index.surprise), bool)
    return np.isin(np.arange(len(index.surprise)), index.places[unpack(query.background)])


def _promoters(
    response: MotifsResponse, index: MotifIndex, genes: Genes, rows: Sequence[int], background: Mask
) -> dict[int, int]:
    """The rows of the genes that can be tested, by their promoters' places."""
    tested, outside = {}, []
    for row in rows:
        if (place := int(index.places[row])) < 0:
            response.without_promoter.append(genes.ids[row])
        elif not background[place]:
            outside.append(genes.symbols[row])
        else:
            tested[place] = row
            length = index.length(place)
            response.promoters.add(gene_id=genes.ids[row], symbol=genes.symbols[row], length=length)
    if not tested:
        raise InputError(
            "None of these genes has a promoter in the corpus. Send other genes, or add theirs "
            "to the file that `promoters` names."
        )
    if outside:
        response.notes.append(
            f"Left out, since the background lacks them ({len(outside):,}): {examples(outside)}."
        )
    response.background_size = int(np.count_nonzero(background))
    return tested


def _listed(
    index: MotifIndex, ranked: Sequence[int], request: MotifsRequest, top: int
) -> Sequence[int]:
    if request.motif:
        wanted = set().union(*(_named(index, name) for name in set(request.motif)))
        ranked, top = [motif for motif in ranked if motif in wanted], len(wanted)
    return ranked[: top_of(request, top)]


def _named(index: MotifIndex, name: str) -> set[int]:
    """The motif with this id, or all those with this name, or this id in any version."""
    key = name.strip().casefold()
    if name in index.ids:
        return {index.ids.index(name)}
    found = {
        motif
        for motif, (accession, label) in enumerate(zip(index.ids, index.names, strict=True))
        if key in map(str.casefold, (accession, accession.rpartition(".")[0] or accession, label))
    }
    if not found:
        raise InputError(
            f"Unknown motif {name[:80]!r}. Give an id such as {index.ids[0]} or a name such as "
            f"{index.names[0]}, as in the list of all motifs."
        )
    return found


def _describe(message: Motif, index: MotifIndex, motif: int, places: Ints, background: Mask) -> int:
    """Fill in the matrix and the paper's columns, and return the sweep's cutoff."""
    message.id, message.name = index.ids[motif], index.names[motif]
    message.significant = message.q_value <= SIGNIFICANT
    shares = matrices.probabilities(index.counts[motif])
    message.consensus = matrices.consensus(shares)
    matrix = message.matrix
    matrix.a[:], matrix.c[:], matrix.g[:], matrix.t[:] = shares.T.tolist()
    matrix.bits[:] = matrices.information(shares).tolist()

    best = index.best[motif][background]
    scored = best[best != NO_SITE]
    floor = scored.mean() if len(scored) else index.limits[motif][1]
    sweep = enrichment.sweep(best, index.best[motif][places], floor)
    expected = len(places) * sweep.in_genome / len(best)
    message.cutoff = index.scaled(motif, sweep.cutoff)
    message.list_count, message.genome_count = sweep.in_list, sweep.in_genome
    message.expected_count = expected
    message.coverage = sweep.in_list / len(places)
    message.enrichment = sweep.in_list / expected if expected else 0
    message.sweep_p_value = sweep.p_value
    message.passes_paper_rule = (
        sweep.p_value <= enrichment.PAPER_P_VALUE and message.coverage >= enrichment.PAPER_COVERAGE
    )
    return sweep.cutoff


def _find_sites(
    index: MotifIndex, motif: int, places: Ints, cutoff: int, request: MotifsRequest
) -> Ints:
    if request.HasField("min_score"):
        worst, best = index.limits[motif]
        # Rounded, so that a site's score as it was printed selects that site.
        cutoff = math.floor(worst + request.min_score * (best - worst) + 0.5)
    return index.sites(motif, places, cutoff)


def _add_sites(
    response: MotifsResponse,
    index: MotifIndex,
    motif: int,
    sites: Ints,
    genes: Genes,
    rows: dict[int, int],
) -> None:
    ids, symbols = genes.ids, genes.symbols
    for place, start, end, strand, score in sites.tolist():
        offset = int(index.starts[place])
        span = slice(offset + start, offset + end)
        letters = _LETTERS.take(index.bases[span]).tobytes().decode()
        site = response.sites.add(
            motif_id=index.ids[motif],
            motif_name=index.names[motif],
            gene_id=ids[rows[place]],
            symbol=symbols[rows[place]],
            start=start,
            end=end,
            strand="+" if strand > 0 else "-",
            score=index.scaled(motif, score),
            bits=score / matrices.UNIT,
            sequence=letters if strand > 0 else letters[::-1].translate(_COMPLEMENT),
        )
        if index.conservation is not None:
            known = [value for value in index.conservation[span].tolist() if not math.isnan(value)]
            if known:
                site.conservation = sum(known) / len(known)
        if region := index.regions[place]:
            if region.strand == "-":
                start, end, strand = index.length(place) - end, index.length(place) - start, -strand
            locus = site.locus
            locus.chrom, locus.strand = region.chrom, "+" if strand > 0 else "-"
            locus.start, locus.end = region.start + start, region.start + end

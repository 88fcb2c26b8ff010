"""The studies and samples behind a search, in each species."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from genekin.base import limits
from genekin.base.errors import InputError, choose
from genekin.base.methods import EXPRESSION
from genekin.base.wording import counted, examples
from genekin.coordinator.analysis import best_orthologs, sign, unusable
from genekin.coordinator.backends import Backends
from genekin.coordinator.hits import Hits
from genekin.coordinator.plan import chosen_studies
from genekin.coordinator.query import resolve_query
from genekin.corpus.tree import COMBINED
from genekin.internal.orthology_pb2 import ResolvedNames
from genekin.internal.search_pb2 import ExplainQuery
from genekin.v1.explain_pb2 import ExplainRequest, ExplainResponse, Explanation
from genekin.v1.ranking_pb2 import SearchRequest, SearchResponse

STUDIES, SAMPLES, HITS = 20, 40, 20
# A larger heatmap cannot be read.
MOST_SAMPLES, MOST_ROWS = 200, 100
UNITS = "log ratio to the gene's median in the study, or to the study's own reference"


class _Gene(NamedTuple):
    gene_id: str
    symbol: str
    role: str
    # By species with studies: the row of the gene that stands for it there, or -1.
    rows: Mapping[str, int]


def explain(backends: Backends, request: ExplainRequest) -> ExplainResponse:
    if request.HasField("samples") and request.samples < 1:
        raise InputError("A heatmap needs one sample or more.")
    limits.check_limit(request.samples, MOST_SAMPLES, "samples in a heatmap", "Ask for fewer.")
    limits.check_limit(len(request.hits), MOST_ROWS, "hits in a heatmap")
    if request.HasField("hits_of"):
        hits = Hits.of(backends, request, HITS, request.genes, request.down, request.hits)
    elif request.hits:
        query = resolve_query(backends, request.species, request.genes, request.down).names
        species = backends.species(request.species)
        unranked = SearchResponse(species=species, node=COMBINED, query=query)
        hits = Hits(backends, SearchRequest(), unranked)
    else:
        asked = SearchRequest(
            species=request.species, genes=request.genes, down=request.down, top=HITS
        )
        hits = Hits.search(backends, asked)
    return of_hits(hits, request)


def of_hits(hits: Hits, options: ExplainRequest) -> ExplainResponse:
    backends, found = hits.backends, hits.found
    response = sign(backends, ExplainResponse(units=UNITS), found.species, found.query)
    query, studies = _query(backends, found), _studies(hits, options.in_species)
    shown = _shown_hits(hits, options.hits, response)

    def ask(species: str) -> Explanation:
        measured = [gene for gene in query if gene.rows[species] >= 0]
        if not measured:
            what = "is measured" if species == found.species else "has its best ortholog measured"
            return Explanation(species=species, skipped=f"No query gene {what} in {species}.")
        asked = ExplainQuery(
            genes=backends.gene_rows(species, [gene.rows[species] for gene in measured]),
            signs=[-1 if gene.role == "down" else 1 for gene in measured],
            chosen_studies=studies[species],
            studies=limits.top_of(options, STUDIES) or len(studies[species]),
            samples=options.samples or SAMPLES,
        )
        for gene in _sample_of(measured) + shown:
            if gene.rows[species] >= 0:
                asked.shown.append(gene.rows[species])
                asked.labels.add(gene_id=gene.gene_id, symbol=gene.symbol, role=gene.role)
        return backends.search[species].Explain(asked)

    response.explanations.extend(backends.fan_out(ask, studies))
    if any(part.query_genes > MOST_ROWS for part in response.explanations):
        response.notes.append(
            f"A heatmap shows at most {MOST_ROWS} query genes, evenly spaced along the list. "
            "The scores use them all."
        )
    if hits.use_prior_knowledge:
        response.notes.append("Networks and papers ranked these hits too. This is the data alone.")
    return response


def _studies(hits: Hits, wanted: Sequence[str]) -> dict[str, list[str]]:
    """The studies that the search used, for each species under its node; the query's own first."""
    backends, found = hits.backends, hits.found
    wanted = [choose("species with studies", name, backends.search) for name in wanted]
    chosen = {
        (entry.species, name)
        for entry in chosen_studies(backends, hits.request.study, hits.request.tag)
        for name in entry.names
    }
    studies = {
        species.name: [
            study.name
            for study in species.studies
            if (not chosen or (species.name, study.name) in chosen)
            and (found.evidence != EXPRESSION or study.assay == EXPRESSION)
        ]
        for species in sorted(backends.corpus.species, key=lambda one: one.name != found.species)
        if species.name in (wanted or backends.search)
        and species.name not in found.missing_species
        and _is_under_node(found, species.name)
    }
    return {species: names for species, names in studies.items() if names}


def _is_under_node(found: SearchResponse, name: str) -> bool:
    parents = {node.name: node.parent for node in found.nodes}
    while name not in (found.node, COMBINED):
        name = parents.get(name) or COMBINED
    return name == found.node


def _query(backends: Backends, found: SearchResponse) -> list[_Gene]:
    """The genes that voted, which refinement may have changed."""
    down = {gene.gene_id for gene in found.query.used if gene.side == "down"}
    dropped = set(found.refinement.dropped)
    ids = [gene.gene_id for gene in found.query.used if gene.gene_id not in dropped]
    genes = _genes(backends, _resolve(backends, found.species, [*ids, *found.refinement.added]))
    return [gene._replace(role="down" if gene.gene_id in down else "query") for gene in genes]


def _shown_hits(hits: Hits, names: Sequence[str], response: ExplainResponse) -> list[_Gene]:
    """The genes that a user named, or else the search's leading hits."""
    names = names or [hit.gene_id for hit in hits.listed[:HITS]]
    resolved = _resolve(hits.backends, hits.species, names)
    limits.check_limit(len(resolved.genes.rows), MOST_ROWS, "hits in a heatmap")
    if unused := unusable(resolved.query):
        response.notes.append(
            f"Left out {counted(len(unused), 'hit')}, unknown or unmeasured: {examples(unused)}."
        )
    query = set(hits.query_among_hits)
    genes = zip(_genes(hits.backends, resolved), resolved.genes.rows, strict=True)
    return [gene for gene, row in genes if row not in query]


def _resolve(backends: Backends, species: str, names: Sequence[str]) -> ResolvedNames:
    asked = backends.names(species, names, need_evidence=True, allow_none=True)
    return backends.orthology.ResolveNames(asked)


def _genes(backends: Backends, resolved: ResolvedNames) -> list[_Gene]:
    targets = best_orthologs(backends, resolved.genes.species, resolved.genes.rows)
    rows = zip(*(found.tolist() for found in targets.values()), strict=True)
    return [
        _Gene(gene.gene_id, gene.symbol, "hit", dict(zip(targets, own, strict=True)))
        for gene, own in zip(resolved.query.used, rows, strict=True)
    ]


def _sample_of(genes: list[_Gene]) -> list[_Gene]:
    count = min(len(genes), MOST_ROWS)
    return [genes[place * len(genes) // count] for place in range(count)]

"""Conserved partners (CLOE): genes that follow one gene in two species."""

from collections.abc import Mapping, Sequence

from genekin.base.errors import Advice, InputError, MissingDataError, choose
from genekin.base.methods import EXPRESSION
from genekin.base.wording import examples
from genekin.coordinator.analysis import unusable
from genekin.coordinator.backends import Backends
from genekin.internal.annotation_pb2 import TermsRequest
from genekin.internal.common_pb2 import GeneRows
from genekin.internal.orthology_pb2 import Links, LinksRequest, ResolvedNames
from genekin.internal.search_pb2 import CorrelateRequest, Correlates
from genekin.v1.partners_pb2 import Partner, PartnersRequest, PartnersResponse

TOP_PERCENT, MOST_PERCENT = 1, 10


def partners(backends: Backends, request: PartnersRequest) -> PartnersResponse:
    percent = request.top_percent if request.HasField("top_percent") else TOP_PERCENT
    if not 0 < percent <= MOST_PERCENT:
        raise InputError(f"The share of genes to keep must be above 0 and at most {MOST_PERCENT}%.")
    resolved = _one_gene(backends, request)
    gene, symbol = resolved.genes, resolved.query.used[0].symbol
    orthologs = _measured_orthologs(backends, gene)
    other = _second_species(backends, request, resolved, orthologs)
    ortholog = _ortholog(backends, request.ortholog, symbol, other, orthologs[other])

    own, theirs = backends.fan_out(
        lambda asked: backends.search[asked.gene.species].Correlate(asked),
        [
            CorrelateRequest(gene=gene, probe=request.probe, top_percent=percent),
            CorrelateRequest(gene=backends.gene_rows(other, [ortholog]), top_percent=percent),
        ],
    )
    top = backends.gene_rows(gene.species, own.rows)
    links = backends.orthology.ListLinks(LinksRequest(genes=top, target=other, with_linked=True))
    found = _in_both(own, theirs, links)
    response = PartnersResponse(
        corpus=backends.stamp,
        species=gene.species,
        query=resolved.query,
        with_species=other,
        ortholog=theirs.gene,
        partners=found.values(),
        probes=own.probes,
        possible_species=orthologs,
    )
    if len(orthologs[other]) > 1 and not request.ortholog:
        response.notes.append(
            f"{symbol} has {len(orthologs[other])} measured orthologs in {other}, and "
            f"{theirs.gene.symbol} has the most support. Another can be chosen as the ortholog."
        )
    if not found:
        response.notes.append(
            f"No gene is in the top {percent:g}% in both species. A larger share may find some."
        )
        return response
    test = TermsRequest(genes=backends.gene_rows(gene.species, found), background=links.linked)
    try:
        response.terms.extend(backends.annotation.TestTerms(test).terms)
    except (MissingDataError, InputError) as error:
        response.notes.append(f"No GO terms: {error}")
    return response


def _one_gene(backends: Backends, request: PartnersRequest) -> ResolvedNames:
    resolved = backends.resolve(request.species, request.genes)
    used = resolved.query.used
    if len(used) + len(unusable(resolved.query)) > 1:
        raise InputError("Partners are found for one gene at a time. For several, use a search.")
    if not used[0].studies_measured:
        raise InputError(
            f"No {resolved.genes.species} study measures {used[0].symbol}, so it has no partners "
            "there. A search can still use it, through its orthologs."
        )
    return resolved


def _measured_orthologs(backends: Backends, gene: GeneRows) -> dict[str, Sequence[int]]:
    """By species, for those that have any; best supported first."""
    others = [name for name, count in _samples(backends).items() if count and name != gene.species]
    requests = [LinksRequest(genes=gene, target=name) for name in others]
    links = backends.fan_out(backends.orthology.ListLinks, requests)
    return {name: found.targets for name, found in zip(others, links, strict=True) if found.targets}


def _second_species(
    backends: Backends,
    request: PartnersRequest,
    resolved: ResolvedNames,
    orthologs: Mapping[str, Sequence[int]],
) -> str:
    samples = _samples(backends)
    if request.with_species:
        name = choose("species", request.with_species, samples)
    else:
        name = max(orthologs, key=samples.__getitem__, default="any other species")
    if name in orthologs:
        return name
    cause = f"{resolved.query.used[0].symbol} has no measured ortholog in {name}."
    if name == resolved.genes.species:
        cause = f"Partners need a second species, not {name} again."
    if not orthologs:
        raise InputError(f"{cause} Use a search instead.")
    advice = Advice("with_species", max(orthologs, key=samples.__getitem__))
    raise InputError(f"{cause} It has one in {', '.join(orthologs)}.", advice)


def _samples(backends: Backends) -> dict[str, int]:
    return {
        species.name: sum(study.samples for study in species.studies if study.assay == EXPRESSION)
        for species in backends.corpus.species
    }


def _ortholog(backends: Backends, name: str, symbol: str, other: str, rows: Sequence[int]) -> int:
    if not name:
        return rows[0]
    named = backends.resolve_list(other, [name]).genes.rows
    if len(named) != 1 or named[0] not in rows:
        raise InputError(
            f"{examples([name])} is not one measured ortholog of {symbol} in {other}. "
            "Choose one from the list of its orthologs."
        )
    return named[0]


def _in_both(own: Correlates, theirs: Correlates, links: Links) -> dict[int, Partner]:
    """By gene row and best first: each top gene that has a top ortholog, with the best of those."""
    first = dict(zip(own.rows, own.genes, strict=True))
    second = dict(zip(theirs.rows, theirs.genes, strict=True))
    pairs = sorted(
        (first[row].rank + second[target].rank, first[row].rank, row, target)
        for row, target in zip(links.sources, links.targets, strict=True)
        if target in second
    )
    found: dict[int, Partner] = {}
    for total, _, row, target in pairs:
        if row not in found:
            found[row] = Partner(
                rank=len(found) + 1, mean_rank=total / 2, gene=first[row], ortholog=second[target]
            )
    return found

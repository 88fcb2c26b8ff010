from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import Output, note
from genekin.client import Client
from genekin.client.layout import Block, tabulated
from genekin.client.results.motifs import MotifsResult, Site

if TYPE_CHECKING:
    from genekin.formats.bed import Region


@options.with_groups
def motifs(
    query: options.Query,
    common: options.Common,
    hits: options.Hits = None,
    background: options.Background = None,
    top: Annotated[str, typer.Option(metavar="N|all", help="How many motifs; default 20.")] = "",
    motif: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="List only this motif, by id or name; repeatable."),
    ] = None,
    sites: Annotated[
        bool, typer.Option("--sites", help="List the motifs' sites; --out FILE.bed implies it.")
    ] = False,
    min_score: Annotated[
        float | None,
        typer.Option(
            metavar="0..1", help="The least score of a site. Default: the motif's cutoff."
        ),
    ] = None,
) -> None:
    """Find the binding sites that the genes' promoters share. --format also takes bed."""
    output = common.output("bed")
    result = common.ask(
        Client.motifs,
        genes=query,
        hits_of=hits,
        most_hits=hits,
        background=background,
        top=top,
        motif=motif,
        sites=sites or output.format == "bed",
        min_score=min_score,
    )
    if left_out := result.without_promoter:
        note(f"Left out, no promoter ({len(left_out):,}): {examples(left_out, 12)}.")
    note(
        f"Compared {len(result.promoters):,} of {result.background_size:,} promoters, "
        f"for {result.motifs_tested:,} motifs."
    )
    if output.format == "bed":
        _write_bed(result, output)
    else:
        output.write(result, "sites" * sites, _blocks(result))


def _blocks(result: MotifsResult) -> Iterator[Block]:
    names = {motif.id: motif.name for motif in result.motifs}
    yield tabulated(
        {
            "id": motif.id,
            "name": motif.name,
            "consensus": motif.consensus,
            "p": motif.p_value,
            "q": motif.q_value,
            "significant": "yes" if motif.significant else "no",
            "with a site": f"{motif.list_count}/{len(result.promoters)}",
            "expected": motif.expected_count,
            "enrichment": motif.enrichment,
            "echoes": names.get(motif.folded_under, motif.folded_under),
        }
        for motif in result.motifs
    )


def _write_bed(result: MotifsResult, output: Output) -> None:
    from genekin.formats.bed import write_bed

    placed = [site for site in result.sites if site.locus]
    if not placed and result.sites:
        note("The corpus has no `promoter_regions`, so positions are within each gene's promoter.")
    elif unplaced := {site.gene_id for site in result.sites if not site.locus}:
        note(f"Left out, no promoter region ({len(unplaced):,}): {examples(sorted(unplaced))}.")
    with output.stream() as stream:
        write_bed(sorted(map(_region, placed or result.sites)), stream)


def _region(site: Site) -> Region:
    from genekin.formats.bed import Region

    name, score = f"{site.motif_name}|{site.motif_id}|{site.symbol}", round(1000 * site.score)
    if locus := site.locus:
        return Region(locus.chrom, locus.start, locus.end, name, score, locus.strand)
    return Region(site.gene_id, site.start, site.end, name, score, site.strand)

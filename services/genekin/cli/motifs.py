from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import Output, note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.client.results.motifs import MotifsResult, Site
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
    with common.open() as kin:
        species = common.species
        genes = query.read(kin, species)
        result = kin.motifs(
            () if hits else genes,
            species=species,
            hits_of=kin.prepare("search", genes, species=species, top=hits).request
            if hits
            else None,
            most_hits=hits,
            background=options.read_list(kin, background, species, "background"),
            top=options.parse_top(top) if top else None,
            motif=motif or (),
            sites=sites or output.format == "bed",
            min_score=min_score,
        )
    note_query(result.query, result.notes)
    if left_out := result.without_promoter:
        note(f"Left out, no promoter ({len(left_out):,}): {examples(left_out, 12)}.")
    note(
        f"Compared {len(result.promoters):,} of {result.background_size:,} promoters, "
        f"for {result.motifs_tested:,} motifs."
    )
    if output.format == "bed":
        _write_bed(result, output)
    else:
        output.write(result, "sites" * sites, show=lambda console: _show(console, result))


def _show(console: Console, result: MotifsResult) -> None:
    names = {motif.id: motif.name for motif in result.motifs}
    rows = (
        [
            motif.id,
            motif.name,
            motif.consensus,
            motif.p_value,
            motif.q_value,
            "yes" if motif.significant else "no",
            f"{motif.list_count}/{len(result.promoters)}",
            motif.expected_count,
            motif.enrichment,
            names.get(motif.folded_under, motif.folded_under),
        ]
        for motif in result.motifs
    )
    columns = [
        "id",
        "name",
        "consensus",
        "p",
        "q",
        "significant",
        "with a site",
        "expected",
        "enrichment",
        "echoes",
    ]
    print_table(console, columns, rows)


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

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.wording import examples
from genekin.cli import options
from genekin.cli.output import Output, note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.formats.bed import Region
    from genekin.v1.tfbs_pb2 import MotifsResponse, Site


def motifs(
    genes: options.Genes = None,
    genes_file: options.GenesFile = None,
    column: options.Column = "",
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
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: Annotated[
        str, typer.Option("--format", metavar="table|tsv|csv|json|bed", help="Default: table.")
    ] = "",
    out: options.Out = None,
) -> None:
    """Find the binding sites that the genes' promoters share."""
    from genekin.formats.results import table_of

    output = Output.of(format, out, also=["bed"])
    with options.open_client(corpus, server) as kin:
        response = kin.motifs(
            options.read_genes(kin, genes, genes_file, species, column),
            species=species,
            top=options.parse_top(top) if top else None,
            motif=motif or (),
            sites=sites or output.format == "bed",
            min_score=min_score,
        )
    note_query(response.query)
    if left_out := response.without_promoter:
        note(f"Left out, no promoter ({len(left_out):,}): {examples(left_out, 12)}.")
    note(
        f"Compared {len(response.promoters):,} of {response.background_size:,} promoters, "
        f"for {response.motifs_tested:,} motifs."
    )
    if output.format == "bed":
        _write_bed(response, output)
    elif sites:
        output.write(response, table_of(response, "sites"))
    else:
        output.write(response, show=lambda console: _show(console, response))


def _show(console: Console, response: MotifsResponse) -> None:
    rows = (
        [
            motif.id,
            motif.name,
            motif.consensus,
            motif.p_value,
            motif.q_value,
            "yes" if motif.significant else "no",
            f"{motif.list_count}/{len(response.promoters)}",
            motif.expected_count,
            motif.enrichment,
        ]
        for motif in response.motifs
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
    ]
    print_table(console, columns, rows)


def _write_bed(response: MotifsResponse, output: Output) -> None:
    from genekin.formats.bed import write_bed

    placed = [site for site in response.sites if site.HasField("locus")]
    if not placed and response.sites:
        note("The corpus has no `promoter_regions`, so positions are within each gene's promoter.")
    elif unplaced := {site.gene_id for site in response.sites if not site.HasField("locus")}:
        note(f"Left out, no promoter region ({len(unplaced):,}): {examples(sorted(unplaced))}.")
    with output.stream() as stream:
        write_bed(sorted(map(_region, placed or response.sites)), stream)


def _region(site: Site) -> Region:
    from genekin.formats.bed import Region

    name, score = f"{site.motif_name}|{site.motif_id}|{site.symbol}", round(1000 * site.score)
    if site.HasField("locus"):
        locus = site.locus
        return Region(locus.chrom, locus.start, locus.end, name, score, locus.strand)
    return Region(site.gene_id, site.start, site.end, name, score, site.strand)

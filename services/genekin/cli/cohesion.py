from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.cli import options
from genekin.cli.output import Output, note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.v1.annotation_pb2 import CohesionResponse, ListCohesion

_ON_SCREEN = 10


def cohesion(
    genes: options.Genes = None,
    genes_file: options.GenesFile = None,
    column: options.Column = "",
    sets: Annotated[
        Path | None, typer.Option(metavar="FILE.gmt", help="Lists to test and to compare.")
    ] = None,
    hits: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Search with the genes, and test the first N hits."),
    ] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="List every pair's similarity, linked or not.")
    ] = False,
    table: Annotated[
        str,
        typer.Option(metavar="NAME", help="edges, terms, genes, papers, lists or comparisons."),
    ] = "",
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Test whether the literature ties the genes together, and show how."""
    from genekin.formats.gmt import read_gmt
    from genekin.formats.results import table_of

    output = Output.of(format, out)
    with options.open_client(corpus, server) as kin:
        listed = genes or genes_file or hits or not sets
        names = options.read_genes(kin, genes, genes_file, species, column) if listed else []
        found = kin.search(names, species=species, top=hits) if hits else None
        response = kin.cohesion(
            [hit.gene_id for hit in found.hits] if found else names,
            species=species,
            sets=read_gmt(sets) if sets else (),
            near=[gene.gene_id for gene in found.query.used] if found else (),
            all_pairs=all_pairs,
        )
    note_query((found or response).query)
    for line in response.notes:
        note(line)
    if output.format == "table" and not table and not all_pairs:
        output.write(response, show=lambda console: _show(console, response))
        return
    if response.HasField("p_value"):
        note(_verdict(response.lists[0]))
    output.write(
        response, table_of(response, table or ("lists" if sets else "genes" if hits else ""))
    )


def _verdict(tested: ListCohesion) -> str:
    return (
        f"{'Cohesive' if tested.p_value < 0.05 else 'Not cohesive'} (p = {tested.p_value:.2g}): "
        f"{tested.links:,} links among {tested.genes:,} genes, where matched random lists have "
        f"{tested.expected_links:,.1f}."
    )


def _show(console: Console, response: CohesionResponse) -> None:
    from genekin.formats.results import Cell, Table, table_of

    if response.HasField("p_value"):
        console.print(_verdict(response.lists[0]), style="bold")
        console.print("Shared terms:", ", ".join(t.term for t in response.terms[:_ON_SCREEN]))
    edges: list[list[Cell]] = [
        [e.source_symbol, e.target_symbol, e.similarity] for e in response.edges[:_ON_SCREEN]
    ]
    papers: list[list[Cell]] = [
        [p.pmid, p.title, " ".join(p.genes)] for p in response.papers[:_ON_SCREEN]
    ]
    tables = [
        Table(["gene", "linked to", "similarity"], edges),
        Table(["pmid", "title", "genes"], papers),
    ]
    if any(gene.closest for gene in response.genes):
        hits: list[list[Cell]] = [
            [g.symbol, g.closeness if g.closest else None, g.closest, "new" * g.new_candidate]
            for g in response.genes
        ]
        tables.append(Table(["hit", "closeness", "closest query gene", ""], hits))
    if len(response.lists) > bool(response.genes):
        tables += [table_of(response, "lists"), table_of(response, "comparisons")]
    for columns, rows in tables:
        if rows := list(rows):
            console.print()
            print_table(console, columns, rows)

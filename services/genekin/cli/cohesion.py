from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.cli import options
from genekin.cli.output import note, note_query, print_table

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.client.results.annotation import CohesionResult

_ON_SCREEN = 10


@options.with_groups
def cohesion(
    query: options.Query,
    common: options.Common,
    sets: Annotated[
        Path | None, typer.Option(metavar="FILE.gmt", help="Lists to test and to compare.")
    ] = None,
    hits: options.Hits = None,
    near: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Say how close the literature puts each gene to these."),
    ] = None,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="List every pair's similarity, linked or not.")
    ] = False,
    table: Annotated[
        str,
        typer.Option(metavar="NAME", help="edges, terms, genes, papers, lists or comparisons."),
    ] = "",
) -> None:
    """Test whether the literature ties the genes together, and show how.

    --out also writes a Cytoscape network (.cyjs).
    """
    output, species = common.output("cyjs"), common.species
    with common.open() as kin:
        genes = query.read(kin, species) if query or hits or not sets else ()
        result = kin.cohesion(
            () if hits else genes,
            species=species,
            hits_of=kin.prepare("search", genes, species=species, top=hits).request
            if hits
            else None,
            most_hits=hits,
            sets=options.read_sets(sets),
            near=options.read_list(kin, near, species),
            all_pairs=all_pairs,
        )
    note_query(result.query, result.notes)
    if output.format == "table" and not table and not all_pairs:
        output.show(lambda console: _show(console, result))
        return
    if result.p_value is not None:
        note(result.summary())
    output.write(result, table or ("lists" if sets else "genes" if hits or near else ""))


def _show(console: Console, result: CohesionResult) -> None:
    from genekin.formats.table_files import Table

    if result.p_value is not None:
        console.print(result.summary(), style="bold")
        console.print("Shared terms:", ", ".join(t.term for t in result.terms[:_ON_SCREEN]))
    edges = ((e.source_symbol, e.target_symbol, e.similarity) for e in result.edges[:_ON_SCREEN])
    papers = ((p.pmid, p.title, " ".join(p.genes)) for p in result.papers[:_ON_SCREEN])
    hits = (
        (g.symbol, g.standing.replace("_", " "), g.shared_papers, g.closeness, g.closest)
        for g in result.genes
        if g.standing
    )
    tables = [
        Table(["gene", "linked to", "similarity"], edges),
        Table(["pmid", "title", "genes"], papers),
        Table(["hit", "standing", "shared papers", "closeness", "closest query gene"], hits),
    ]
    if len(result.lists) > bool(result.genes):
        tables += [result.table("lists"), result.table("comparisons")]
    for table in tables:
        if rows := list(table.rows):
            console.print()
            print_table(console, table.columns, rows)

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.layout import Block, Text
from genekin.client.results.annotation import CohesionResult
from genekin.formats.table_files import Table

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
    output = common.output("cyjs")
    result = common.ask(
        Client.cohesion,
        genes=query if query or hits or not sets else (),
        hits_of=hits,
        most_hits=hits,
        sets=sets,
        near=near,
        all_pairs=all_pairs,
    )
    if output.format == "table" and not table and not all_pairs:
        output.show(_blocks(result))
        return
    if result.p_value is not None:
        note(result.summary())
    output.write(result, table or ("lists" if sets else "genes" if hits or near else ""))


def _blocks(result: CohesionResult) -> Iterator[Block]:
    if result.p_value is not None:
        yield Text(result.summary(), "bold")
        yield Text("Shared terms: " + ", ".join(t.term for t in result.terms[:_ON_SCREEN]))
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
            yield from (Text(""), Table(table.columns, rows))

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from genekin.base.errors import choose
from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.layout import Block, Text
from genekin.client.results.studies import ExplainResult
from genekin.formats.results import EXPLANATION_TABLES
from genekin.formats.table_files import Table

_ON_SCREEN = 5


@options.with_groups
def explain(
    query: options.Query,
    common: options.Common,
    down: options.Down = None,
    hits: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Genes for the heatmap. Default: the top 20 hits."),
    ] = None,
    top: Annotated[
        str, typer.Option(metavar="N|all", help="Studies a species: 5 on screen, otherwise 20.")
    ] = "",
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Samples a species: 5 on screen, otherwise 40.")
    ] = None,
    in_species: Annotated[
        list[str] | None,
        typer.Option("--in", metavar="SPECIES", help="Only this species' studies; repeatable."),
    ] = None,
    table: Annotated[
        str,
        typer.Option(
            metavar="studies|samples|heatmap", help="The table to write; default studies."
        ),
    ] = "",
) -> None:
    """Rank the studies and samples in which the genes move together."""
    output = common.output()
    table = table and choose("table", table, EXPLANATION_TABLES)
    brief = _ON_SCREEN if output.format == "table" and not table else None
    result = common.ask(
        Client.explain,
        genes=query,
        down=down,
        hits=hits,
        top=top or brief,
        samples=brief if samples is None else samples,
        in_species=in_species,
    )
    for reason in filter(None, (part.skipped for part in result.explanations)):
        note(reason)
    note(f"Values: {result.units}.")
    output.write(result, table, _blocks(result))


def _blocks(result: ExplainResult) -> Iterator[Block]:
    for part in result.explanations:
        if part.skipped:
            continue
        yield Text(f"\n{part.species}: {part.query_genes} of the query's genes", "bold")
        studies = (
            (
                study.title or study.name,
                study.assay,
                study.samples,
                study.query_genes,
                study.coherence,
                study.chance_coherence,
                study.score,
            )
            for study in part.studies
        )
        yield Table(["study", "assay", "samples", "genes", "mean r", "chance", "score"], studies)
        samples = ((one.sample, one.study, one.mean, one.score) for one in part.samples)
        yield Table(["sample", "study", "mean", "score"], samples)

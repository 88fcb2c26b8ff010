from collections.abc import Iterator
from typing import Annotated

import typer

from genekin.base.errors import choose
from genekin.cli import options
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.layout import Block, Text
from genekin.client.results.studies import Correlate, PartnersResult
from genekin.formats.table_files import Table

_TABLES = ("partners", "terms", "probes")
_TERMS_SHOWN = 10


@options.with_groups
def partners(
    query: options.Query,
    common: options.Common,
    with_species: Annotated[
        str,
        typer.Option("--with", metavar="SPECIES", help="Default: the one with the most samples."),
    ] = "",
    ortholog: Annotated[
        str, typer.Option(metavar="GENE", help="The gene's ortholog there. Default: the best.")
    ] = "",
    probe: Annotated[str, typer.Option(metavar="NAME", help="Use only this probe.")] = "",
    top_percent: Annotated[
        float | None, typer.Option(metavar="P", help="How much of each list to keep; default 1.")
    ] = None,
    table: Annotated[
        str, typer.Option(metavar="|".join(_TABLES), help="The table to write; default partners.")
    ] = "",
) -> None:
    """Find the genes that follow one gene in two species."""
    output = common.output()
    table = table and choose("table", table, _TABLES)
    result = common.ask(
        Client.partners,
        gene=query,
        with_species=with_species,
        ortholog=ortholog,
        probe=probe,
        top_percent=top_percent,
    )
    symbol = result.query.used[0].symbol
    note(f"{symbol} in {result.species}, {result.ortholog.symbol} in {result.with_species}.")
    if result.probes and not probe and table != "probes":
        note(f"{symbol} has several probes: --table probes lists them, and --probe picks one.")
    output.write(result, table, _blocks(result))


def _blocks(result: PartnersResult) -> Iterator[Block]:
    def side(gene: Correlate) -> tuple[str, int, float]:
        return gene.symbol, gene.rank, gene.r

    yield Table(
        ["#", result.species, "rank", "r", result.with_species, "rank", "r", "description"],
        [(p.rank, *side(p.gene), *side(p.ortholog), p.gene.description) for p in result.partners],
    )
    leading = [term for term in result.terms if not term.folded_under and term.q_value <= 0.05]
    if rows := [(term.id, term.name, term.q_value, term.list_count) for term in leading]:
        yield Text("")
        yield Table(["GO term", "name", "q", "partners"], rows[:_TERMS_SHOWN])

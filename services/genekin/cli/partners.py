from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.errors import choose
from genekin.cli import options
from genekin.cli.output import Output, note, note_query, print_table
from genekin.cli.sequences import SequenceFile, with_sequences

if TYPE_CHECKING:
    from rich.console import Console

    from genekin.v1.partners_pb2 import PartnersResponse

_TABLES = ("partners", "terms", "probes")
_TERMS_SHOWN = 10


def partners(
    genes: Annotated[
        list[str] | None, typer.Argument(metavar="GENE", help="A symbol, alias or id.")
    ] = None,
    genes_file: options.GenesFile = None,
    sequence: SequenceFile = None,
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
    species: options.Species = "",
    corpus: options.Corpus = None,
    server: options.Server = "",
    format: options.Format = "",
    out: options.Out = None,
) -> None:
    """Find the genes that follow one gene in two species."""
    from genekin.formats.results import table_of

    output = Output.of(format, out)
    table = table and choose("table", table, _TABLES)
    with options.open_client(corpus, server) as kin:
        genes = with_sequences(kin, genes, sequence, species)
        response = kin.partners(
            options.read_genes(kin, genes, genes_file, species),
            with_species,
            species=species,
            ortholog=ortholog,
            probe=probe,
            top_percent=top_percent,
        )
    note_query(response.query)
    symbol = response.query.used[0].symbol
    note(f"{symbol} in {response.species}, {response.ortholog.symbol} in {response.with_species}.")
    if response.probes and not probe and table != "probes":
        note(f"{symbol} has several probes: --table probes lists them, and --probe picks one.")
    for line in response.notes:
        note(line)
    show = None if table else lambda console: _show(console, response)
    output.write(response, table_of(response, table or "partners"), show=show)


def _show(console: Console, response: PartnersResponse) -> None:
    rows = (
        [
            partner.rank,
            *(
                cell
                for gene in (partner.gene, partner.ortholog)
                for cell in (gene.symbol, gene.rank, gene.r)
            ),
            partner.gene.description,
        ]
        for partner in response.partners
    )
    columns = [
        "#",
        response.species,
        "rank",
        "r",
        response.with_species,
        "rank",
        "r",
        "description",
    ]
    print_table(console, columns, rows)
    leading = [term for term in response.terms if not term.folded_under and term.q_value <= 0.05]
    if leading:
        console.out("")
        print_table(
            console,
            ["GO term", "name", "q", "partners"],
            (
                [term.id, term.name, term.q_value, term.list_count]
                for term in leading[:_TERMS_SHOWN]
            ),
        )

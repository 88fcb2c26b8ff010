"""The --sequence option, which names query genes by their proteins."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genekin.base.errors import InputError
from genekin.cli.output import describe_unused, note

if TYPE_CHECKING:
    from genekin.client import Client

SequenceFile = Annotated[
    Path | None,
    typer.Option(
        "--sequence", metavar="FILE", help="Protein FASTA; each names its likeliest gene."
    ),
]


def with_sequences(
    kin: Client, genes: list[str] | None, file: Path | None, species: str
) -> list[str] | None:
    """`genes`, and then the gene of each protein in `file`."""
    if file is None:
        return genes
    from genekin.formats.fasta import read_fasta

    records = read_fasta(Path("/dev/stdin") if str(file) == "-" else file)
    response = kin.identify(((each.id, each.sequence) for each in records), species=species)
    for protein in response.identified:
        likeness = f"{protein.identity:.0%} identical over {protein.coverage:.0%} of its length"
        note(f"Read {protein.name} as {protein.symbol}: {likeness}.")
    for line in describe_unused(response.unused):
        note(line)
    if not genes and not response.identified:
        raise InputError(
            f"No sequence in {file} names one gene of {response.species}. "
            "Check --species, or give the genes by name."
        )
    return [*(genes or []), *(protein.gene_id for protein in response.identified)]

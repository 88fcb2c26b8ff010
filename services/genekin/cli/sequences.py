"""The --sequence option, which names query genes by their proteins."""

from pathlib import Path
from typing import Annotated

import typer

from genekin.base.errors import InputError
from genekin.cli.output import note
from genekin.client import Client
from genekin.client.search_layout import describe_unused

SequenceFile = Annotated[
    Path | None,
    typer.Option(
        "--sequence", metavar="FILE", help="Protein FASTA; each names its likeliest gene."
    ),
]


def identified_genes(kin: Client, file: Path, species: str, *, needed: bool) -> list[str]:
    """The gene of each protein in `file`. Finding none is an error if they are `needed`."""
    from genekin.formats.fasta import read_fasta

    records = read_fasta(Path("/dev/stdin") if str(file) == "-" else file)
    response = kin.identify(((each.id, each.sequence) for each in records), species=species)
    for protein in response.identified:
        likeness = f"{protein.identity:.0%} identical over {protein.coverage:.0%} of its length"
        note(f"Read {protein.name} as {protein.symbol}: {likeness}.")
    for line in describe_unused(response.message.unused):
        note(line)
    if needed and not response.identified:
        raise InputError(
            f"No sequence in {file} names one gene of {response.species}. "
            "Check --species, or give the genes by name."
        )
    return [protein.gene_id for protein in response.identified]

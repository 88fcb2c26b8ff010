"""The options that commands share, and what they open or read."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from genekin.base import limits
from genekin.base.errors import InputError
from genekin.cli.output import note, show_progress

if TYPE_CHECKING:
    from genekin.client import Client
    from genekin.v1.gene_list_pb2 import GeneList

Genes = Annotated[
    list[str] | None, typer.Argument(metavar="GENE...", help="Symbols, aliases or ids.")
]
GenesFile = Annotated[
    Path | None,
    typer.Option("--genes", metavar="FILE", help="A gene list or table; - for standard input."),
]
Column = Annotated[str, typer.Option(help="The column of --genes that names the genes.")]
Sets = Annotated[Path, typer.Option(metavar="FILE.gmt", help="Gene sets, one on each line.")]
Corpus = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Default: GENEKIN_CORPUS, or else the bundled example."),
]
Server = Annotated[
    str, typer.Option(metavar="HOST:PORT", help="Ask a gRPC server instead of a corpus.")
]
Species = Annotated[str, typer.Option(metavar="NAME", help="Default: the corpus' first.")]
Method = Annotated[str, typer.Option(metavar="network|msgr", help="Default: network.")]
Node = Annotated[
    str, typer.Option(metavar="NAME", help="A species, an ancestor, or combined (the default).")
]
Top = Annotated[str, typer.Option(metavar="N|all", help="How many to list.")]
Format = Annotated[
    str, typer.Option("--format", metavar="table|tsv|csv|json", help="Default: table.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write here; the extension picks the format.")
]
IncludeQuery = Annotated[bool, typer.Option("--include-query", help="List query genes too.")]
HideParalogs = Annotated[
    bool, typer.Option("--hide-paralogs", help="Leave out paralogs of the query.")
]
CodingOnly = Annotated[bool, typer.Option("--coding-only", help="List protein-coding genes only.")]


def open_client(corpus: Path | None, server: str = "") -> Client:
    from genekin.client import connect

    if corpus and server:
        raise InputError("Give --corpus or --server, not both.")
    if server:
        return connect(server if "://" in server else f"grpc://{server}")
    if not corpus and not os.environ.get("GENEKIN_CORPUS"):
        note("Using the bundled example, which is small. Pass --corpus DIR for your own data.")
    return connect(corpus, progress=show_progress())


def read_genes(
    kin: Client, genes: list[str] | None, file: Path | None, species: str = "", column: str = ""
) -> list[str]:
    """The genes given as arguments, and then those of a file."""
    if not genes and not file:
        raise InputError("No genes. Give them as arguments, or with --genes FILE.")
    return [*(genes or []), *read_list(kin, file, species, column)]


def read_list(kin: Client, file: Path | None, species: str = "", column: str = "") -> list[str]:
    return list(read_signed_list(kin, file, species, column).genes)


def read_signed_list(
    kin: Client, file: Path | None, species: str = "", column: str = "", signed: str = ""
) -> GeneList:
    """A list, or a column of a table. `signed` names a column that divides it into up and down."""
    from genekin.v1.gene_list_pb2 import GeneList

    if file is None:
        if column or signed:
            raise InputError("--column and --signed choose columns of a file. Add --genes FILE.")
        return GeneList()
    try:
        found = kin.read_gene_list(read_file(file), species=species, column=column, signed=signed)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    if not found.genes and not found.down:
        raise InputError(f"{file} names no genes.")
    for line in found.notes:
        note(f"{file}: {line}")
    return found


def read_file(file: Path) -> bytes:
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
        content = stream.read(limits.REQUEST_BYTES + 1)
    if len(content) > limits.REQUEST_BYTES:
        raise InputError("It is past the limit of 16 MB for a gene list.")
    return content


def parse_top(top: str) -> int | Literal["all"]:
    if top.lower() == "all":
        return "all"
    if not top.isdecimal() or len(top) > 18 or int(top) < 1:
        raise InputError(f"--top takes a number from 1 up, or all; not {top!r}.")
    return int(top)
